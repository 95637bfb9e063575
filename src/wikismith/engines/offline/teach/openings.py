"""What stands before a sentence's subject: a time, a place, a condition or a description."""

from .asides import is_participial
from .clauses import Clause, with_predicate
from .lexicon import inflect, is_noun, verb_forms
from .parsing import parse_clause
from .quantities import is_time
from .tokens import Words, bare_name, is_proper, without_possessive
from .words import (
    ARTICLES,
    AUXILIARIES,
    CONDITIONS,
    FUNCTION_WORDS,
    PREPOSITIONS,
    SUBORDINATORS,
    listed,
)

CONCESSIONS = listed("although though despite unlike rather")
_LONGEST_FRAME = 20
_LONGEST_WITHOUT_A_COMMA = 7
_ADVERBIAL_OPENERS = listed("in on at for during since by from after before until around late early shortly")
_FRAME_OPENERS = (
    CONDITIONS
    | CONCESSIONS
    | _ADVERBIAL_OPENERS
    | listed("with without under to within as between over each every")
)
_SUBJECT_OPENERS = listed("he she it they its his her the")


def with_comma(words: Words, topic: Words) -> Words:
    """ "After the war she moved" as "after the war, she moved"."""
    if not topic or words[0] not in _ADVERBIAL_OPENERS:
        return words
    for at, word in enumerate(words[: _LONGEST_WITHOUT_A_COMMA + 1]):
        before = words[at - 1]
        if word == "," or word in AUXILIARIES or ("past" in verb_forms(word) and not is_noun(word)):
            break
        opens_subject = word in _SUBJECT_OPENERS or (
            is_proper(word) and without_possessive(word) in topic[-1]
        )
        if at > 1 and opens_subject and before not in FUNCTION_WORDS and not before.endswith("ing"):
            return (*words[:at], ",", *words[at:]) if parse_clause(words[at:]) else words
    return words


def take_frame(words: Words) -> tuple[Words, Words]:
    if (
        words[0] in ("in", "on", "since", "each", "every")
        and len(words) > 3
        and is_time(words[1:2])
        and words[2] != ","
    ):
        return words[:2], words[2:]
    if "," not in words[:_LONGEST_FRAME]:
        return (), words
    comma = words.index(",")
    frame, rest = words[:comma], words[comma + 1 :]
    if words[0] in _FRAME_OPENERS or is_participial(words) or _describes(frame, rest):
        return frame, rest[1:] if rest[:1] == ("then",) else rest
    return (), words


def is_frame(frame: Words) -> bool:
    """False if the comma that ended it was a list's, or the sentence's own verb came before it."""
    opens_clause = frame[0] in SUBORDINATORS and frame[1:2] != ("per",)
    return (
        len(frame) > 1
        and (frame[-1] not in FUNCTION_WORDS or frame[0] in CONCESSIONS)
        and (opens_clause or (AUXILIARIES.isdisjoint(frame) and frame[:2] != ("to", "say")))
    )


def described(main: Clause, frame: Words) -> Clause | None:
    """What "standing on the cape" or "the son of a miller" says of the subject that follows."""
    if not frame or not bare_name(main.subject):
        return None
    if frame[0] in ARTICLES:
        return with_predicate(main.subject, ("was" if main.past else "is", *frame))
    lemma = verb_forms(frame[0]).get("gerund", "")
    if lemma in ("", "be", "have") or frame[0] in _FRAME_OPENERS:
        return None
    return with_predicate(main.subject, (inflect(lemma, "past" if main.past else "third"), *frame[1:]))


def _describes(frame: Words, rest: Words) -> bool:
    if len(frame) < 3 or len(rest) < 3 or not (main := parse_clause(rest)) or not bare_name(main.subject):
        return False
    if frame[0] in ARTICLES:
        return not bare_name(frame) and not parse_clause(frame)
    is_link = frame[0] in listed("according following regarding including using assuming considering")
    return "gerund" in verb_forms(frame[0]) and not is_link and (frame[1] in PREPOSITIONS or main.past)
