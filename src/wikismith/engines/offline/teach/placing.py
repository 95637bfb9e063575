"""Fits a wording to its setting: a condition, a source, an earlier turn."""

import re

from .asking import Asked
from .clauses import Clause
from .scene import Scene
from .tokens import Words, bare_name, capitalised, text
from .wordings import BLANK, pick

_SOURCED = ("according to {source}, {question}", "in {source}, {question}", "going by {source}, {question}")


def placed(wording: str, frame: Words, source: str, place: int) -> str:
    """The wording, with the clause's frame and the source each where they read well."""
    plain_question = wording.endswith("?") and ". " not in wording and BLANK not in wording
    if frame and BLANK in wording:
        opening, mark, sentence = re.split(r"([:?] )", wording, maxsplit=1)
        sentence = (
            sentence[0].lower() + sentence[1:] if sentence.split()[0] in ("The", "A", "An") else sentence
        )
        wording = f"{opening}{mark}{capitalised(text(frame))}, {sentence}"
    elif frame and (place % 2 or not plain_question or "," in wording or frame[0] == "to"):
        wording = f"{text(frame)}, {wording}"
        return capitalised(f"{wording[:-1]}, according to {source}{wording[-1]}" if source else wording)
    elif frame:
        wording = f"{wording[:-1]} {text(frame)}?"
    if source and plain_question and place % 3 == 1:
        wording = f"{wording[:-1]}, according to {source}?"
    elif source and wording.startswith("I "):
        wording = f"I am reading {source}. {wording}"
    elif source:
        template = _SOURCED[0] if place == 0 or not plain_question else pick(_SOURCED, wording)
        wording = template.format(source=source, question=wording)
    return capitalised(wording)


def follow_up(asked: Asked, clause: Clause, scene: Scene) -> str:
    """The plainest wording with "it" for the subject, where that is surely the right pronoun."""
    name = f" {text(clause.subject)} "
    is_thing = (
        bare_name(clause.subject) and scene.noun_for(clause.subject) and not scene.is_person(clause.subject)
    )
    if (
        asked.task != "direct"
        or not is_thing
        or clause.plural
        or clause.frame
        or name not in asked.wordings[0]
    ):
        return ""
    return f"And {asked.wordings[0].replace(name, ' it ', 1)}"
