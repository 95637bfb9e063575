"""[identity]: which names become entities, and which merge."""

from typing import Annotated

from .section import Section, about


class IdentitySettings(Section, frozen=True):
    max_judged: Annotated[
        int, about("Doubtful pairs of names that a model engine is asked about; 0 is none.", ge=0)
    ] = 50
