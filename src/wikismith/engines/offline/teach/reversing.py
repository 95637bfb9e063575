"""Questions that give the rest of a clause, and ask whom or what it is about."""

from collections.abc import Iterator
from dataclasses import replace

from .asides import titled_name
from .asked import Asked
from .clauses import Clause
from .gaps import phrases_of
from .scene import Scene
from .standalone import is_clear
from .tokens import (
    Words,
    bare_name,
    content_words,
    head_end,
    is_date,
    is_number,
    is_proper,
    label_and_owner,
    text,
)
from .verbs import HUMAN_VERBS
from .wordings import BLANK, about_the_subject, cloze
from .words import PREPOSITIONS

_LONGEST = 16  # words after the verb


def ask_for_subject(clause: Clause, scene: Scene) -> Iterator[Asked]:
    subject, rest = clause.subject, clause.rest
    role = subject[-2] if not scene.numbered and not bare_name(subject) and titled_name(subject) else ""
    by_people = scene.is_person(subject) or (clause.lemma in HUMAN_VERBS and is_proper(subject[0]))
    if clause.form == "past" and len(subject) == 3 and subject[1] == "and" and by_people:
        if _can_be_given(clause) and any(map(is_proper, clause.rest)):
            yield Asked(
                "reverse", list(about_the_subject(clause, ["who"], "")), subject, (clause.verb, *rest)
            )
        return
    if (
        not (role or bare_name(subject) or subject == (scene.document,))
        or (scene.numbered and "which" in rest)  # what follows is often the writer's verdict
        or not _can_be_given(clause)
        or clause.plural
    ):
        return
    noun = role or scene.noun_for(subject)
    does_what_people_do = not noun and not clause.passive and clause.lemma in HUMAN_VERBS
    person = scene.is_person(subject) or (does_what_people_do and len(subject) == 1 and " " in subject[0])
    if clause.lemma == "be" and rest[0] in ("a", "an"):
        if len(content_words(rest)) >= 3 and not clause.helpers:
            yield Asked("reverse", list(_described(clause, person)), subject, rest)
        return
    asks = ["who" if person else "what"]
    if clause.lemma == "be" and rest[0] == "the":
        noun = ""
    elif person:
        noun = noun or "person"
        asks.append(f"which {noun}")
    elif noun:
        asks = (
            [f"which {noun}"] if noun.isupper() or noun == "document" else [f"which {noun}", f"what {noun}"]
        )
    elif scene.numbered:
        return  # a bare "what" leaves too much open in technical prose
    for part in _parts(clause, scene):
        content = content_words(part.rest)
        if any(map(is_proper, content)) or len(content) >= 3 or (noun and content and not scene.numbered):
            yield Asked(
                "reverse", list(about_the_subject(part, asks, noun)), subject, (*part.verbs, *part.rest)
            )


def _can_be_given(clause: Clause) -> bool:
    return (
        0 < len(clause.rest) <= _LONGEST and not clause.negated and is_clear(clause.rest, has_antecedent=True)
    )


def _parts(clause: Clause, scene: Scene) -> list[Clause]:
    """ "Was built by Ada in 1901" is known by its builder alone, or by its year alone."""
    phrases = phrases_of(clause.rest)
    is_fact = [each[0] in PREPOSITIONS and (is_proper(each[-1]) or is_date(each[-1])) for each in phrases]
    if scene.numbered or clause.modal or len(phrases) < 2 or not all(is_fact[1:]) or "to" in clause.rest:
        return [clause]
    if clause.lemma == "base" or any(each[0] in ("for", "under", "with") for each in phrases[1:]):
        return [clause]  # a later phrase may belong to a noun: "based on a play by Y"
    if is_fact[0]:
        return [replace(clause, rest=each) for each in phrases]
    return [replace(clause, rest=phrases[0]) if is_proper(phrases[0][-1]) else clause]


def _described(clause: Clause, person: bool) -> Iterator[str]:
    description, end = text(clause.rest), head_end(clause.rest)
    kind, detail = text(clause.rest[1:end]), clause.rest[end:]
    yield f"name {description}."
    if detail[1:] and detail[0] in ("that", "which", "who"):
        yield f"which {text([kind], detail[1:])}?"
    elif detail[1:] and detail[0] in ("in", "on", "at", "near", "from"):
        yield f"which {kind} {clause.verb} {text(detail)}?"
    yield f"{'who' if person else 'what'} fits this description: {description}?"
    yield f"I am looking for {description}. {'Who is that' if person else 'What is it called'}?"
    yield cloze((BLANK, clause.verb), clause.rest)


def ask_for_owner(clause: Clause, scene: Scene) -> Iterator[Asked]:
    """ "Which mill's roof is painted green?" """
    parts = label_and_owner(clause.subject)
    if scene.numbered or not parts or not bare_name(parts[1]) or not _can_be_given(clause):
        return
    label, owner = text(parts[0]), parts[1]
    predicate: Words = (*clause.verbs, *clause.rest)
    said = text(predicate)
    if scene.is_person(owner):
        wordings = [f"whose {label} {said}?", f"name the person whose {label} {said}."]
    elif noun := scene.noun_for(owner):
        wordings = [
            f"which {noun}'s {label} {said}?",
            f"the {label} of what {noun} {said}?",
            f"name the {noun} whose {label} {said}.",
        ]
    elif any(is_proper(word) or is_number(word) for word in clause.rest):
        wordings = [f"whose {label} {said}?"]
    else:
        return
    wordings.append(cloze(("the", label, "of", BLANK), predicate))
    yield Asked("reverse", wordings, owner, (label, *predicate))
