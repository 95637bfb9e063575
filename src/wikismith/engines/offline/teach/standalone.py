"""Whether words mean the same to someone who has not read the document."""

from .lexicon import is_common, is_plural, verb_forms
from .tokens import Words, content_words, head_end, is_literal, is_number, is_proper, without_possessive
from .words import FUNCTION_WORDS, POINTERS, POSSESSIVES, PREPOSITIONS, PRONOUNS, VAGUE


def points_elsewhere(words: Words) -> bool:
    for at, word in enumerate(words):
        after = words[at + 1] if at + 1 < len(words) else ""
        if word in POINTERS or (word == "such" and after != "as"):
            return True
        if (
            word in ("above", "below", "earlier")
            and after not in ("the", "a")
            and not is_number(after or "-")
        ):
            return True
        if word == "that" and at and words[at - 1] in PREPOSITIONS - {"as", "than"}:
            return True
    return False


def is_clear(words: Words, *, has_antecedent: bool = False) -> bool:
    """Fit to stand in a question. After a subject, a pronoun can mean that subject."""
    unclear = PRONOUNS - POSSESSIVES if has_antecedent else PRONOUNS
    return not points_elsewhere(words) and unclear.isdisjoint(words) and VAGUE.isdisjoint(words)


def is_distinctive(word: str) -> bool:
    """A name, a piece of code, or a term that no dictionary has."""
    word = without_possessive(word)
    if not word or word in FUNCTION_WORDS:
        return False
    return is_proper(word) or is_literal(word) or not (is_common(word) or is_number(word) or "-" in word)


def is_identifiable(subject: Words) -> bool:
    """False for "the field" and "that tool", which only the text around them can identify."""
    if not is_clear(subject) or subject[0] in (
        "that",
        "what",
        "how",
        "whether",
        "why",
        "only",
        "even",
        "not",
    ):
        return False
    if any(is_proper(word) or is_literal(word) for word in subject):
        return True
    if subject[0] in ("the", "all", "each", "any", "every"):
        return len(content_words(subject)) >= 2 and subject[1] not in (
            "new",
            "current",
            "first",
            "only",
            "main",
        )
    if len(subject) == 1:
        return is_plural(subject[0]) or is_distinctive(subject[0])
    # A bare verb opens an order, not a subject.
    return (
        subject[0] in ("a", "an")
        or "base" not in verb_forms(subject[0])
        or (head_end(subject) > 1
        and subject[1] not in FUNCTION_WORDS)
    )
