"""[pages]: what gets a page."""

from typing import Annotated

from .section import Section, about


class PageSettings(Section, frozen=True):
    min_claims: Annotated[
        int,
        about(
            "Distinct claims that a name needs for a page. A phrase that nothing defines needs more.", ge=1
        ),
    ] = 3
