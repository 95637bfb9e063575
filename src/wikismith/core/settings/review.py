"""[review]: what waits for the owner."""

from typing import Annotated

from .section import Section, about


class ReviewSettings(Section, frozen=True):
    hold: Annotated[bool, about("Hold each new snapshot until `wikismith review` approves it.")] = False
    lint_requests: Annotated[
        int, about("The most requests that a model's lint makes in one build; 0 turns it off.", ge=0, le=100)
    ] = 4
