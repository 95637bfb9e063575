"""Turns a source's questions and answers into the rows of every config.

A row draws only on its own source, and chooses by content, so that a change to another leaves it alone.
"""

from collections.abc import Iterator
from dataclasses import replace

import msgspec
import polars as pl
import xxhash

from ...core.schemas import OUT_OF_FORCE, columns
from ...core.settings.sections import DatasetSettings
from ...store.cache import KEY
from ...text.words import content_words, words
from .details import change_pairs, detail_pairs
from .material import DatasetSource
from .pairs import QAPair
from .sections import SourceOutline, claims_of, read, text_of
from .sensitive import sensitive_reason
from .structure import heading_of, section_pairs, text_pairs

TRAIN, CLOSED_BOOK, OPEN_BOOK = "train", "test_closed_book", "test_open_book"
WITHHELD = "withheld"  # in place of a config: these claims are in no training row
BYTES_IN_A_TOKEN = 3  # cautious: English has about four
_TOKENS_AROUND_A_MESSAGE = 8
_MOST_OFFLINE_WORDINGS = 2  # more would only repeat a long answer
_TESTED_ONE_IN = 4
_WITH_PASSAGES_ONE_IN = 6
_UNANSWERABLE_ONE_IN = 8
_NEAR_MISSES = 2
_NEIGHBOURS = 8  # how far to look for them
_SHORTEST_PASSAGE, _LONGEST_PASSAGE = 80, 800
_MOST_LINES = 60  # or a long table would be read again for each of its cells
_NAMING_NOTHING = ("opening", "context", "decision", "proposal", "consequences", "eligibility", "glossary")
_encode = msgspec.json.Encoder().encode


class Row(msgspec.Struct):
    """One shape for all configs, until the files are written."""

    id: str
    config: str
    split: str
    task: str
    question: str | None
    answer: str | None
    wrong_answer: str | None
    short_answer: str | None
    claim_ids: list[str]
    sources: list[str]
    model: str
    checked_by: str | None
    flags: list[str]
    source_id: str  # decides its file
    subject: str
    mark: int  # equal for the rows that came from one `QAPair`
    asks: int  # a hash of the question's words, in any order
    reason: str | None  # why it is dropped
    order: int  # among the rows that were made with it
    # With these, rows are compared without reading their texts.
    question_hash: int
    answer_hash: int
    answer_bytes: int


ROWS = columns(
    **dict.fromkeys(Row.__struct_fields__, str)
    | dict.fromkeys(("claim_ids", "sources", "flags"), list[str])
    | dict.fromkeys(("mark", "asks", "order", "question_hash", "answer_hash", "answer_bytes"), pl.UInt64)
)
TEXTS = ("question", "answer", "wrong_answer", "short_answer")
ROW_KEY = (KEY, "order")


def source_rows(settings: DatasetSettings, job: tuple[DatasetSource, list[QAPair]]) -> list[Row]:
    """The rows from a source's structure, and from what a teacher wrote about it."""
    source, written = job
    reading, room = read(source, settings), settings.max_tokens * BYTES_IN_A_TOKEN
    pairs = list(change_pairs(reading))
    if source.standing not in OUT_OF_FORCE:
        own = list(section_pairs(reading, room))
        answered = {claim_id for pair in own if not pair.dropped for claim_id in pair.claim_ids}
        own = [_named_plainly(source, pair) for pair in (*own, *detail_pairs(reading, answered))]
        own += text_pairs(reading, room)
        taught = "\n".join(each.answer for each in written if not (each.dropped or each.for_test))
        own = [pair for pair in own if pair.task != "gap_fill" or pair.short_answer not in taught]
        pairs += [_warned(reading, pair) for pair in (*own, *written)]
    writer = RowWriter(settings, source.source_id, source.path)
    for pair in pairs:
        writer.add_pair(pair, spare_a_wording=not written)
        if pair.section is not None and pair.short_answer and not (pair.dropped or pair.for_test):
            _add_open_book(reading, pair, writer)
    for claim, reason in reading.withheld:
        writer.add(
            QAPair("text", [], claim.claim_id, [claim.claim_id], dropped=reason), WITHHELD, TRAIN, None
        )
    for section in reading.sections:
        if section.held_out:
            claim_ids = [claim.claim_id for claim in claims_of(section.lines)]
            pair = QAPair("text", [], text_of(section.lines), claim_ids, dropped="held out for a test")
            writer.add(pair, WITHHELD, TRAIN, None)
    return writer.rows


def _named_plainly(source: DatasetSource, pair: QAPair) -> QAPair:
    if source.told_by_file and source.title in pair.questions[0]:
        return replace(pair, dropped="another document has the same title")
    return pair


def _warned(reading: SourceOutline, pair: QAPair) -> QAPair:
    standing = reading.source.standing
    if standing not in ("draft", "amended"):
        return pair
    if not (warning := reading.wording.sentence(standing)):
        return replace(pair, dropped=f"its document is {standing}, and its language has no warning")
    return replace(
        pair,
        answer=f"{warning}\n\n{pair.answer}",
        wrong_answer=pair.wrong_answer and f"{warning}\n\n{pair.wrong_answer}",
        flags=pair.flags | {standing},
    )


class RowWriter:
    def __init__(self, settings: DatasetSettings, source_id: str, path: str) -> None:
        self.rows: list[Row] = []
        self._settings, self._source_id, self._path = settings, source_id, path

    def add_pair(self, pair: QAPair, *, spare_a_wording: bool = True) -> None:
        questions = list(dict.fromkeys(pair.questions))
        if pair.held_out and (pair.model == "offline" or not pair.dropped):
            return
        if not questions or pair.dropped:
            self.add(pair, "default" if questions else "text", TRAIN, next(iter(questions), None))
            return
        if pair.for_test:
            self.add(pair, "default", CLOSED_BOOK, questions[0])
            return
        most = self._settings.wordings
        if pair.model == "offline" and "from_graph" not in pair.flags:
            most = min(most, 1 if pair.task == "gap_fill" or "long" in pair.flags else _MOST_OFFLINE_WORDINGS)
            if len(questions) > _MOST_OFFLINE_WORDINGS:
                questions[1:] = _rotated(questions[1:], pair.mark >> 8)
        is_tested = spare_a_wording and pair.short_answer and pair.mark % _TESTED_ONE_IN == 0
        if is_tested and len(questions) > _MOST_OFFLINE_WORDINGS:
            self.add(pair, "default", CLOSED_BOOK, questions.pop())
        for question in questions[:most]:
            self.add(pair, "default", TRAIN, question)
        if pair.wrong_answer and pair.wrong_answer != pair.answer:
            task = "current_over_superseded" if pair.task == "time" else "supported_over_altered"
            self.add(replace(pair, task=task), "preference", TRAIN, questions[0])

    def add(
        self, pair: QAPair, config: str, split: str, question: str | None, mark: int | None = None
    ) -> None:
        wrong = pair.wrong_answer if config == "preference" else None
        texts = [question or "", max(pair.answer, wrong or "", key=len)]
        size = sum(len(text.encode()) // BYTES_IN_A_TOKEN + _TOKENS_AROUND_A_MESSAGE for text in texts)
        reason = pair.dropped or ("longer than the token limit" if size > self._settings.max_tokens else None)
        if not self._settings.keep_sensitive:
            # A source's own lines have been cleaned, but a title or a teacher may still bring something in.
            reason = sensitive_reason("\n".join([question or "", pair.answer, wrong or ""])) or reason
        is_hidden = (reason or "").startswith("holds ")
        row_id = "r-" + xxhash.xxh3_64_hexdigest(_encode([question, pair.answer, wrong]))
        self.rows.append(
            Row(
                row_id,
                config,
                split,
                pair.task,
                question=None if is_hidden else question,
                answer=None if is_hidden else pair.answer,
                wrong_answer=None if is_hidden else wrong,
                short_answer=None if is_hidden else pair.short_answer,
                claim_ids=sorted(set(pair.claim_ids)),
                sources=sorted({self._path, *pair.other_sources} - {""}),
                model=pair.model,
                checked_by=pair.checked_by or None,
                flags=sorted(pair.flags),
                source_id=self._source_id,
                subject="" if is_hidden else pair.subject,
                mark=pair.mark if mark is None else mark,
                asks=xxhash.xxh3_64_intdigest(" ".join(sorted(words(question or ""))).encode()),
                reason=reason,
                order=len(self.rows),
                question_hash=xxhash.xxh3_64_intdigest(_encode(question)),
                answer_hash=xxhash.xxh3_64_intdigest(answer := pair.answer.encode()),
                answer_bytes=len(answer),
            )
        )


def _rotated(items: list[str], by: int) -> list[str]:
    return items[by % len(items) :] + items[: by % len(items)]


def _add_open_book(reading: SourceOutline, pair: QAPair, writer: RowWriter) -> None:
    is_chosen = (pair.mark >> 16) % _WITH_PASSAGES_ONE_IN == 0
    is_refused = (pair.mark >> 24) % _UNANSWERABLE_ONE_IN == 0 and not (is_chosen or pair.held_out)
    instructions = reading.wording.questions("open_book")
    if not (instructions and (pair.held_out or is_chosen or is_refused)) or pair.task == "gap_fill":
        return
    assert pair.section is not None
    own = reading.sections[pair.section]
    if len(own.lines) > _MOST_LINES or not set(pair.claim_ids) <= {
        each.claim_id for each in claims_of(own.lines)
    }:
        return
    misses = _near_misses(reading, pair, pair.section, strictly=is_refused)
    at = (pair.mark >> 32) % (len(misses) + 1)
    if is_refused:
        task, places, answer = "unanswerable", misses, reading.wording.sentence("not_said")
    else:
        task, places, answer = (
            "open_book",
            [*misses[:at], pair.section, *misses[at:]],
            f"{pair.answer} [{at + 1}]",
        )
    if not (misses or pair.held_out) or (not is_refused and len(text_of(own.lines)) > _LONGEST_PASSAGE):
        return
    shown = [reading.sections[place] for place in places]
    passages = [
        f"[{n}] {heading_of(reading, each)}\n{text_of(each.lines)}" for n, each in enumerate(shown, 1)
    ]
    prompt = "\n\n".join([instructions[pair.mark % len(instructions)], *passages, pair.questions[0]])
    row = replace(
        pair,
        task=task,
        answer=answer,
        short_answer=answer if is_refused else pair.short_answer,
        claim_ids=[*pair.claim_ids, *(claim.claim_id for each in shown for claim in claims_of(each.lines))],
    )
    writer.add(row, "default", OPEN_BOOK if pair.held_out else TRAIN, prompt, pair.mark)


def _near_misses(reading: SourceOutline, pair: QAPair, place: int, *, strictly: bool) -> list[int]:
    """Short sections from nearby that share words with the right one, but do not give its answer.

    `strictly`, they do not even mention what its heading names, so that "it does not say" is true.
    """
    language, own = reading.source.language, reading.sections[place]
    answer = content_words(pair.short_answer, language)
    about = content_words(text_of(own.lines), language)
    named = content_words(" ".join(own.headings[-1:]), language) - content_words(
        reading.source.title, language
    )
    if strictly and (not named or reading.wording.means(own.headings[-1], *_NAMING_NOTHING)):
        return []
    scored = []
    for at, text in _neighbours(reading, place):
        found = content_words(text, language)
        gives_away = len(answer & found) > len(answer) // (4 if strictly else 2)
        if not gives_away and not (strictly and named & found):
            scored.append((-len(about & found), at))
    return sorted(at for _, at in sorted(scored)[:_NEAR_MISSES])


def _neighbours(reading: SourceOutline, place: int) -> Iterator[tuple[int, str]]:
    sections = reading.sections
    for at in range(max(0, place - _NEIGHBOURS), min(len(sections), place + _NEIGHBOURS + 1)):
        section = sections[at]
        text = text_of(section.lines) if len(section.lines) <= _MOST_LINES else ""
        is_other = section.headings[-1:] != sections[place].headings[-1:] and not section.held_out
        if is_other and _SHORTEST_PASSAGE <= len(text) <= _LONGEST_PASSAGE:
            yield at, f"{' '.join(section.headings[-1:])}\n{text}"
