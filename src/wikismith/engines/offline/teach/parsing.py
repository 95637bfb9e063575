"""Finds where a clause's subject ends and its verb begins."""

import itertools

from .clauses import Clause, is_verbal_adverb, with_predicate
from .lexicon import is_adjective, is_common, is_noun, is_plural, verb_forms
from .tokens import Words, is_date, is_number, is_plural_phrase, is_proper, without_possessive
from .verbs import REPORTING_VERBS, SELF_ACTING_VERBS
from .words import (
    APPROXIMATIONS,
    ARTICLES,
    AUXILIARIES,
    DETERMINERS,
    FUNCTION_WORDS,
    MODALS,
    PARTICLES,
    PREPOSITIONS,
    RELATIVES,
    SUBORDINATORS,
)

_LONGEST_SUBJECT = 14
_SUBJECT_PRONOUNS = frozenset({"it", "they", "he", "she", "we", "there"})
_BREAKS = (RELATIVES | SUBORDINATORS | {",", "but"}) - {"as", "than"}


def parse_clause(words: Words) -> Clause | None:
    at = _find_verb(words)
    if at is None or not 0 < at <= _LONGEST_SUBJECT:
        return None
    while at > 1 and is_verbal_adverb(words[at - 1]):
        at -= 1
    clause = with_predicate(words[:at], words[at:])
    return clause if clause and _is_plausible(clause) else None


def _is_plausible(clause: Clause) -> bool:
    """False where a noun or a participle has likely been taken for the verb."""
    subject, rest = clause.subject, clause.rest
    if subject[-1] in FUNCTION_WORDS - _SUBJECT_PRONOUNS or subject[0] in PREPOSITIONS - APPROXIMATIONS:
        return False
    if subject[-2:-1] == ("to",) and "base" in verb_forms(subject[-1]) and not clause.auxiliary:
        return False
    if not clause.auxiliary and _is_probably_a_noun(clause):
        return False
    if (
        rest
        and "third" in verb_forms(rest[0])
        and not is_noun(rest[0])
        and not is_plural_phrase(rest[1:] or rest)
    ):
        return False  # the real verb comes after this one
    has_relative = not RELATIVES.isdisjoint(subject)
    for before, word in itertools.pairwise(subject):
        after_noun = (
            word in ARTICLES
            and before not in FUNCTION_WORDS
            and not verb_forms(before).keys() & {"gerund", "participle"}
        )
        if not has_relative and (
            after_noun or (before == "and" and "base" in verb_forms(word) and not is_plural(word))
        ):
            return False
    if not clause.auxiliary:
        named = is_proper(subject[-1]) or any(map(is_date, rest))
        participial = (
            clause.form == "past"
            and "participle" in verb_forms(clause.verb)
            and clause.lemma not in SELF_ACTING_VERBS
            and rest[:1]
            and rest[0] in PREPOSITIONS
        )
        if (
            subject[0].endswith("ing")
            and len(subject) > 1
            and not is_noun(subject[0])
            and is_noun(clause.verb)
        ):
            return False
        heads_a_fragment = "of" in subject and is_noun(clause.verb) and clause.lemma not in ("result", "lead")
        if (
            heads_a_fragment
            and not clause.past
            and not any(map(is_proper, subject))
            and rest
            and rest[0] in PREPOSITIONS
        ):
            return False
        if participial and subject[0] not in _SUBJECT_PRONOUNS and not (named and len(subject) <= 6):
            return False
    own = itertools.takewhile(
        lambda word: word not in _BREAKS and word not in ("and", "or", "as", "than"), rest[:8]
    )
    return clause.lemma in REPORTING_VERBS or (AUXILIARIES - {"have", "do"}).isdisjoint(own)


def _is_probably_a_noun(clause: Clause) -> bool:
    """The "verb" of "the compatible wheels" or "the project table, including"."""
    after_adjective = (
        is_adjective(clause.subject[-1]) and clause.rest[:1] and clause.rest[0] not in DETERMINERS
    )
    return is_noun(clause.verb) and not clause.past and bool(after_adjective or clause.rest[:1] == (",",))


def _find_verb(words: Words) -> int | None:
    end = next((at for at, word in enumerate(words) if word in _BREAKS), len(words))
    auxiliary = next((at for at in range(end) if words[at] in AUXILIARIES), None)
    if auxiliary and words[auxiliary - 1] in ("and", "or", "to"):
        end, auxiliary = auxiliary, None
    for at in range(1, end if auxiliary is None else auxiliary):
        if _is_finite(words, at, before_auxiliary=auxiliary is not None):
            return at
    if auxiliary is None and words[end : end + 1] in (("that",), ("which",), ("who",)):
        return _modal_after_relative_clause(words, end)
    return auxiliary


def _modal_after_relative_clause(words: Words, start: int) -> int | None:
    for at in range(start + 3, len(words)):
        if words[at] in ("must", "should", "shall", "may"):
            return at
        if words[at] in _BREAKS or words[at] in MODALS:
            break
    return None


def _is_finite(words: Words, at: int, before_auxiliary: bool) -> bool:
    word, after = words[at], words[at + 1] if at + 1 < len(words) else ""
    forms = verb_forms(word)
    subject = words[: at - 1] if at > 1 and is_verbal_adverb(words[at - 1]) else words[:at]
    before = subject[-1]
    if not forms or word in FUNCTION_WORDS or not _can_end_subject(before):
        return False
    if (
        is_proper(before)
        and subject[0] != "the"
        and len(subject) == 1
        and is_noun(after)
        and not before_auxiliary
        and "third" in forms
    ):
        return True
    opens_object = (word, after) == ("takes", "place") or after in DETERMINERS or after in ("it", "them")
    if before_auxiliary:
        # Most often a noun or a participle inside the subject: "build tools listed here must".
        sure = opens_object or forms.get("third", forms.get("past")) in REPORTING_VERBS - {"report", "state"}
        sure = sure or len(subject) < at
        if after in AUXILIARIES or not (sure or ("third" in forms and not is_noun(word))):
            return False
        if after in PREPOSITIONS or "and" in words[:at]:
            return False
    if "third" in forms:
        if is_plural_phrase(subject) or (after == "of" and forms["third"] != "consist"):
            return False
        return not is_noun(word) or opens_object or not _may_be_the_verb(words, at + 1)
    if is_noun(word) and "third" in verb_forms(after) and not is_noun(after):
        return False
    if word in ("named", "called") and subject[0] in ARTICLES and is_proper(after or "-"):
        return False
    if "past" in forms:
        return "participle" not in forms or after != "by"
    return "base" in forms and (before in ("they", "we") or is_plural_phrase(subject)) and after != "of"


def _can_end_subject(word: str) -> bool:
    if word in _SUBJECT_PRONOUNS:
        return True
    if word in FUNCTION_WORDS or without_possessive(word) != word:
        return False
    return (
        is_proper(word)
        or is_noun(word)
        or is_plural(word)
        or not (is_common(word) or (word.isalpha() and is_number(word)))
    )


def _may_be_the_verb(words: Words, at: int) -> bool:
    """Whether the word after an ambiguous one is the verb: "tools use", but not "uses build tools"."""
    if at >= len(words) - 1:
        return at >= len(words)
    word, after = words[at], words[at + 1]
    if word in FUNCTION_WORDS or word in PARTICLES or not verb_forms(word).keys() & {"base", "past"}:
        return False
    if after in DETERMINERS or after in ("to", "that"):
        return True
    return not (is_noun(word) or is_adjective(word) or "participle" in verb_forms(word))
