"""[models]: which model serves which task, and what it may cost."""

from .section import Section


class ModelSettings(Section, frozen=True):
    pass
