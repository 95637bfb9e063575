"""The words that offline rows put around a source's own. They are data, in wording.toml."""

import re
import tomllib
from functools import cache, lru_cache
from importlib.resources import files

import msgspec


class QuestionWording(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    roles: dict[str, str] = {}
    ask: dict[str, list[str]] = {}
    say: dict[str, str] = {}

    def means(self, text: str, *roles: str) -> str:
        """The first of `roles` that the text has, or nothing."""
        for role in roles:
            if role in self.roles and _matches(self.roles[role], text):
                return role
        return ""

    def questions(self, kind: str, **slots: str) -> list[str]:
        return [template.format(**slots) for template in self.ask.get(kind, ())]

    def sentence(self, kind: str, **slots: str) -> str:
        return self.say.get(kind, "").format(**slots)


@lru_cache(20_000)  # a sentence is looked at for each answer that it is part of
def _matches(pattern: str, text: str) -> bool:
    return bool(_pattern(pattern).fullmatch(" ".join(text.split())))


@cache
def _pattern(source: str) -> re.Pattern[str]:
    return re.compile(source, re.IGNORECASE)


@cache
def _by_language() -> dict[str, QuestionWording]:
    text = files(__package__).joinpath("wording.toml").read_text(encoding="utf-8")
    return msgspec.convert(tomllib.loads(text), dict[str, QuestionWording])


def wording_for(language: str) -> QuestionWording:
    return _by_language().get(language) or _by_language()["any"]
