"""What a sentence says in passing: in an apposition, a participle or a relative clause."""

from collections.abc import Iterator

from .clauses import Clause, is_verbal_adverb, with_predicate
from .lexicon import is_noun, verb_forms
from .nouns import is_person_noun
from .parsing import parse_clause
from .tokens import Words, bare_name, head_end, is_date, is_number, is_proper, without_possessive
from .words import ARTICLES, AUXILIARIES, FUNCTION_WORDS, POSSESSIVES, PREPOSITIONS, listed

_LOCATIVE = listed("in on at near off")
_LASTING_STATES = listed(
    "locate situate base know name nickname call use own make hold headquarter play speak devote dedicate "
    "cover surround serve grow keep"
)


def is_participial(words: Words) -> bool:
    """ "Founded in 1962", "best known for"."""
    words = words[1:] if words and is_verbal_adverb(words[0]) else words
    return (
        len(words) > 1
        and "participle" in verb_forms(words[0])
        and (words[1] in PREPOSITIONS or is_proper(words[1]))
    )


def titled_name(words: Words) -> Words:
    """The name in "Ada Byron" or "the mathematician Ada Byron"; empty if there is none."""
    if bare_name(words):
        return words
    titled = 1 < len(words) <= 5 and is_proper(words[-1]) and FUNCTION_WORDS.isdisjoint(words[1:])
    return words[-1:] if titled and words[-2].islower() and words[0] not in ("a", "an") else ()


def said_of(subject: Words, aside: Words, past: bool) -> Clause | None:
    if not aside:
        return None
    if aside[0] in ("who", "which", "that"):
        return with_predicate(subject, aside[1:])
    if aside[0] in ARTICLES:
        return with_predicate(subject, ("was" if past else "is", *aside))
    if aside[0] in _LOCATIVE and is_proper(aside[-1]) and bare_name(subject):
        return with_predicate(subject, ("is", *aside))
    if is_participial(aside):
        lemma = verb_forms(aside[is_verbal_adverb(aside[0])])["participle"]
        lasting = lemma in _LASTING_STATES and not any(map(is_date, aside)) and not past
        return with_predicate(subject, ("is" if lasting else "was", *aside))
    return None


def inside_description(clause: Clause) -> Clause | None:
    """ "X is a film directed by Y" also says "X was directed by Y"."""
    rest = clause.rest
    if (
        clause.lemma != "be"
        or clause.helpers
        or not bare_name(clause.subject)
        or rest[:1] not in (("a",), ("an",))
    ):
        return None
    after = rest[head_end(rest) :]
    after = after[1:] if after[:1] == (",",) else after
    if len(after) < 2 or after[0] in ARTICLES:
        return None
    if after[0] in _LOCATIVE and any(map(is_proper, after[1:6])):
        return with_predicate(clause.subject, (clause.verb, *after))
    if after[0] == "with" and any(map(is_number, after)):
        return with_predicate(clause.subject, ("had" if clause.past else "has", *after[1:]))
    return said_of(clause.subject, after, clause.past)


def roles(words: Words, past: bool) -> Iterator[Clause]:
    """ "The mill's owner, Ada Orr", wherever it stands in a sentence."""
    for comma in (at for at, word in enumerate(words) if word == ","):
        onward = words[comma + 1 :]
        name = onward[: onward.index(",")] if "," in onward else onward
        start = comma
        while start and words[start - 1].islower() and words[start - 1] not in FUNCTION_WORDS:
            start -= 1
        if not (0 < start < comma <= start + 3 and name and bare_name(name) and is_noun(words[comma - 1])):
            continue
        opener, in_a_list = words[start - 1], "and" in onward[len(name) :][:3] and is_proper(onward[-1])
        owned = is_proper(opener) and without_possessive(opener) != opener
        if (owned or (opener == "the" and is_person_noun(words[comma - 1]))) and not in_a_list:
            start -= 1 + (owned and words[start - 2 : start - 1] == ("the",))
            if clause := with_predicate(words[start:comma], ("was" if past else "is", *name)):
                yield clause


def after_a_comma(clause: Clause) -> Clause | None:
    """What follows the first comma after the verb, where it is plain what it describes."""
    if "," not in clause.rest[1:-1]:
        return None
    at = clause.rest.index(",", 1)
    before, after = clause.rest[:at], clause.rest[at + 1 :]
    start = max((at + 1 for at, word in enumerate(before) if word in PREPOSITIONS - {"of"}), default=0)
    phrase, apposition = before[start:], after[: after.index(",")] if "," in after else after
    if not phrase or not apposition:
        return None
    if after[0] in ("when", "where") and clause.past + any(map(is_date, before + after)):
        inner = parse_clause(after[1:])
        setting = ("in", *phrase) if after[0] == "when" and is_date(phrase[0]) else ()
        return inner and with_predicate(inner.subject, (*inner.verbs, *inner.rest, *setting))
    if clause.lemma == "be" and before[0] in ("a", "an") and is_participial(after):
        # In "X is a cheese from Y, made of milk", it is X that is made of milk.
        return said_of(clause.subject, after, clause.past) if start and before[start - 1] != "by" else None
    if is_participial(after) and after[0] != "born":
        # In "was made by X, sold by Y", each participle is the subject's.
        in_a_row = clause.passive and after[1] == "by" and before[0] == "by"
        return with_predicate(clause.subject, (*clause.helpers, *after)) if in_a_row else None
    if name := titled_name(phrase):
        if after[0] in ARTICLES and "of" in apposition[2:3] and any(map(is_number, apposition[3:5])):
            return None  # "to Leeds, a distance of 38 miles"
        if start and before[start - 1] == "like":
            return None  # it may speak of a noun further back
        if (
            after[0] == "which"
            and not clause.passive
            and verb_forms(after[1]).get("third") in ("have", "mean", "make", "allow")
        ):
            return None  # it may speak of the whole clause
        return (
            said_of(name, after if after[0] in ("who", "which") else apposition, clause.past)
            if after[0] != "the"
            else None
        )
    owned = phrase[0] in POSSESSIVES or any(without_possessive(word) != word for word in phrase[:2])
    names_it = titled_name(apposition) or apposition[0] in ARTICLES
    if owned and names_it and AUXILIARIES.isdisjoint(apposition) and "and" not in after:
        return with_predicate(phrase, ("was" if clause.past else "is", *apposition))
    return None
