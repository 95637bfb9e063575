"""Every number in a statement must be in its evidence, or be a bound that the evidence meets."""

import math
import re

from .numerals import Number, implied_in, numbers_in

_BOUND = re.compile(
    r"\b(?:(?P<negated>not? )?"
    r"(?:(?P<above>(?:more|greater|higher|larger|longer|older|later) than|over|above|exceed\w*|after)"
    r"|(?P<below>(?:less|fewer|lower|smaller|shorter|younger|earlier) than|under|below|before|prior to))"
    r"|(?P<least>at least)|(?P<most>at most)"
    r"|(?P<near>about|around|roughly|approximately|nearly|almost|some)) (?:us ?)?\W{0,2}$"
)
_NEAR = 0.1


def unsupported_number(statement: str, evidence: str, surroundings: str) -> str | None:
    stated = list(numbers_in(statement))
    if not stated:
        return None
    given = list(numbers_in(evidence))
    known = implied_in(evidence).union(*(number.spellings for number in given))
    for number in stated:
        if side := _side(number):
            supported = _bound_holds(number, side, given, known) or _is_part_of_a_name(number, surroundings)
        elif number.spellings & known:
            supported = True
        elif number.in_words:
            # A writer may count the items of a list, so only another count of the same thing is wrong.
            supported = number.value == 1 or not (
                number.unit and number.unit in [each.unit for each in given]
            )
        else:
            supported = _is_part_of_a_name(number, surroundings)
        if not supported:
            if side:
                return f"the number {number.text} is a bound or estimate that the cited text does not meet"
            return f"the number {number.text} is not in the cited text"
    return None


def _side(number: Number) -> str | None:
    """Where the true value is said to lie: "above", "below" or "near"."""
    bound = _BOUND.search(number.before)
    if not bound or bound["near"]:
        return "near" if bound else None
    return "above" if bool(bound["above"] or bound["least"]) != bool(bound["negated"]) else "below"


def _bound_holds(stated: Number, side: str, given: list[Number], known: set[str]) -> bool:
    if same := [each for each in given if each.spellings & stated.spellings]:
        return any({side, _side(each)} != {"above", "below"} for each in same)
    if stated.value is None or stated.spellings & known:
        return True
    alike = [each for each in given if each.is_year == stated.is_year]
    alike = [each for each in alike if (each.unit == "%") == (stated.unit == "%")] or alike
    alike = [each for each in alike if stated.unit and each.unit == stated.unit] or alike
    values = [each.value for each in alike if each.value is not None]
    if not values:
        return stated.in_words  # again, it may be counting a list
    if side == "near":
        return any(math.isclose(stated.value, value, rel_tol=_NEAR) for value in values)
    return max(values) > stated.value if side == "above" else min(values) < stated.value


def _is_part_of_a_name(number: Number, surroundings: str) -> bool:
    """As in "PostgreSQL 16" or "the 2024 season", which a claim may take from an earlier sentence."""
    label = re.search(r"([a-z]{3,})[ -]?$", number.before)
    return any(
        number.is_year or (label and other.before.rstrip(" -:").endswith(label[1]))
        for other in numbers_in(surroundings)
        if other.spellings & number.spellings
    )
