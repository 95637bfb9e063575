"""The rows of every config, made from one source's lessons."""

from collections import defaultdict
from typing import Any

import msgspec
import polars as pl
import xxhash

from ...core.schemas import columns
from .lessons import join_models

BYTES_IN_A_TOKEN = 3  # cautious: English has about four
_TOKENS_AROUND_A_MESSAGE = 8
_MESSAGES = pl.List(pl.Struct(columns(role=str, content=str)))
_LINEAGE: dict[str, Any] = {"task": str, "claim_ids": list[str], "sources": list[str], "model": str}
SCHEMAS = {
    "default": columns(id=str, messages=_MESSAGES, **_LINEAGE, short_answer=str),
    "text": columns(id=str, text=str, **_LINEAGE),
    "preference": columns(id=str, prompt=_MESSAGES, chosen=_MESSAGES, rejected=_MESSAGES, **_LINEAGE),
    "dropped": columns(id=str, question=str, answer=str, reason=str, **_LINEAGE),
}
TRAIN, CLOSED_BOOK, OPEN_BOOK = "train", "test_closed_book", "test_open_book"
_encode = msgspec.json.Encoder().encode


class Taught(msgspec.Struct):
    """A row of the lessons' table, after hygiene."""

    mark: int
    source_id: str
    from_graph: bool
    task: str
    questions: list[str] | None
    test_question: str | None
    answer: str | None
    short_answer: str | None
    subject: str | None
    statement: str | None
    wrong_answer: str | None
    follow_up: str | None
    claim_ids: list[str]
    sources: list[str]
    model: str
    held_out: bool
    reason: str | None
    prints: list[int]
    shared: list[int] | None
    leaks: bool


def turn(role: str, content: str | None) -> dict[str, str]:
    return {"role": role, "content": content or ""}


class Rows:
    """Collects rows by config and split. One that is too long is dropped, with that reason."""

    def __init__(self, max_tokens: int) -> None:
        self.by_split: dict[tuple[str, str], dict[str, dict[str, Any]]] = defaultdict(dict)
        self._max_tokens = max_tokens

    def add_chat(
        self,
        split: str,
        task: str,
        turns: list[str | None],
        lessons: list[Taught],
        short_answer: str | None = "",
    ) -> None:
        messages = [turn("assistant" if at % 2 else "user", text) for at, text in enumerate(turns)]
        if self._fits(task, turns, lessons):
            self._add("default", split, task, lessons, messages=messages, short_answer=short_answer)

    def add_text(self, lesson: Taught) -> None:
        if self._fits("text", [None, lesson.answer], [lesson]):
            self._add("text", TRAIN, "text", [lesson], text=lesson.answer)

    def add_pair(self, task: str, question: str, lesson: Taught, wrong: str, others: list[Taught]) -> None:
        if self._fits(task, [question, max(lesson.answer or "", wrong, key=len)], [lesson]):
            prompt, chosen = [turn("user", question)], [turn("assistant", lesson.answer)]
            rejected = [turn("assistant", wrong)]
            self._add(
                "preference", TRAIN, task, [lesson, *others], prompt=prompt, chosen=chosen, rejected=rejected
            )

    def drop(
        self, task: str, question: str | None, answer: str | None, lessons: list[Taught], reason: str
    ) -> None:
        self._add("dropped", "", task, lessons, question=question, answer=answer, reason=reason)

    def _fits(self, task: str, texts: list[str | None], lessons: list[Taught]) -> bool:
        size = sum(
            len((text or "").encode()) // BYTES_IN_A_TOKEN + _TOKENS_AROUND_A_MESSAGE for text in texts
        )
        if size > self._max_tokens:
            self.drop(task, texts[0], texts[-1], lessons, "longer than the token limit")
        return size <= self._max_tokens

    def _add(self, config: str, split: str, task: str, lessons: list[Taught], **content: Any) -> None:
        first, *others = lessons
        claim_ids, sources, model = first.claim_ids, first.sources, first.model
        if others:
            claim_ids = sorted({each for lesson in lessons for each in lesson.claim_ids})
            sources = sorted({each for lesson in lessons for each in lesson.sources})
            model = join_models(lesson.model for lesson in lessons)
        row_id = "r-" + xxhash.xxh3_64_hexdigest(
            _encode([content, claim_ids] if config == "dropped" else content)
        )
        row = {"id": row_id, "task": task, "claim_ids": claim_ids, "sources": sources, "model": model}
        self.by_split[config, split][row_id] = row | content
