"""[graph]: the predicate vocabulary."""

from .section import Section


class GraphSettings(Section, frozen=True):
    pass
