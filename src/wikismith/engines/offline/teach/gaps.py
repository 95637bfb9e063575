"""Finds the gaps after a clause's verb."""

from collections.abc import Iterator

from .clauses import Clause
from .complements import complement_gap, opens_infinitive, place_gap
from .gap import Gap, thing_gap
from .lexicon import is_adjective, is_noun, verb_forms
from .quantities import amount_gap, is_amount, is_time, time_gap
from .scene import Scene
from .tokens import Words, bare_name, is_date, is_number, is_proper
from .verbs import HUMAN_VERBS
from .words import (
    APPROXIMATIONS,
    CONDITIONS,
    FUNCTION_WORDS,
    PARTICLES,
    PREPOSITIONS,
    RELATIVES,
    STRANDABLE,
    SUBORDINATORS,
)

_LONGEST_BEFORE_A_STRANDED_WORD = 4


def find_gaps(clause: Clause, scene: Scene) -> Iterator[Gap]:
    rest, condition = take_condition(clause.rest)
    if "because" in rest[clause.lemma == "be" :]:
        at = rest.index("because")
        if RELATIVES.isdisjoint(rest[:at]) and "," not in rest[:at]:
            asks = ("why", "for what reason")
            yield Gap(asks, rest[:at], rest[at + 1 :], lead=("because",), noun="the reason why")
        rest = rest[:at]
    if clause.negated or not rest:
        return
    phrases = phrases_of(rest)
    for number, phrase in enumerate(phrases):
        before, later = sum(phrases[:number], ()), phrases[number + 1 :]
        follows_verb = not before or (len(before) == 1 and _is_particle(clause, before[0]))
        if clause.lemma == "be" and not follows_verb:
            break
        # The phrases that follow may belong to this one, unless they are plainly a time or a place.
        apart = all(map(_is_circumstance, later))
        gap = _valued(clause, scene, before, phrase, sum(later, ()) + condition)
        if not gap and follows_verb:
            whole, after = (phrase, sum(later, ())) if apart else (sum(later, phrase), ())
            gap = complement_gap(clause, scene, before, whole, after + condition)
        elif not gap and scene.topic and number == 1 and _can_be_stranded(before, phrase[0]):
            gap = Gap(("what",), (*before, phrase[0]), sum(later, phrase[1:]))
        if gap:
            yield gap


def take_condition(rest: Words) -> tuple[Words, Words]:
    for at, word in enumerate(rest):
        if word in RELATIVES or word in ("whether", "because"):
            break
        if word in CONDITIONS - {"before", "after", "until", "once"} and len(rest) - at > 2 and at:
            start = at - 1 if rest[at - 1] in ("only", "even", "except") else at
            return (rest, ()) if rest[start - 1] in FUNCTION_WORDS else (rest[:start], rest[start:])
    return rest, ()


def phrases_of(rest: Words) -> list[Words]:
    """Cut before each preposition, up to an inner clause, whose prepositions are its own."""
    starts = [0]
    for at, word in enumerate(rest[1:], 1):
        before, onward = rest[at - 1], rest[at + 1 :]
        modifies = (
            before not in FUNCTION_WORDS and not is_noun(word) and onward[:1] and onward[0] in FUNCTION_WORDS
        )
        inner = word in RELATIVES or word in SUBORDINATORS - PREPOSITIONS or opens_infinitive(rest[at - 1 :])
        inner |= bool(modifies and verb_forms(word).keys() & {"participle", "gerund"})
        if inner or rest[0] in RELATIVES or (word in ("and", "or") and not is_proper(before)):
            break
        if opens_infinitive(rest[at:]):
            break
        amount = word in APPROXIMATIONS and onward and is_number(onward[0])
        preposition = word in PREPOSITIONS - {"of", "than"} and not amount and before not in ("such", "up")
        recurs = word in ("every", "each") and is_time(rest[at : at + 2])
        counts = is_number(word) and onward == ("times",)
        if (preposition or recurs or counts) and before not in PREPOSITIONS:
            starts.append(at)
    return [rest[start:end] for start, end in zip(starts, [*starts[1:], len(rest)], strict=True)]


def _can_be_stranded(before: Words, preposition: str) -> bool:
    """ "What does it take its name from?" """
    short = bool(bare_name(before)) or (before[0] == "its" and len(before) <= _LONGEST_BEFORE_A_STRANDED_WORD)
    return short and preposition in ("from", "for", "with", "after")


def _is_particle(clause: Clause, word: str) -> bool:
    return word in PARTICLES or (clause.lemma == "be" and is_adjective(word))


def _is_circumstance(phrase: Words) -> bool:
    return phrase[0] in ("in", "on", "at") and (is_time(phrase[1:]) or bool(bare_name(phrase[1:])))


def _valued(clause: Clause, scene: Scene, before: Words, phrase: Words, after: Words) -> Gap | None:
    """A date, an amount, or a name after a preposition."""
    lead = phrase[:1] if phrase[0] in PREPOSITIONS and not is_amount(phrase) else ()
    value = phrase[len(lead) :]
    if not value or value[0] == "by" or (clause.lemma, *lead) == ("base", "by"):
        return None
    if is_time(value) and (lead or value[0] in ("every", "each")):
        # A month with no year means nothing away from its document, unless it recurs.
        vague = clause.past and not any(character.isdigit() for character in value[-1])
        return (
            None
            if vague or (not is_date(value[-1]) and scene.numbered)
            else time_gap(before, lead, value, after)
        )
    if is_amount(value):
        return amount_gap(clause, before, lead, value, after)
    if not lead or len(value) > 6 or not is_proper(value[-1]) or (scene.numbered and not bare_name(value)):
        return None
    if scene.numbered and after and after[0] in ("in", "on", "at") and not _is_circumstance(after[:2]):
        return None  # what follows may describe the name
    person = scene.is_person(value) or (lead == ("by",) and clause.lemma in HUMAN_VERBS)
    person |= (clause.lemma, *lead) == ("marry", "to")
    if (
        not person
        and len(before) <= _LONGEST_BEFORE_A_STRANDED_WORD
        and (gap := place_gap(clause, scene, before, phrase, after))
    ):
        return gap
    if lead == ("by",) and before and "participle" in verb_forms(before[-1]):
        return None  # the agent of a later verb: "with money given by"
    agent = lead == ("by",) and clause.passive
    awkward = len(before) > _LONGEST_BEFORE_A_STRANDED_WORD or lead[0] in ("in", "on", "at", "as", "by")
    if lead[0] not in STRANDABLE or (before and awkward and not agent) or len(after) > 6:
        return None
    if lead == ("from",) and after[:1] == ("to",):
        return Gap(("from where" if scene.topic else "from what",), before, value, after, lead)
    return thing_gap(person, scene.noun_for(value), before + lead, value, after)
