"""Every question that one clause answers."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from ....core.lessons import LessonTask
from .attributes import attribute_wordings, definition_wordings, owner_wordings
from .clauses import Clause
from .gaps import Gap, find_gaps, take_condition
from .lexicon import inflect, is_noun, is_plural
from .scene import Scene, is_person_noun
from .standalone import is_clear, is_distinctive, is_identifiable, points_elsewhere
from .tokens import (
    Words,
    bare_name,
    content_words,
    head,
    is_date,
    is_literal,
    is_number,
    is_proper,
    text,
    without_possessive,
)
from .wordings import BLANK, about_the_rest, about_the_subject, cloze, yes_or_no
from .words import APPROXIMATIONS, ARTICLES, CONDITIONS, DIMENSIONS, FUNCTION_WORDS, HUMAN_VERBS, PRONOUNS

_LONGEST_QUESTION = 26  # words


@dataclass(frozen=True)
class Asked:
    task: LessonTask
    wordings: list[str]
    answer: Words
    shown: Words  # the clause's words that the question gives away
    reply: str = ""  # opens the answer: "No."


def ask_about(clause: Clause, scene: Scene) -> list[Asked]:
    if len(clause.frame) == 2 and is_date(clause.frame[1]):
        clause = replace(clause, rest=clause.rest + clause.frame, frame=())
    if (
        not is_clear(clause.frame)
        or points_elsewhere(clause.rest)
        or clause.modal in ("might", "could", "would")
    ):
        return []
    clause = replace(clause, helpers=tuple(word for word in clause.helpers if word not in _CONNECTIVES))
    found = list(_how_many(clause))
    if not found and is_identifiable(clause.subject):
        found = list(_attributes(clause, scene))
        if not found:
            found = [*_definition(clause, scene), *_rest(clause, scene), *_subject(clause, scene)]
        found = found or list(_conduct(clause)) or list(_polar(clause))
    return [each for each in found if len(each.shown) + len(clause.frame) <= _LONGEST_QUESTION]


_CONNECTIVES = frozenset(
    {"also", "then", "thus", "therefore", "instead", "further", "still", "additionally", "simply"}
)


def _rest(clause: Clause, scene: Scene) -> Iterator[Asked]:
    for gap in find_gaps(clause, scene):
        shown = (*clause.stated(), *gap.before, *gap.after)
        specific = any(map(is_distinctive, shown)) or len(content_words(shown + clause.frame)) >= 3
        says_something = (
            gap.answer
            and content_words(gap.answer)
            and gap.answer[0] not in PRONOUNS - {"its", "their", "his", "her"}
        )
        if specific and says_something and is_clear(gap.before) | (gap.before == ()) and _is_clear_after(gap):
            wordings = list(about_the_rest(clause, gap))
            if gap.answer[-1] in DIMENSIONS and bare_name(clause.subject):
                be = "was" if clause.past else "is"
                wordings[1:1] = list(
                    attribute_wordings(DIMENSIONS[gap.answer[-1]], text(clause.subject), be, person=False)
                )[:2]
            yield Asked("direct", wordings, gap.answer, shown)


def _is_clear_after(gap: Gap) -> bool:
    return is_clear(tuple(word for word in gap.after if word not in ("it", "they")), has_antecedent=True)


def _subject(clause: Clause, scene: Scene) -> Iterator[Asked]:
    subject, rest = clause.subject, clause.rest
    named = (
        bare_name(subject) or subject == (scene.document,) or (len(subject) == 1 and is_literal(subject[0]))
    )
    content = content_words(rest)
    noun = scene.noun_for(subject)
    telling = any(map(is_proper, rest)) or len(content) >= 3 or (noun and any(map(is_number, rest)))
    if not named or not telling or clause.negated or clause.plural or not is_clear(rest, has_antecedent=True):
        return
    person = scene.is_person(subject) or (
        not noun
        and not clause.passive
        and clause.lemma in HUMAN_VERBS
        and " " in subject[-1]
        and len(subject) == 1
    )
    if clause.lemma == "be" and rest[0] in ("a", "an"):
        if len(content) >= 3 and not clause.helpers:
            yield Asked("reverse", list(_described(clause, person)), subject, rest)
        return
    asks = ["who" if person else "what"]
    if clause.lemma == "be" and rest[0] == "the":
        noun = ""
    elif noun or person:
        noun = noun or "person"
        asks = (
            [*asks, f"which {noun}"]
            if person or (not noun.isupper() and noun != "document")
            else [f"which {noun}"]
        )
    yield Asked("reverse", list(about_the_subject(clause, asks, noun)), subject, (*clause.verbs, *rest))


def _described(clause: Clause, person: bool) -> Iterator[str]:
    description = text(clause.rest)
    yield f"name {description}."
    yield f"{'who' if person else 'what'} fits this description: {description}?"
    yield f"I am looking for {description}. {'Who is that' if person else 'What is it called'}?"
    yield cloze((BLANK, clause.verb), clause.rest)


def _definition(clause: Clause, scene: Scene) -> Iterator[Asked]:
    subject, rest = clause.subject, clause.rest
    if clause.lemma != "be" or clause.helpers or not rest or clause.frame:
        return
    name = bare_name(subject)
    if rest[0] in ARTICLES or (clause.plural and len(rest) > 3 and is_plural(head(rest))):
        term = (
            len(subject) <= 4
            and FUNCTION_WORDS.isdisjoint(subject[1:])
            and (subject[0] != "the" or any(map(is_literal, subject)))
        )
        if (name or term) and len(content_words(rest)) >= (1 if name else 3) and subject != (scene.document,):
            wordings = definition_wordings(
                text(subject), clause.verb, person=scene.is_person(subject) and bool(name), term=not name
            )
            yield Asked("definition", list(wordings), rest, subject)


def _attributes(clause: Clause, scene: Scene) -> Iterator[Asked]:
    """ "The L of X is V", "X's L is V", "V is the L of X" and "X has an L of V"."""
    subject, rest, be = clause.subject, clause.rest, clause.verb
    if clause.helpers not in ((), ("now",)) or clause.negated or not rest:
        return
    if clause.lemma == "have" and rest[0] in ("a", "an") and "of" in rest[2:4] and any(map(is_number, rest)):
        at = rest.index("of")
        parts, value, be = (rest[1:at], subject), rest[at + 1 :], "was" if clause.past else "is"
    elif clause.lemma != "be":
        return
    elif (parts := _label_and_owner(subject)) and _is_value(rest):
        value = rest
    elif bare_name(subject) and (parts := _label_and_owner(rest)) and bare_name(parts[1]):
        value = subject
    else:
        return
    yield from attribute_questions(text(parts[0]), parts[1], value, be, scene)


def attribute_questions(label: str, owner: Words, value: Words, be: str, scene: Scene) -> Iterator[Asked]:
    person = scene.is_person(value) or is_person_noun(label.split()[-1])
    if is_identifiable(owner):
        wordings = attribute_wordings(label, text(owner), be, person=person)
        yield Asked("direct", list(wordings), value, (label, *owner))
    if bare_name(value) and bare_name(owner):
        noun = "person" if scene.is_person(owner) else scene.noun_for(owner)
        wordings = owner_wordings(label, text(value), be, noun, person=person)
        yield Asked("reverse", list(wordings), owner, (label, *value))


def _label_and_owner(phrase: Words) -> tuple[Words, Words] | None:
    for at, word in enumerate(phrase[:-1]):
        if without_possessive(word) != word:
            label, owner = phrase[at + 1 :], (*phrase[:at], without_possessive(word))
            break
        if word == "of" and phrase[0] == "the":
            label, owner = phrase[1:at], phrase[at + 1 :]
            break
    else:
        return None
    plain = 0 < len(label) <= 3 and all(word not in FUNCTION_WORDS or word == "first" for word in label)
    return (
        (label, owner)
        if plain and is_noun(label[-1]) and label[-1] not in ("use", "lack", "majority")
        else None
    )


def _is_value(words: Words) -> bool:
    first = words[0]
    return (
        first in ARTICLES
        or first in ("to", "that")
        or not first.islower()
        or is_number(first)
        or (first in APPROXIMATIONS
        and any(map(is_number, words[:2])))
        or (len(words) <= 3 and is_noun(words[-1]))
    )


def _how_many(clause: Clause) -> Iterator[Asked]:
    subject = clause.subject
    end = 1 + (subject[0] in APPROXIMATIONS)
    things = subject[end:]
    if not things or not is_number(subject[end - 1]) or not is_plural(things[-1]) or clause.negated:
        return
    if any(map(is_proper, clause.rest)) and is_clear(clause.rest) and is_clear(things):
        asks = (f"how many {text(things)}", f"what number of {text(things)}")
        predicate = text(clause.verbs, clause.rest)
        wordings = [f"{ask} {predicate}?" for ask in asks]
        wordings += [
            f"give the number of {text(things)} that {predicate}.",
            cloze((BLANK, *things, predicate)),
        ]
        yield Asked("direct", wordings, subject[:end], (*things, *clause.verbs, *clause.rest))


def _conduct(clause: Clause) -> Iterator[Asked]:
    """What someone must do in a stated case."""
    rest, condition = take_condition(clause.rest)
    conditional = condition or (clause.frame and clause.frame[0] in CONDITIONS)
    if not conditional or clause.modal not in ("must", "should", "shall", "will") or clause.negated:
        return
    if clause.lemma not in ("be", "have") and not clause.passive and is_clear(condition, has_antecedent=True):
        doing = replace(clause, helpers=(clause.modal,), verb="do", lemma="do")
        gap = Gap(("what",), (), (clause.verb, *rest), condition)
        wordings = [each for each in about_the_rest(doing, gap) if BLANK not in each]
        yield Asked("direct", wordings, gap.answer, (*clause.subject, *condition))


def _polar(clause: Clause) -> Iterator[Asked]:
    """A rule or a denial that no question word fits."""
    if not (clause.modal in ("must", "should", "may", "can") or "not" in clause.helpers):
        return
    shown = (*clause.subject, clause.verb, *clause.rest)
    if not is_clear(clause.rest, has_antecedent=True) or len(content_words(shown)) < 4:
        return
    if (clause.negated and "not" not in clause.helpers) or (clause.modal == "may" and clause.negated):
        return
    helpers = tuple(word for word in clause.helpers if word not in ("not", "yet"))
    positive = replace(clause, helpers=helpers)
    if helpers[:1] in (("do",), ("does",), ("did",)):
        form = {"do": "base", "does": "third", "did": "past"}[helpers[0]]
        positive = replace(clause, helpers=helpers[1:], form=form, verb=inflect(clause.lemma, form))
    elif clause.modal == "may" or (clause.modal in ("must", "shall") and clause.negated):
        positive = replace(clause, helpers=("can", *helpers[1:]))
    reply = "No" if clause.negated else "Yes"
    yield Asked("direct", list(yes_or_no(positive)), (reply,), shown, f"{reply}. ")
