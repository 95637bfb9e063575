"""[reading]: limits on what is read from raw/."""

from .section import Section


class ReadingSettings(Section, frozen=True):
    pass
