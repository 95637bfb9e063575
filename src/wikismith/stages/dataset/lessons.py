"""Lessons as a table, with their lineage and the prints by which copies are found."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import polars as pl
import xxhash

from ...core.lessons import Lesson
from ...core.schemas import columns, frame
from ...core.settings.dataset import DatasetSettings
from ...engines.offline.teach.words import ARTICLES, FUNCTION_WORDS
from ...store.cache import KEY
from .sensitive import sensitive_reasons

_HASHES = pl.List(pl.UInt64)
LESSONS = columns(
    mark=pl.UInt64,  # a hash of the content, by which every arbitrary choice is made
    source_id=str,  # decides its file, and which lessons it may share a row with
    from_graph=bool,
    place=int,
    task=str,
    questions=list[str],
    test_question=str,
    answer=str,
    short_answer=str,
    subject=str,
    statement=str,
    wrong_answer=str,
    follow_up=str,
    claim_ids=list[str],
    sources=list[str],
    model=str,
    held_out=bool,
    reason=str,  # why it is dropped
    prints=_HASHES,  # of each question's words, in order
    bags=_HASHES,  # of the same in any order
    test_bags=_HASHES,  # of the test question's, and of those with any one word missing
    gist=pl.UInt64,  # of the stems in question and answer
    answer_print=pl.UInt64,
)
CACHED_LESSONS = pl.Schema({KEY: pl.String(), **LESSONS})
REJECTED = "rejected by the gate: "
_TESTED_ONE_IN = 3
_FEWEST_TO_SPARE_ONE = 6
_NEAR_COPY = 0.7  # the share of their words that two questions have in common
_WORD = re.compile(r"\w+")


@dataclass(frozen=True)
class Support:
    """What one of a job's statements or facts rests on."""

    claim_ids: Sequence[str]
    sources: Sequence[str]
    model: str
    held_out: bool


@lru_cache(maxsize=100_000)
def _word_hash(word: str) -> int:
    return xxhash.xxh3_64_intdigest(word.encode())


def words_of(text: str) -> list[str]:
    return [word for word in _WORD.findall(text.casefold()) if word not in ARTICLES]


def _print(words: Iterable[str]) -> int:
    return xxhash.xxh3_64_intdigest(" ".join(words).encode())


def _bag(words: Iterable[str]) -> int:
    return sum(map(_word_hash, set(words))) % 2**64


def join_models(models: Iterable[str]) -> str:
    names = {name.strip() for each in models for name in each.split(",")} - {"", "offline"}
    return ", ".join(sorted(names)) or "offline"


def lesson_rows(
    key: str, source_id: str, lessons: Sequence[Lesson], supports: Sequence[Support], wordings: int
) -> list[dict[str, Any]]:
    worded = [{tuple(words_of(each)): each for each in reversed(lesson.questions)} for lesson in lessons]
    rows = []
    for place, lesson in enumerate(lessons):
        questions = sorted(worded[place].items(), key=lambda pair: lesson.questions.index(pair[1]))
        own = [supports[number] for number in lesson.rests_on]
        held = [support.held_out for support in own]
        mark = _print([*lesson.questions[:1], lesson.answer, lesson.task])
        tested = None
        if mark % _TESTED_ONE_IN == 0 and len(questions) >= _FEWEST_TO_SPARE_ONE and not any(held):
            related = [
                words
                for other, each in zip(lessons, worded, strict=True)
                if other.rests_on == lesson.rests_on
                for words in each
            ]
            tested = _unlike_the_rest(questions[1:], related, mark)
        trained = [pair for pair in questions if pair is not tested][:wordings]
        answer_words = words_of(lesson.short_answer)
        stems = [
            word[:5]
            for word in (trained[0][0] if trained else ())
            if word not in FUNCTION_WORDS or word in ("not", "no")
        ]
        rows.append(
            {
                KEY: key,
                "mark": mark,
                "source_id": source_id,
                "from_graph": False,
                "place": place,
                "task": lesson.task,
                "questions": [question for _, question in trained],
                "test_question": tested and tested[1],
                "answer": lesson.answer,
                "short_answer": lesson.short_answer,
                "subject": lesson.subject,
                "statement": lesson.statement,
                "wrong_answer": lesson.wrong_answer,
                "follow_up": lesson.follow_up,
                "claim_ids": sorted({each for support in own for each in support.claim_ids}),
                "sources": sorted({each for support in own for each in support.sources}),
                "model": join_models([*lesson.models, *(support.model for support in own)]),
                "held_out": any(held),
                "reason": (lesson.rejected and REJECTED * bool(lesson.answer) + lesson.rejected)
                or ("rests partly on a held-out fact" if any(held) != all(held) else None),
                "prints": [_print(words) for words, _ in trained],
                "bags": [_bag(words) for words, _ in trained],
                "test_bags": _near_bags(
                    tested[0] if tested else trained[0][0] if all(held) and trained else ()
                ),
                "gist": _print([*sorted(set(stems)), "", *answer_words]),
                "answer_print": _print(answer_words),
            }
        )
    # A row with no task tells the cache that a job with no lessons is finished.
    return rows or [{KEY: key}]


Worded = tuple[tuple[str, ...], str]


def _unlike_the_rest(candidates: list[Worded], related: list[tuple[str, ...]], mark: int) -> Worded | None:
    others = [(words, set(words)) for words in related]
    start = mark // _TESTED_ONE_IN % len(candidates)
    for candidate in candidates[start:] + candidates[:start]:
        own = set(candidate[0])
        if all(
            len(own & bag) < _NEAR_COPY * len(own | bag) for words, bag in others if words is not candidate[0]
        ):
            return candidate
    return None


def _near_bags(words: Sequence[str]) -> list[int]:
    bag = _bag(words)
    return [bag, *((bag - _word_hash(word)) % 2**64 for word in dict.fromkeys(words))] if words else []


def lesson_table(rows: list[dict[str, Any]], settings: DatasetSettings) -> pl.DataFrame:
    """With each reason for dropping a lesson that the lesson alone can give."""
    table = frame(rows, CACHED_LESSONS)
    texts = (
        "questions",
        "test_question",
        "answer",
        "short_answer",
        "subject",
        "statement",
        "wrong_answer",
        "follow_up",
    )
    everything = pl.concat_str(
        pl.col("questions").list.join("\n"),
        "test_question",
        "answer",
        "wrong_answer",
        separator="\n",
        ignore_nulls=True,
    )
    secret = (
        pl.lit(None, pl.String)
        if settings.keep_sensitive
        else sensitive_reasons(table.select(everything).to_series())
    )
    unwanted = pl.lit(settings.exclude_models, dtype=pl.List(pl.String))
    excluded = pl.col("model").str.contains_any(unwanted, ascii_case_insensitive=True)
    table = table.with_columns(
        hidden=pl.coalesce(secret, pl.when(excluded).then(pl.lit("touched by an excluded model")))
    )
    return table.with_columns(
        pl.when(pl.col("hidden").is_null()).then(pl.col(*texts)), reason=pl.coalesce("hidden", "reason")
    ).drop("hidden")
