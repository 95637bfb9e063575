"""Fits a wording to its setting: a condition, a source, an earlier turn."""

import re

from .asked import Asked
from .clauses import Clause
from .lexicon import is_common, is_plural
from .scene import Scene
from .tokens import Words, bare_name, capitalised, text
from .wordings import BLANK, YES_OR_NO, is_request, pick
from .words import CONDITIONS, FUNCTION_WORDS

_QUESTION_OPENERS = (
    "wh",
    "how",
    "can ",
    "must",
    "should",
    "is ",
    "are ",
    "does",
    "will",
    "to ",
    "for ",
    "by ",
    "in ",
    "on ",
)


def source_phrase(source: str, scene: Scene) -> str:
    return f"in the case of {source}" if source == text(scene.topic) else f"according to {source}"


def placed(wording: str, frame: Words, setting: str, place: int) -> str:
    """The wording, with the clause's frame and the source phrase each where they read well."""
    plain_question = wording.endswith("?") and ". " not in wording and BLANK not in wording
    if wording.endswith(YES_OR_NO):
        return placed(wording.removesuffix(YES_OR_NO), frame, setting, 0) + YES_OR_NO
    if frame and BLANK in wording:
        opening, mark, sentence = re.split(r"([:?] )", wording, maxsplit=1)
        first = sentence.split()[0].lower()
        if mark == "? " and (first in FUNCTION_WORDS or (is_common(first) and is_plural(first))):
            sentence = sentence[0].lower() + sentence[1:]
        wording = f"{opening}{mark}{capitalised(text(frame))}, {sentence}"
    elif frame and is_request(wording):
        first, stop, more = wording.partition(". ")
        wording = f"{first} {text(frame)}. {more}" if stop else f"{wording[:-1]} {text(frame)}{wording[-1]}"
    elif frame and (place % 2 or not plain_question or "," in wording or frame[0] not in CONDITIONS):
        wording = f"{text(frame)}, {wording}"
        if setting and wording.endswith(("correct?", "Is that right?")):
            return capitalised(f"{setting}, {wording}")
        return capitalised(f"{wording[:-1]}, {setting}{wording[-1]}" if setting else wording)
    elif frame:
        wording = f"{wording[:-1]} {text(frame)}?"
    if not setting:
        return capitalised(wording)
    source = setting.removeprefix("according to ")
    is_document = source != setting and (source[0] == '"' or source[-1].isdigit())
    based_on = f"based on {source}" if is_document else setting
    if wording.startswith("I keep seeing") and is_document:
        return wording.replace(" mentioned. ", f" mentioned in {source}. ")
    if wording.startswith("I have read that"):
        return wording.replace(" that ", f" that, {setting}, ", 1)
    if wording.endswith("correct?") or (source == setting and not wording.startswith("I ")):
        return capitalised(f"{setting}, {wording}")
    if not wording.startswith(_QUESTION_OPENERS) or wording.startswith("can you") or BLANK in wording:
        if BLANK in wording and source != setting:
            return capitalised(re.sub(r"([:?] )", lambda mark: f", {based_on}{mark[1]}", wording, count=1))
        first, stop, more = wording.partition(". ")
        return capitalised(
            f"{first}, {setting}. {more}"
            if stop and wording.startswith("I ")
            else f"{wording[:-1]}, {setting}{wording[-1]}"
        )
    if place % 3 == 1:
        return capitalised(f"{wording[:-1]}, {setting}?")
    if place and source != setting:
        setting = pick((setting, based_on), wording)
    return capitalised(f"{setting}, {wording}")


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
