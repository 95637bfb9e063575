"""[pages]: what gets a page, and how it is linted."""

from .section import Section


class PageSettings(Section, frozen=True):
    pass
