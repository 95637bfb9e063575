"""[memory]: agents' notes and their consolidation."""

from typing import Annotated

from .section import Section, about


class MemorySettings(Section, frozen=True):
    max_note_characters: Annotated[int, about("A longer note is refused.", ge=1)] = 8000
    notes_per_minute: Annotated[int, about("For each agent. Further notes are refused.", ge=1)] = 600
    session_days: Annotated[float, about("After this long, a note for one session expires.", ge=0)] = 7
    review_days: Annotated[float, about("After this long, a conflict that nobody decided expires.", ge=0)] = (
        90
    )
