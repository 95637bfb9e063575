"""Phrases of time in a sentence: "on 13 April 2025", "since 2019", "from 1990 to 1995", "last year"."""

import calendar
import re
from typing import NamedTuple

_MONTH_NAMES = "January February March April May June July August September October November December"
_MONTHS = {
    spelling.lower(): number
    for number, name in enumerate(_MONTH_NAMES.split(), 1)
    for spelling in (name, name[:3], name[:4])
}
_MONTH = "(?:{})\\b\\.?".format("|".join(sorted((name.title() for name in _MONTHS), key=len, reverse=True)))
_YEAR = r"(?:1\d|20)\d\d"
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_WEEKDAY = r"(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day"
DATE = (
    rf"(?:{_WEEKDAY},? )?(?:{_YEAR}[-/](?:0\d|1[0-2])(?:[-/]\d\d)?"
    rf"|(?:the )?{_DAY}(?: of)?[ -]{_MONTH}(?:,?[ -]{_YEAR})?"
    rf"|{_MONTH} {_DAY}\b(?: ?, {_YEAR}| {_YEAR})?|{_MONTH}(?:,?| of) {_YEAR}"
    rf"|\d\d?[./]\d\d?[./]{_YEAR}|{_YEAR})"
    r"(?!\w|[.,]\d)"
)
_RELATIVE = (
    rf"(?:[Ee]arlier )?(?:[Ll]ast|[Tt]his|[Nn]ext) (?:year|month|week|weekend|night|morning|season"
    rf"|quarter|spring|summer|autumn|winter|{_WEEKDAY}|{_MONTH})|(?:[\w]+ )(?:years?|months?|decades?) ago"
)
_PART = r"(?:early|late|mid|Q[1-4]|the (?:spring|summer|autumn|fall|winter|start|end) of)[ -]"
_POINT = rf"(?:{_PART})?(?:today, )?{DATE}"
_LOOSE = rf"{_POINT}|{_RELATIVE}|{_MONTH}(?! [A-Z])|{_WEEKDAY}|today|the \d{{4}}s"
TIME = (
    rf"(?:[Ff]rom|[Bb]etween) (?:{_POINT}) ?(?:to|until|till|and|through|[–-]) ?(?:{_POINT})"
    rf"|(?:(?:[Bb]ack )?[Ii]n|[Oo]n|[Ss]ince|[Aa]s (?:of|at|from)|[Ee]ffective(?: from| on)?"
    rf"|[Ww]ith effect from|[Ff]rom"
    rf"|[Ss]tarting(?: in| on)?|[Uu]ntil|[Tt]ill|[Dd]uring|[Bb]efore|[Bb]y|[Aa]t) (?:{_LOOSE})(?!\w)"
    rf"|^{DATE}(?=: | [-–—] )"
    rf"|(?:{_RELATIVE})(?!\w|['’]s)|effective immediately|[Aa]t present|[Tt]hese days"
)
_DATE = re.compile(DATE)


class Time(NamedTuple):
    start: str | None = None
    end: str | None = None
    lasting: bool = False  # "since": it still holds when the document is written
    elsewhen: bool = False  # in the past, with no date that can be worked out
    future: bool = False
    bygone: bool = False  # "in 2005", written in a later year


def read_time(phrase: str, today: str) -> Time:
    """`today` is the document's date, or empty."""
    lowered = phrase.lower()
    if "next " in lowered:
        return Time(future=True)
    dates = [read_date(found, today) for found in _DATE.findall(phrase)] or [_relative(lowered, today)]
    if len(dates) == 2:
        return Time(dates[0], dates[1], elsewhen=None in dates)
    if lowered.startswith(("until", "till", "before")):
        return Time(end=dates[0], elsewhen=dates[0] is None)
    long_ago = bool(re.search(r"(?:years?|decades?) ago|\d{4}s|last (?:year|season)", lowered))
    lasting = lowered.startswith("since")
    bygone = lowered.startswith(("in ", "on ", "back ", "during ")) and (dates[0] or "~")[:4] < today[:4]
    return Time(dates[0], None, lasting, dates[0] is None and long_ago and not lasting, bygone=bygone)


def read_date(text: str, today: str = "") -> str | None:
    """A day and month without a year are taken to be the nearest ones to `today`, leaning to the past."""
    numbers = [int(number) for number in re.findall(r"\d+", text)]
    month = next((_MONTHS[word] for word in re.findall(r"[a-z]+", text.lower()) if word in _MONTHS), None)
    year = next((number for number in numbers if number > 99), None)
    small = [number for number in numbers if number <= 99]
    if month is None and len(small) == 2 and numbers[0] != year:
        if max(small) <= 12 and small[0] != small[1]:
            return str(year)  # 03/04/2025 is in March or in April
        small.sort()
    parts = small if month is None else [month, *small[:1]]
    if year is None:
        if month is None or len(today) < 7:
            return None
        year = int(today[:4]) - (month > int(today[5:7]) + 1)
    if parts and not 1 <= parts[0] <= 12:
        return None
    if len(parts) > 1 and not 1 <= parts[1] <= calendar.monthrange(year, parts[0])[1]:
        return None
    return "-".join([f"{year:04}", *(f"{part:02}" for part in parts[:2])])


def _relative(phrase: str, today: str) -> str | None:
    if today and phrase.endswith("last year"):
        return str(int(today[:4]) - 1)
    return read_date(phrase, today) if phrase.split()[-1].rstrip(".") in _MONTHS else None
