"""[review]: what waits for the owner."""

from .section import Section


class ReviewSettings(Section, frozen=True):
    pass
