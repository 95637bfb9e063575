"""[memory]: agents' notes and their consolidation."""

from .section import Section


class MemorySettings(Section, frozen=True):
    pass
