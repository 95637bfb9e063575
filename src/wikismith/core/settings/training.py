"""[training]: how a model is tuned on the dataset."""

from .section import Section


class TrainingSettings(Section, frozen=True):
    pass
