"""Whether words mean the same to someone who has not read the document."""

import re

from .lexicon import is_common, is_noun, is_plural, verb_forms
from .nouns import is_person_noun
from .tokens import Words, content_words, is_literal, is_number, is_proper, without_possessive
from .words import DETERMINERS, FUNCTION_WORDS, POINTERS, POSSESSIVES, PREPOSITIONS, PRONOUNS, VAGUE, listed

_RELATIVE_TIME = listed("week month year day morning time section paragraph step")
_NOT_A_SUBJECT = listed("that what how whether why only even not and or but so also due still")
_CONNECTIVES = listed("therefore thus hence then instead now")
_COMPARED = listed("to than from as")
_PARTS_OF_A_PAGE = listed("axis figure diagram chart footnote appendix highlighted")
_STEPS_OF_AN_ARGUMENT = listed(
    "approach question alternative idea solution problem goal reason way case issue concern point result "
    "possibility advantage disadvantage downside benefit difference answer consequence meaning"
)
_NEEDS_A_NAME = listed("field table function hook method change feature")
_DESCRIBING = listed("of that which in for to")
_AGENT = re.compile(r"\w{4,}(?:er|or)|\w+end|client|index|repository|council|committee|board|vote|election")


def points_elsewhere(words: Words) -> bool:
    for at, word in enumerate(words):
        after = words[at + 1] if at + 1 < len(words) else ""
        if word in POINTERS or (word == "such" and after != "as"):
            return True
        if (
            word in ("above", "below", "earlier")
            and after not in ("the", "a", *POSSESSIVES)
            and not is_number(after or "-")
        ):
            return True
        if word in ("next", "last", "that") and after in _RELATIVE_TIME:
            return True
        if word in ("step", "steps", "table", "figure", "section", "item", "option") and (
            after[:1].isdigit() or is_number(after or "-")
        ):
            return True
        if word == "there" and at and words[at - 1] in PREPOSITIONS - {"as", "than", "since"}:
            return True
        if (
            word == "that"
            and at
            and words[at - 1].endswith("ing")
            and is_noun(after)
            and not is_plural(after)
        ):
            return True
        if (
            word in ("similar", "different")
            and words[at - 1 : at] == ("a",)
            and _COMPARED.isdisjoint(words[at:])
        ):
            return True
        pair = words[at : at + 2]
        if (word == "otherwise" and not after) or pair in (
            ("as", "follows"),
            ("the", "example"),
            ("if", "that"),
            ("both", "cases"),
            ("either", "case"),
        ):
            return True
        if word in ("section", "sections") and any(map(is_proper, words[max(0, at - 1) : at])):
            return True
        if word == "that" and (not after or (at and words[at - 1] in PREPOSITIONS - {"as", "than"})):
            return True
    return False


def is_clear(words: Words, *, has_antecedent: bool = False) -> bool:
    """Fit to stand in a question. After a subject, a pronoun can mean that subject."""
    unclear = PRONOUNS - POSSESSIVES - {"it", "they"} if has_antecedent else PRONOUNS
    compares = any(
        word in VAGUE and words[at - 1 : at] == ("the",) and not (word == "most" and len(words) - at > 2)
        for at, word in enumerate(words)
    )
    return (
        not points_elsewhere(words) and unclear.isdisjoint(words) and not compares and not is_unnamed(words)
    )


def is_unnamed(words: Words) -> bool:
    """ "The field" or "the renaming", with nothing to say which."""
    for at, word in enumerate(words[1:], 1):
        after = words[at + 1] if at + 1 < len(words) else ","
        is_action = word.endswith("ing") and "gerund" in verb_forms(word) and not is_noun(word)
        ends = (after in FUNCTION_WORDS or after == "as-is") and after not in _DESCRIBING
        if words[at - 1] == "the" and (is_action or word in _NEEDS_A_NAME) and ends:
            return True
    return False


def is_distinctive(word: str) -> bool:
    """A name, a piece of code, or a term that no dictionary has."""
    word = without_possessive(word)
    if not word or word in FUNCTION_WORDS:
        return False
    return is_proper(word) or is_literal(word) or not (is_common(word) or is_number(word) or "-" in word)


def is_identifiable(subject: Words) -> bool:
    """False for "the field" and "that tool", which only the text around them can identify."""
    first, named = subject[0], any(is_proper(word) or is_literal(word) for word in subject)
    if not is_clear(subject) or first in _NOT_A_SUBJECT or subject[-1].endswith(("self", "selves")):
        return False
    quantified = (
        first in ("many", "most", "some", "several") and is_plural(subject[-1]) and "of" not in subject
    )
    if not VAGUE.isdisjoint(subject[quantified:2]):
        return False
    if (
        verb_forms(first).keys() - {"gerund"}
        and subject[1:2]
        and (subject[1] in DETERMINERS | {"that"} or is_literal(subject[1]))
    ):
        return False  # an order
    if "both" in subject[1:] or subject[0] in _CONNECTIVES or not _PARTS_OF_A_PAGE.isdisjoint(subject):
        return False
    in_an_argument = subject[-1].removesuffix("s") in _STEPS_OF_AN_ARGUMENT and PREPOSITIONS.isdisjoint(
        subject
    )
    if "than" in subject[:2] or (in_an_argument and not named):
        return False
    if named:
        return True
    if first in ("the", "all", "each", "any", "every", "a", "an"):
        if len(subject) == 2:
            return first != "the" or is_person_noun(subject[1]) or bool(_AGENT.fullmatch(subject[1]))
        return len(content_words(subject)) >= 2 and subject[1] not in ("new", "current", "first", "only")
    return len(subject) > 1 or is_plural(first) or is_distinctive(first)
