"""[dataset]: what the fine-tuning corpus holds."""

from .section import Section


class DatasetSettings(Section, frozen=True):
    pass
