"""The simple clauses that a sentence states."""

from collections.abc import Iterator
from dataclasses import replace

from .asides import after_a_comma, inside_description, is_participial, said_of, titled_name
from .clauses import Clause, is_verbal_adverb, parse_clause, with_predicate
from .lexicon import inflect, is_adjective, is_noun, verb_forms
from .quantities import is_time
from .tokens import Words, bare_name, is_date, is_number, is_proper
from .words import (
    ARTICLES,
    AUXILIARIES,
    CONDITIONS,
    DETERMINERS,
    FUNCTION_WORDS,
    POSSESSIVES,
    PREPOSITIONS,
    RELATIVES,
    SUBORDINATORS,
    listed,
)

_LONGEST_FRAME = 20
_FRAME_OPENERS = CONDITIONS | listed(
    "in on at for during since by from with under to within as between over each every"
)
_ASIDES = listed("but so and which who where while whereas although though as since with e.g. i.e. such")


def simple_clauses(words: Words) -> list[Clause]:
    """The main clause first. Empty if that one is not understood."""
    frame, words = _take_frame(words)
    aside, words = _take_aside(words)
    main = parse_clause(words)
    if main is None or (frame and not _is_frame(frame)):
        return []
    whole: list[Clause | None] = []
    if (name := titled_name(aside)) and not bare_name(main.subject):
        # "Its mayor, Greta Olm, was elected" says who the mayor is, and then speaks of her.
        whole.append(with_predicate(main.subject, ("is" if not main.past or main.passive else "was", *aside)))
        main, aside = replace(main, subject=name), ()
    fronted = said_of(main.subject, frame, main.past) if is_participial(frame) else None
    if (
        frame[:1] in (("when",), ("after",))
        and main.past
        and (event := parse_clause(frame[1:]))
        and event.past
    ):
        fronted = event if any(map(is_date, frame)) else None
    whole += [
        replace(main, frame=() if is_participial(frame) else frame),
        fronted,
        said_of(main.subject, aside, main.past),
    ]
    clauses = [part for each in filter(None, whole) for part in _coordinated(each)]
    inside = filter(None, map(inside_description, clauses))
    return clauses + [part for each in inside for part in _coordinated(each)]


def _is_frame(frame: Words) -> bool:
    """False if the comma that ended it was a list's, or the sentence's own verb came before it."""
    opens_clause = frame[0] in SUBORDINATORS and frame[1:2] != ("per",)
    return (
        len(frame) > 1
        and frame[-1] not in FUNCTION_WORDS
        and (opens_clause or (AUXILIARIES.isdisjoint(frame) and frame[:2] != ("to", "say")))
    )


def _take_frame(words: Words) -> tuple[Words, Words]:
    if (
        words[0] in ("in", "on", "since", "each", "every")
        and len(words) > 3
        and is_time(words[1:2])
        and words[2] != ","
    ):
        return words[:2], words[2:]
    if (words[0] in _FRAME_OPENERS or is_participial(words)) and "," in words[:_LONGEST_FRAME]:
        comma = words.index(",")
        rest = words[comma + 1 :]
        return words[:comma], rest[1:] if rest[:1] == ("then",) else rest
    return (), words


def _take_aside(words: Words) -> tuple[Words, Words]:
    """What stands between commas after a name: "Ada Byron, a mathematician, wrote"."""
    commas = [at for at, word in enumerate(words) if word == ","]
    if len(commas) > 1 and commas[0] <= 6:
        name, aside, rest = words[: commas[0]], words[commas[0] + 1 : commas[1]], words[commas[1] + 1 :]
        describes = bare_name(name) or (
            (titled_name(aside) or is_participial(aside) or aside[0] in ("who", "which"))
            and not parse_clause(name)
        )
        if name and aside and describes and with_predicate(name, rest):
            return aside, name + rest
    return (), words


def _coordinated(clause: Clause) -> Iterator[Clause]:
    rest = clause.rest
    for at, word in enumerate(rest):
        if word in RELATIVES or word in SUBORDINATORS - PREPOSITIONS:
            break
        if word in ("and", "but") and at and (second := _second_clause(clause, rest[at + 1 :], rest[at - 1])):
            yield from _coordinated(replace(clause, rest=rest[: at - (rest[at - 1] == ",")]))
            yield from _coordinated(second)
            return
    yield _without_tail(clause)
    if aside := after_a_comma(clause):
        yield from _coordinated(aside)


def _second_clause(first: Clause, words: Words, last: str) -> Clause | None:
    if len(words) < 2:
        return None
    opener = words[1] if is_verbal_adverb(words[0]) else words[0]
    forms = verb_forms(opener)
    if first.passive and "participle" in forms and words[1] in PREPOSITIONS:
        return with_predicate(first.subject, first.helpers + words) if not first.negated else None
    takes_object = (
        words[1] in DETERMINERS
        or is_number(words[1])
        or words[1] == "them"
        or not words[1].islower()
        or words[1] in PREPOSITIONS - {"of"}
    )
    finite = ("third" in forms or "past" in forms) and not first.modal
    if first.form == "base" and not first.auxiliary and "base" in forms and is_adjective(words[1]):
        return with_predicate(first.subject, words)
    if opener in AUXILIARIES or (finite and (takes_object or not (is_noun(opener) or "participle" in forms))):
        if is_noun(opener) and opener not in AUXILIARIES and words[1] in PREPOSITIONS and not is_proper(last):
            return None
        second = with_predicate(first.subject, words)
        return second and replace(second, frame=first.frame if first.modal else ())
    if "gerund" in forms and first.passive and is_proper(words[1]):
        return with_predicate(first.subject, (inflect(forms["gerund"], "third"), *words[1:]))
    if opener in ("it", "he", "she") and bare_name(first.subject):
        return with_predicate(first.subject, words[1:])
    if last == "," or opener in ARTICLES | POSSESSIVES or not AUXILIARIES.isdisjoint(words[1:5]):
        second = parse_clause(words)
        return second and replace(second, frame=first.frame if first.modal else ())
    return None


def _without_tail(clause: Clause) -> Clause:
    """Without what a comma sets apart. A list's commas stay."""
    rest = clause.rest
    for at, word in enumerate(rest):
        if word != ",":
            continue
        after = rest[at + 1 :]
        if after[:1] and after[0] in ("if", "unless", "because"):
            return _without_tail(replace(clause, rest=rest[:at] + after))
        in_list = not {"and", "or"}.isdisjoint(after[:8]) and AUXILIARIES.isdisjoint(after)
        in_list &= bool(after) and (after[0] not in _ASIDES | PREPOSITIONS or "," in rest[:at])
        between_adjectives = at > 0 and is_adjective(rest[at - 1]) and not is_noun(rest[at - 1])
        if not (in_list or between_adjectives):
            return replace(clause, rest=rest[:at])
    return clause
