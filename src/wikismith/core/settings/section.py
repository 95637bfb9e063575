"""The base of every table in wikismith.toml."""

from typing import Any

import msgspec


class Section(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    pass


def about(description: str, **limits: Any) -> msgspec.Meta:
    """Annotates a key. docs/settings.md is generated from these descriptions."""
    return msgspec.Meta(description=description, **limits)
