"""The parts after a verb that a question word can stand for."""

from collections.abc import Iterator
from dataclasses import dataclass

from .clauses import Clause
from .lexicon import is_adjective, is_adverb, is_noun, is_plural, verb_forms
from .scene import Scene
from .tokens import Words, bare_name, head_end, is_date, is_literal, is_number, is_proper, text
from .words import (
    APPROXIMATIONS,
    CONDITIONS,
    DETERMINERS,
    DIMENSIONS,
    FUNCTION_WORDS,
    HUMAN_VERBS,
    INFINITIVE_VERBS,
    OBJECTLESS_VERBS,
    PARTICLES,
    PERMITTING_VERBS,
    PLACING_VERBS,
    PREPOSITIONS,
    RELATIVES,
    REPORTING_VERBS,
    SUBORDINATORS,
    TIME_UNITS,
    listed,
)

_STRANDABLE = listed("on to for with from by of into about against after as in at through over")
_WHERE = listed("in at near inside within under beside off outside aboard on")
_NAMING_VERBS = listed("call name nickname title rename")


@dataclass(frozen=True)
class Gap:
    """The question is a word of `asks`, the subject and verb, then `before` and `after`."""

    asks: tuple[str, ...]
    before: Words
    answer: Words
    after: Words = ()
    lead: Words = ()  # stands before the answer but not in the question: the "in" of "in 1962"
    noun: str = ""  # names the answer in an order: "the year in which"
    stand_in: Words = ()  # takes the answer's place in the question: "do"


def find_gaps(clause: Clause, scene: Scene) -> Iterator[Gap]:
    rest, condition = take_condition(clause.rest)
    if "because" in rest[1:] or (rest[:1] == ("because",) and clause.lemma != "be"):
        at = rest.index("because")
        yield Gap(
            ("why", "for what reason"), rest[:at], rest[at + 1 :], lead=("because",), noun="the reason why"
        )
        rest = rest[:at]
    if clause.negated or not rest:
        return
    phrases = _phrases(rest)
    for number, phrase in enumerate(phrases):
        before = sum(phrases[:number], ())
        after = sum(phrases[number + 1 :], ())
        if clause.lemma == "be" and before[:1] and not (len(before) == 1 and is_adjective(before[0])):
            break
        if gap := _valued(clause, scene, before, phrase, after + condition):
            yield gap
        elif number == 0 or (number == 1 and len(before) == 1 and _is_particle(clause, before[0])):
            # The phrases that follow may belong to this one, unless they are plainly a time or a place.
            circumstances = after if all(map(_is_circumstance, phrases[number + 1 :])) else ()
            whole = phrase if circumstances else phrase + after
            if gap := _complement(clause, scene, before, whole, circumstances + condition):
                yield gap


def take_condition(rest: Words) -> tuple[Words, Words]:
    for at, word in enumerate(rest):
        if word in RELATIVES or word in ("whether", "because"):
            break
        if word in CONDITIONS - {"before", "after", "until", "once"} and len(rest) - at > 2:
            start = at - 1 if at and rest[at - 1] in ("only", "even", "except") else at
            return rest[:start], rest[start:]
    return rest, ()


def _phrases(rest: Words) -> list[Words]:
    """Cut before each preposition, up to an inner clause, whose prepositions are its own."""
    starts = [0]
    for at, word in enumerate(rest):
        forms = verb_forms(word)
        inner = word in RELATIVES or word in SUBORDINATORS - PREPOSITIONS or _opens_infinitive(rest[at:])
        inner |= (
            at > 0
            and not is_noun(word)
            and bool(forms.keys() & {"participle", "gerund"})
            and head_end(rest[starts[-1] :][1:]) == at - starts[-1] - 1
        )
        if inner or (word in ("and", "or") and not is_proper(rest[at - 1])):
            break
        quantity = word in APPROXIMATIONS and rest[at + 1 :] and is_number(rest[at + 1])
        if (
            at
            and word in PREPOSITIONS - {"of", "than"}
            and not quantity
            and rest[at - 1] not in PREPOSITIONS | {"such", "up"}
        ):
            starts.append(at)
    return [rest[start:end] for start, end in zip(starts, [*starts[1:], len(rest)], strict=True)]


def _opens_infinitive(words: Words) -> bool:
    if words[:1] != ("to",) or len(words) < 2:
        return False
    verb = words[2] if len(words) > 2 and words[1].endswith("ly") else words[1]
    return "base" in verb_forms(verb) and (not is_noun(verb) or len(words) > 2)


def _is_particle(clause: Clause, word: str) -> bool:
    return word in PARTICLES or (clause.lemma == "be" and is_adjective(word))


def _is_circumstance(phrase: Words) -> bool:
    return (
        len(phrase) > 1
        and phrase[0] in ("in", "on", "at")
        and (is_date(phrase[1]) or bool(bare_name(phrase[1:])))
    )


def _valued(clause: Clause, scene: Scene, before: Words, phrase: Words, after: Words) -> Gap | None:
    """A date, a quantity, or a name after a preposition."""
    lead = (
        phrase[:1]
        if phrase[0] in PREPOSITIONS
        and not (phrase[0] in APPROXIMATIONS and phrase[1:] and is_number(phrase[1]))
        else ()
    )
    value = phrase[len(lead) :]
    if not value:
        return None
    if lead and len(value) == 1 and is_date(value[0]):
        return _date(before, lead, value, after)
    digits = value[1:] if value[0] in APPROXIMATIONS else value
    if digits and is_number(digits[0]):
        return _quantity(clause, before, lead, value, after)
    if not lead or not (bare_name(value) or (len(value) <= 5 and is_proper(value[-1]))):
        return None
    noun = scene.noun_for(value) or (
        value[1] if value[:1] == ("the",) and value[2:3] == ("of",) and is_noun(value[1]) else ""
    )
    person = scene.is_person(value) or (lead == ("by",) and clause.lemma in HUMAN_VERBS)
    if (
        lead[0] in _WHERE
        and not person
        and (clause.lemma in PLACING_VERBS or (noun == "place" and lead != ("on",)))
    ):
        asks = ("where", f"{lead[0]} which {noun or 'place'}")
        return Gap(asks, before, value, after, lead, noun="the place where")
    if (
        lead[0] not in _STRANDABLE
        or ((before and (len(before) > 4 or lead[0] in ("in", "on", "at", "as")))
        and not (lead == ("by",) and clause.passive))
    ):
        return None
    return Gap(_what(person, noun), before + lead, value, after, noun=_the(person, noun))


def _date(before: Words, lead: Words, value: Words, after: Words) -> Gap | None:
    unit = "year" if value[0].isdigit() else "month" if value[0].isalpha() else "date"
    if lead[0] in ("since", "until", "by"):
        return Gap((f"{lead[0]} when", f"{lead[0]} what {unit}"), before, value, after, lead)
    if lead[0] not in ("in", "on"):
        return None
    exact = f"{lead[0]} what {unit}" if unit != "date" or lead[0] == "on" else "in what month and year"
    asks = ("when", exact, "what year") if unit == "year" else ("when", exact)
    return Gap(asks, before, value, after, lead, noun=f"the {unit} {'on' if unit == 'date' else 'in'} which")


def _quantity(clause: Clause, before: Words, lead: Words, value: Words, after: Words) -> Gap | None:
    end = 1 + (value[0] in APPROXIMATIONS)
    while end < len(value) and is_number(value[end]):
        end += 1
    number, things = value[:end], value[end:]
    if not lead and len(things) == 2 and things[1] in DIMENSIONS:
        asks = (f"how {things[1]}", f"how many {things[0]} {things[1]}")
        return Gap(asks, before, value, after)
    if not lead and (clause.lemma in ("cost", "weigh") or number[-1][0] in "$£€") and len(things) <= 1:
        return Gap(("how much", "what"), before, value, after)
    if (
        len(things) == 1
        and things[0] in TIME_UNITS
        and (lead == ("for",) or clause.lemma in ("take", "last"))
    ):
        return Gap(("how long", text(lead, ("how many",), things)), before, value, after, lead)
    counted = things[: head_end(things)]
    if (
        not counted
        or not is_plural(counted[-1])
        or not FUNCTION_WORDS.isdisjoint(counted)
        or clause.lemma == "be"
    ):
        return None
    if (things[len(counted) :] and things[len(counted)] != "of") or (lead and lead[0] not in _STRANDABLE):
        return None
    asks = (f"how many {text(things)}", f"what number of {text(things)}")
    return Gap(asks, before + lead, number, after, noun=f"the number of {text(things)} that")


def _complement(clause: Clause, scene: Scene, before: Words, phrase: Words, after: Words) -> Gap | None:
    """What the verb itself calls for: an object, a clause, an infinitive, or its own preposition."""
    first, lemma = phrase[0], clause.lemma
    if _opens_infinitive(phrase):
        if (clause.passive and lemma in PERMITTING_VERBS | listed("design intend mean use")) or (
            not clause.passive and lemma in INFINITIVE_VERBS
        ):
            does = phrase[1] != "be"
            return Gap(("what",), (*before, "to"), phrase[1:], after, stand_in=("do",)) if does else None
        return None
    if first == "that":
        says = lemma in REPORTING_VERBS and not clause.passive and len(phrase) > 3
        return Gap(("what",), before, phrase[1:], after, lead=("that",)) if says else None
    if first in PREPOSITIONS:
        return _prepositional(clause, scene, before, phrase, after)
    if clause.passive:
        return Gap(("what",), before, phrase, after) if lemma in _NAMING_VERBS else None
    if lemma in PERMITTING_VERBS and "to" in phrase[1:6] and _opens_infinitive(phrase[phrase.index("to") :]):
        at = phrase.index("to") + 1
        return (
            Gap(("what",), phrase[:at], phrase[at:], after, stand_in=("do",)) if phrase[at] != "be" else None
        )
    simple_making = lemma in ("make", "keep") and len(phrase) <= 3 and is_plural(phrase[-1])
    if (lemma in OBJECTLESS_VERBS and not simple_making) or lemma == "have" or not _opens_noun_phrase(phrase):
        return None
    noun = scene.noun_for(phrase) if bare_name(phrase) else ""
    person = scene.is_person(phrase) and bool(bare_name(phrase))
    return Gap(_what(person, noun), before, phrase, after, noun=_the(person, noun))


def _prepositional(clause: Clause, scene: Scene, before: Words, phrase: Words, after: Words) -> Gap | None:
    lead, value = phrase[:1], phrase[1:]
    if not value or (clause.lemma == "be" and not before):
        if lead[0] in _WHERE and bare_name(clause.subject) and any(map(is_proper, value)):
            return Gap(("where", "in what location"), before, value, after, lead, noun="the place where")
        return None
    if (lead == ("by",) and "gerund" in verb_forms(value[0])) or lead[0] in ("via", "through"):
        return Gap(("how", "by what means"), before, value, after, lead)
    if not _opens_noun_phrase(value) or value[0] in listed(
        "order general addition particular default case fact turn"
    ):
        return None
    if lead[0] in _WHERE and clause.lemma in PLACING_VERBS - {"be"}:
        timed = any(
            word in TIME_UNITS or f"{word}s" in TIME_UNITS or word == "time" or is_date(word)
            for word in value[:4]
        )
        abstract = not listed("way manner form format terms order case context").isdisjoint(value[:5])
        return (
            None if timed or abstract else Gap(("where",), before, value, after, lead, noun="the place where")
        )
    if lead[0] not in _STRANDABLE - {"at", "after", "over"} or (
        lead == ("in",)
        and clause.lemma not in listed("result write specialise specialize participate invest")
    ):
        return None
    if (
        (lead == ("by",)
        and not clause.passive)
        or (
            lead == ("for",)
            and not (
                clause.passive
                or before
                or clause.lemma in listed("call allow stand ask look search check account provide")
            )
        )
    ):
        return None
    person = scene.is_person(value) and lead[0] in ("by", "to", "with")
    return Gap(_what(person, ""), before + lead, value, after)


def _opens_noun_phrase(words: Words) -> bool:
    first = words[0]
    if first in DETERMINERS - {"no"} or is_proper(first) or is_literal(first):
        return True
    if first in FUNCTION_WORDS or first in PARTICLES or first in ("itself", "themselves"):
        return False
    if len(words) == 1 or words[1] in FUNCTION_WORDS - {"and", "or", ","}:
        return is_plural(first) or (is_noun(first) and not is_adverb(first) and not is_adjective(first))
    return not (first.endswith("ly") and is_adverb(first))


def _what(person: bool, noun: str) -> tuple[str, ...]:
    if person:
        return ("who", f"which {noun or 'person'}")
    return ("what", f"which {noun}") if noun else ("what",)


def _the(person: bool, noun: str) -> str:
    return f"the {noun or 'person'} that" if noun or person else ""
