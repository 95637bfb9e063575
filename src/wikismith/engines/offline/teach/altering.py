"""Wrong answers, for preference pairs."""

import re

from .tokens import is_date, is_number
from .wordings import pick

_DIGITS = re.compile(r"\d+(?!.*\d)")
_OPPOSITES = {
    " must not ": " must ",
    " should not ": " should ",
    " must ": " must not ",
    " should ": " should not ",
}


def altered(answer: str, short_answer: str) -> str:
    """The answer with its number changed or its rule turned round. Empty if it has neither."""
    first = short_answer.partition(" ")[0]
    digits = _DIGITS.search(short_answer)
    if digits and (is_date(short_answer) or is_number(first)) and answer.count(short_answer) == 1:
        number = str(int(digits[0][-9:]) + int(pick("234579", answer))).zfill(len(digits[0]))
        wrong = short_answer[: digits.start()] + number + short_answer[digits.end() :]
        return answer.replace(short_answer, wrong)
    if short_answer not in ("Yes", "No"):
        for rule, opposite in _OPPOSITES.items():
            if rule in answer:
                return answer.replace(rule, opposite, 1)
    return ""
