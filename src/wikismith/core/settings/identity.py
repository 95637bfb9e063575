"""[identity]: which names become entities, and which merge."""

from .section import Section


class IdentitySettings(Section, frozen=True):
    pass
