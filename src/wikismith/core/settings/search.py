"""[search]: how questions are searched and answered."""

from .section import Section


class SearchSettings(Section, frozen=True):
    pass
