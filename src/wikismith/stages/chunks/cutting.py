"""Where a document is cut.

Each stretch is split at its best boundary until all fit. Which boundary is best depends on the
headings and on a hash of the words that follow it, so one edit moves about one cut; greedy packing
would move every cut after the edit.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

import xxhash

from ...core.documents import Document
from ...core.sentences import sentence_spans

LONGEST_CHUNK = 5000  # characters
_SHORTEST_CHUNK = 600
_BETWEEN_BLOCKS, _INSIDE_LIST, _BETWEEN_SENTENCES, _AFTER_HEADING = 10, 11, 12, 13  # headings rank 1 to 9
_WORDS_THAT_FIT = re.compile(rf"\S.{{0,{LONGEST_CHUNK - 1}}}(?!\S)|\S{{1,{LONGEST_CHUNK}}}", re.DOTALL)


class _Piece(NamedTuple):
    start: int
    end: int
    rank: tuple[int, int]  # of the boundary before it; the lowest is cut first


def cut(document: Document) -> list[tuple[int, int]]:
    pieces = list(_pieces(document))
    chunks = []
    stretches = [(0, len(pieces))] if pieces else []
    while stretches:
        first, stop = stretches.pop()
        start, end = pieces[first].start, pieces[stop - 1].end
        if end - start <= LONGEST_CHUNK:
            chunks.append((start, end))
            continue
        # The margin grows with the stretch, so that even identical pieces take n log n steps.
        margin = max(_SHORTEST_CHUNK, (end - start) // 200)
        inner = range(first + 1, stop)
        roomy = [at for at in inner if start + margin <= pieces[at].start <= end - margin]
        middle = (first + stop) // 2
        best = min(roomy or inner, key=lambda at: (pieces[at].rank, abs(at - middle)))
        stretches += [(best, stop), (first, best)]
    return chunks


def _pieces(document: Document) -> Iterator[_Piece]:
    previous = ""
    for offset, block in document.placed_blocks():
        if previous == "heading":
            rank = _AFTER_HEADING
        elif block.kind == "heading":
            rank = min(max(block.level, 1), 9)
        else:
            rank = _INSIDE_LIST if block.kind in ("item", "step", "code", "field") else _BETWEEN_BLOCKS
        for start, end in _spans_that_fit(block.text):
            opening = block.text[start : min(end, start + 40)].encode(errors="replace")
            yield _Piece(offset + start, offset + end, (rank, xxhash.xxh32_intdigest(opening)))
            rank = _BETWEEN_SENTENCES
        previous = block.kind


def _spans_that_fit(text: str) -> Iterator[tuple[int, int]]:
    if len(text) <= LONGEST_CHUNK:
        if text:
            yield 0, len(text)
        return
    for start, end in sentence_spans(text):
        yield from (match.span() for match in _WORDS_THAT_FIT.finditer(text, start, end))
