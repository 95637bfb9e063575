"""Dates and amounts as gaps."""

from .clauses import Clause
from .gap import Gap
from .lexicon import is_plural
from .tokens import Words, head_end, is_date, is_number, is_proper, text
from .words import APPROXIMATIONS, DIMENSIONS, FUNCTION_WORDS, STRANDABLE, TIME_UNITS, listed

_RECURRING = listed(
    "spring summer autumn fall winter year month week day night morning evening midnight noon dawn dusk "
    "Monday Tuesday Wednesday Thursday Friday Saturday Sunday"
)
_DIRECTIONS = listed("from off north south east west above below upstream downstream")


def is_time(words: Words) -> bool:
    """ "4 May 1871", "every October", "late spring", "the 1920s"."""
    if not words or len(words) > 4:
        return False
    last = words[-1]
    decade = last.endswith("0s") and last[:-1].isdigit()
    timely = is_date(last) or decade or last == "century" or last.removesuffix("s") in _RECURRING
    return (
        timely and (len(words) == 1 or words[0] in listed("every each the early late")) and "of" not in words
    )


def time_gap(before: Words, lead: Words, value: Words, after: Words) -> Gap | None:
    unit = "year" if value[-1].isdigit() else "month" if value[-1].isalpha() else "date"
    if lead and lead[0] in ("since", "until", "by"):
        return Gap((f"{lead[0]} when",), before, value, after, lead)
    if lead and lead[0] in ("from", "to") and not after:
        return Gap(("when",), before + lead, value)
    if lead and lead[0] not in ("in", "on", "at", "during"):
        return None
    if not is_date(value[-1]):
        return Gap(("when",), before, value, after, lead)
    on = "on" if unit == "date" else "in"
    exact = "in what month and year" if unit == "date" and lead == ("in",) else f"{on} what {unit}"
    asks = ("when", exact, "what year") if unit == "year" else ("when", exact)
    return Gap(asks, before, value, after, lead, noun=f"the {unit} {on} which")


def is_amount(words: Words) -> bool:
    digits = words[1:] if words[:1] and words[0] in APPROXIMATIONS else words
    return (bool(digits) and is_number(digits[0]) and not is_date(digits[0])) or (
        len(digits) > 1 and digits[0].isdigit() and is_plural(digits[1])
    )


def amount_gap(clause: Clause, before: Words, lead: Words, value: Words, after: Words) -> Gap | None:
    end = 1 + (value[0] in APPROXIMATIONS)
    while end < len(value) and is_number(value[end]):
        end += 1
    number, things = value[:end], value[end:]
    if not lead and len(things) == 2 and things[1] in DIMENSIONS:
        return Gap((f"how {things[1]}", f"how many {things[0]} {things[1]}"), before, value, after)
    onward = things[1:] + after
    if not lead and onward and onward[0].partition("-")[0] in _DIRECTIONS and any(map(is_proper, onward)):
        return Gap(("how far", f"how many {things[0]}"), before, (*number, things[0]), onward)
    money = number[-1][0] in "$£€" or (lead == ("for",) and clause.lemma in ("buy", "sell", "acquire"))
    if len(things) <= 1 and (money or (not lead and clause.lemma in ("cost", "weigh"))):
        return Gap(("how much", "what"), before + lead, value, after)
    if (
        len(things) == 1
        and things[0] in TIME_UNITS
        and (lead == ("for",) or clause.lemma in ("take", "last"))
    ):
        return Gap(("how long", text(lead, ("how many",), things)), before, value, after, lead)
    counted = things[: head_end(things)]
    counted = counted[: next((at for at, word in enumerate(counted) if word in FUNCTION_WORDS), len(counted))]
    more = things[len(counted) :]
    if (
        not counted
        or not is_plural(counted[-1])
        or clause.lemma == "be"
        or (lead and lead[0] not in STRANDABLE)
    ):
        return None
    if more[:1] == ("of",):
        rate = next(
            (at for at, word in enumerate(more) if at > 1 and word in ("a", "each", "every")), len(more)
        )
        counted, more = counted + more[:rate], more[rate:]
    if more and more[0] not in ("a", "each", "every"):
        more = ()
    asks = (f"how many {text(counted)}", f"what number of {text(counted)}")
    return Gap(asks, before + lead, number, more + after, noun=f"the number of {text(counted)} that")
