"""Questions on clauses that say what something is."""

from collections.abc import Iterator

from .asked import Asked
from .attributes import attribute_wordings, definition_wordings, identity_wordings, owner_wordings
from .clauses import Clause
from .lexicon import is_noun, is_plural
from .nouns import is_person_noun
from .scene import Scene
from .standalone import is_identifiable
from .tokens import (
    Words,
    bare_name,
    content_words,
    head,
    is_literal,
    is_number,
    is_proper,
    label_and_owner,
    text,
)
from .words import APPROXIMATIONS, ARTICLES, DIMENSIONS, FUNCTION_WORDS, PREPOSITIONS

_LONGEST_VALUE_TO_REVERSE = 6


def definition(clause: Clause, scene: Scene) -> Iterator[Asked]:
    subject, rest = clause.subject, clause.rest
    if clause.lemma != "be" or clause.helpers or not rest or clause.frame or subject == (scene.document,):
        return
    name = bare_name(subject)
    plural_description = (
        clause.plural and len(rest) > 3 and is_plural(head(rest)) and rest[0] not in FUNCTION_WORDS
    )
    term = len(subject) <= 4 and FUNCTION_WORDS.isdisjoint(subject[1:])
    term &= (
        len(text(subject)) > 4
        and subject[0] not in ("each", "every", "all", "any")
        and (subject[0] != "the" or any(map(is_literal, subject)))
    )
    if (rest[0] in ARTICLES or plural_description) and (name or (term and len(content_words(rest)) >= 3)):
        person = bool(name) and scene.is_person(subject)
        wordings = definition_wordings(text(subject), clause.verb, person=person, term=not name)
        yield Asked("definition", list(wordings), rest, subject)


def identity(clause: Clause, scene: Scene) -> Iterator[Asked]:
    """ "The default port for HTTPS is 443"."""
    subject, rest = clause.subject, clause.rest
    plain = clause.lemma == "be" and not clause.helpers and rest and subject[0] == "the"
    if (
        plain
        and not bare_name(subject)
        and len(content_words(subject)) >= (1 if scene.topic else 3)
        and _is_value(rest)
    ):
        wordings = identity_wordings(text(subject), clause.verb, person=is_person_noun(head(subject)))
        yield Asked("direct", list(wordings), rest, subject)


def attributes(clause: Clause, scene: Scene) -> Iterator[Asked]:
    """ "The L of X is V", "X's L is V", "V is the L of X" and "X has an L of V"."""
    subject, rest, be = clause.subject, clause.rest, "was" if clause.past else "is"
    if set(clause.helpers) - {"now", "is", "was"} or clause.negated or not rest:
        return
    owns = clause.lemma in ("have", "keep", "own") and bare_name(subject) and rest[0] in ARTICLES
    naming = next((at for at, word in enumerate(rest[:-1]) if word in ("called", "named")), 0)
    if (
        clause.lemma in ("have", "reach")
        and rest[0] in ARTICLES
        and "of" in rest[2:4]
        and any(map(is_number, rest[3:6]))
    ):
        at = rest.index("of")
        parts, value = (rest[1:at], subject), rest[at + 1 :]
    elif owns and 1 < naming < 5:
        parts, value = (rest[1:naming], subject), rest[naming + 1 :]
        yield from _name_of(parts, value, be)
    elif (
        clause.lemma in ("call", "name")
        and clause.passive
        and rest[0] not in PREPOSITIONS
        and (found := label_and_owner(subject))
    ):
        parts, value = found, rest
        yield from _name_of(parts, value, be)
    elif clause.lemma != "be":
        return
    elif (found := label_and_owner(subject)) and _is_value(rest):
        parts, value, be = found, rest, clause.verb
    elif bare_name(subject) and (found := label_and_owner(rest)) and bare_name(found[1]):
        parts, value, be = found, subject, clause.verb
        yield from definition(clause, scene)
    else:
        return
    yield from attribute_questions(text(parts[0]), parts[1], value, be, scene)


def _name_of(parts: tuple[Words, Words], value: Words, be: str) -> Iterator[Asked]:
    label, owner = map(text, parts)
    wordings = [f"what {be} the {label} of {owner} called?", f"what {be} the name of {owner}'s {label}?"]
    yield Asked("direct", wordings, value, (*parts[0], *parts[1]))


def attribute_questions(label: str, owner: Words, value: Words, be: str, scene: Scene) -> Iterator[Asked]:
    personal_label = is_person_noun(label.split()[-1])
    known_person = scene.categories.get(bare_name(value)) == "person" and not label.endswith("name")
    person = personal_label or known_person or (label.endswith(("er", "or")) and scene.is_person(value))
    if is_identifiable(owner):
        wordings = attribute_wordings(label, text(owner), be, person=person)
        yield Asked("direct", list(wordings), value, (label, *owner))
    noun = "person" if scene.is_person(owner) else scene.noun_for(owner)
    telling = any(map(is_proper, value)) or (not scene.numbered and (noun or not any(map(is_number, value))))
    if (
        bare_name(owner)
        and telling
        and len(value) <= _LONGEST_VALUE_TO_REVERSE
        and value[0] not in ("to", "that")
    ):
        yield Asked("reverse", list(owner_wordings(label, text(value), be, noun)), owner, (label, *value))


def _is_value(words: Words) -> bool:
    first = words[0]
    if words[-1] in DIMENSIONS:
        return False
    if (
        first in ARTICLES
        or first in ("to", "that")
        or not first.islower()
        or is_number(first)
        or is_literal(first)
    ):
        return True
    if first in APPROXIMATIONS:
        return any(map(is_number, words[:2]))
    return (
        len(words) <= 3
        and (is_noun(words[-1]) or words[-1].endswith("ing"))
        and FUNCTION_WORDS.isdisjoint(words)
    )
