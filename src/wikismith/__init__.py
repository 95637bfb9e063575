"""Compile a folder of documents into a cited wiki, a knowledge graph and a fine-tuning dataset."""

from typing import TYPE_CHECKING, Any

from .core.errors import Refused, WikismithError
from .core.telemetry import switch_off_telemetry

if TYPE_CHECKING:
    from .api import Wiki

__all__ = ["Refused", "Wiki", "WikismithError"]

switch_off_telemetry()


def __getattr__(name: str) -> Any:
    if name == "Wiki":  # on demand, so that commands and worker processes start quickly
        from .api import Wiki

        return Wiki
    raise AttributeError(name)
