"""The simple clauses that a sentence states."""

from collections.abc import Iterator
from dataclasses import replace

from .clauses import Clause, is_verbal_adverb, parse_clause, with_predicate
from .lexicon import inflect, is_adjective, is_noun, verb_forms
from .tokens import Words, bare_name, head_end, is_date, is_number, is_proper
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
_FRAME_OPENERS = CONDITIONS | listed("in on at for during since by from with under to within as between")
_LOCATIVE = listed("in on at near off")
_ASIDES = listed("but so and which who where while whereas although though as since with e.g. i.e. such")
_LASTING_STATES = listed("locate situate base know name call use own make hold headquarter play")


def simple_clauses(words: Words) -> list[Clause]:
    """The main clause first. Empty if that one is not understood."""
    frame, words = _take_frame(words)
    aside, words = _take_aside(words)
    main = parse_clause(words)
    if main is None or (frame and not _is_frame(frame)):
        return []
    if frame and "participle" in verb_forms(frame[0]):
        aside, frame = frame, ()
    described: list[Clause | None] = []
    if bare_name(aside):
        # "Its mayor, Greta Olm, was elected" says who the mayor is, and then speaks of her.
        described = [with_predicate(main.subject, ("was" if main.past and main.lemma == "be" else "is", *aside))]
        main, aside = replace(main, subject=aside), ()
    clauses = [*filter(None, described), *_coordinated(replace(main, frame=frame))]
    clauses += _said_of(main.subject, aside, main.past)
    return [each for clause in clauses for each in (clause, *_inside_description(clause))]


def _is_frame(frame: Words) -> bool:
    """False if the comma that ended it was a list's, or the sentence's own verb came before it."""
    opens_clause = frame[0] in SUBORDINATORS and frame[1:2] != ("per",)
    return len(frame) > 1 and frame[-1] not in FUNCTION_WORDS and (opens_clause or (AUXILIARIES.isdisjoint(frame) and frame[:2] != ("to", "say")))


def _take_frame(words: Words) -> tuple[Words, Words]:
    if words[0] in ("in", "on", "since") and len(words) > 3 and is_date(words[1]) and words[2] != ",":
        return words[:2], words[2:]
    participial = "participle" in verb_forms(words[0]) and words[1:2] and words[1] in PREPOSITIONS
    if (words[0] in _FRAME_OPENERS or participial) and "," in words[:_LONGEST_FRAME]:
        comma = words.index(",")
        rest = words[comma + 1 :]
        return words[:comma], rest[1:] if rest[:1] == ("then",) else rest
    return (), words


def _take_aside(words: Words) -> tuple[Words, Words]:
    """What stands between commas after a name: "Ada Byron, a mathematician, wrote"."""
    commas = [at for at, word in enumerate(words) if word == ","]
    if len(commas) > 1 and commas[0] <= 6:
        name, aside, rest = words[: commas[0]], words[commas[0] + 1 : commas[1]], words[commas[1] + 1 :]
        describes = bare_name(name) or (bare_name(aside) and not parse_clause(name))
        if name and aside and describes and with_predicate(name, rest):
            return aside, name + rest
    return (), words


def _coordinated(clause: Clause) -> Iterator[Clause]:
    rest = clause.rest
    for at, word in enumerate(rest):
        after = rest[at + 1 :]
        if word in RELATIVES or word in SUBORDINATORS - PREPOSITIONS:
            break
        if word in ("and", "but") and at and (second := _second_clause(clause, after, rest[at - 1])):
            yield _without_tail(replace(clause, rest=rest[:at]))
            yield from _coordinated(second)
            return
        if word == "," and at and after[:1] in (("which",), ("who",)) and is_proper(rest[at - 1]):
            yield _without_tail(clause)
            named = rest[at - 2 : at] if rest[at - 2 : at - 1] == ("the",) else rest[at - 1 : at]
            # After "of" or a place, the relative may as well belong to an earlier noun.
            if after[0] == "who" or at == len(named):
                yield from _said_of(named, after, clause.past)
            return
    yield _without_tail(clause)


def _second_clause(first: Clause, words: Words, last: str) -> Clause | None:
    if len(words) < 2:
        return None
    opener = words[1] if is_verbal_adverb(words[0]) else words[0]
    forms = verb_forms(opener)
    if first.passive and "participle" in forms and words[1] in PREPOSITIONS:
        return with_predicate(first.subject, first.helpers + words) if not first.negated else None
    takes_object = words[1] in DETERMINERS or is_number(words[1]) or words[1] == "them" or not words[1].islower() or words[1] in PREPOSITIONS - {"of"}
    finite = ("third" in forms or "past" in forms) and not first.modal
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
        if after[:1] and after[0] in CONDITIONS | {"because"}:
            return _without_tail(replace(clause, rest=rest[:at] + after))
        in_list = not {"and", "or"}.isdisjoint(after[:8]) and AUXILIARIES.isdisjoint(after)
        in_list &= bool(after) and (after[0] not in _ASIDES | PREPOSITIONS or "," in rest[:at])
        between_adjectives = at > 0 and is_adjective(rest[at - 1]) and not is_noun(rest[at - 1])
        if not (in_list or between_adjectives):
            return replace(clause, rest=rest[:at])
    return clause


def _said_of(subject: Words, aside: Words, past: bool) -> list[Clause]:
    if not aside:
        return []
    if aside[0] in ("who", "which", "that"):
        clause = with_predicate(subject, aside[1:])
    elif aside[0] in ARTICLES:
        clause = with_predicate(subject, ("was" if past else "is", *aside))
    elif lemma := verb_forms(aside[0]).get("participle"):
        dated = any(map(is_date, aside))
        lasting = lemma in _LASTING_STATES and not dated and not past
        clause = with_predicate(subject, ("is" if lasting else "was", *aside))
    else:
        clause = None
    return list(_coordinated(clause)) if clause else []


def _inside_description(clause: Clause) -> list[Clause]:
    """ "X is a film directed by Y" also says "X was directed by Y"."""
    rest = clause.rest
    if (
        clause.lemma != "be"
        or clause.helpers
        or not bare_name(clause.subject)
        or rest[:1] not in (("a",), ("an",))
    ):
        return []
    after = rest[head_end(rest) :]
    if len(after) < 2:
        return []
    if after[0] in _LOCATIVE and any(map(is_proper, after[1:4])):
        return [replace(clause, rest=after)]
    if after[0] == "with" and any(map(is_number, after)):
        has = with_predicate(clause.subject, ("had" if clause.past else "has", *after[1:]))
        return [has] if has else []
    if after[0] in ("that", "which", "who") or after[1] in PREPOSITIONS:
        return _said_of(clause.subject, after, clause.past)
    return []
