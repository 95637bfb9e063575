"""Whether two values of one predicate can be the same thing."""

import re
from functools import cache
from importlib.resources import files

_ROUGH = re.compile(
    r"(?:about|around|roughly|approximately|nearly|almost|over|under|some|(?:more|fewer) than) "
)
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3})")


def plain(value: str) -> str:
    return _THOUSANDS.sub("", value.casefold().strip(" .`")).removeprefix("the ")


@cache
def _regions() -> frozenset[str]:
    lines = files(__package__).joinpath("regions.txt").read_text(encoding="utf-8").splitlines()
    return frozenset(name.strip() for line in lines if line[:1] != "#" for name in line.lower().split(","))


def is_region(place: str) -> bool:
    """A country, a state or the like, in which any town might lie."""
    return plain(place) in _regions()


def is_rough(value: str) -> bool:
    return bool(_ROUGH.match(value.lower()))


def same_value(first: str, second: str, kind: str) -> bool:
    """True also where one is only a vaguer form of the other. `kind` is the predicate's `object`."""
    short, long = sorted((plain(first), plain(second)), key=len)
    if short == long:
        return True
    if kind == "date":
        return long.startswith(f"{short}-")
    if kind == "place":
        return short in map(str.strip, long.split(",")) or is_region(short) != is_region(long)
    if kind == "text":
        return is_rough(short) or is_rough(long)
    words = long.split()
    return short in words[:1] + words[-1:]
