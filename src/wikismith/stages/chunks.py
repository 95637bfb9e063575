"""chunks: each revision's passages, and the runs of them that fit one request."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

import polars as pl
import xxhash

from ..core.documents import decode_document
from ..core.ids import digest
from ..core.schemas import PASSAGES, REVISION_CHUNKS, REVISION_PASSAGES, columns, encode_lines, frame_of_lines
from ..store.cache import KEY
from ..store.tables import View
from ..text.passages import Passage, find_passages
from .context import Context, Outputs
from .declaration import Stage

LONGEST_CHUNK = 8000  # characters
_SHORTEST_CHUNK = 1000
_DOCUMENTS_AT_ONCE = 1000
_BETWEEN_PASSAGES, _INSIDE_A_LIST = 100, 101  # a heading ranks by its depth
_SPANS = columns(
    name=str, is_chunk=bool, **{name: kind for name, kind in PASSAGES.items() if not name.endswith("_id")}
)


def run(view: View, context: Context) -> Outputs:
    revisions = view.read("revisions", "revision_id", "source_id", "document_hash").drop_nulls()

    def compute(hashes: list[str]) -> Iterator[pl.DataFrame]:
        wanted = view.scan("revisions").filter(pl.col("document_hash").is_in(hashes))
        documents = wanted.select("document_hash", "document", "path").unique("document_hash", keep="first")
        for some in documents.collect().iter_slices(_DOCUMENTS_AT_ONCE):
            lines = context.map("chunk", _spans_of, some.drop("path").rows(), some["path"].to_list())
            yield frame_of_lines(b"".join(filter(None, lines)), columns(**{KEY: str}, **_SPANS))

    spans = context.cache("chunks", _SPANS).rows(revisions["document_hash"], compute)
    placed = revisions.join(spans, left_on="document_hash", right_on=KEY, maintain_order="left_right")
    name = pl.format("{}-{}", pl.col("source_id").str.slice(2), "name")
    named = placed.lazy().with_columns(chunk_id="k-" + name, passage_id="p-" + name)
    return {
        "revision_chunks": named.filter("is_chunk").select(REVISION_CHUNKS.names()),
        "revision_passages": named.remove("is_chunk").select(REVISION_PASSAGES.names()),
    }


def _spans_of(job: tuple[str, str]) -> bytes:
    key, document_json = job
    document = decode_document(document_json)
    text, passages = document.text, find_passages(document)
    repeats: Counter[tuple[bool, str]] = Counter()

    def row(is_chunk: bool, start: int, end: int) -> dict[str, Any]:
        span = text[start:end]
        repeats[is_chunk, span] += 1
        name = digest(span, repeats[is_chunk, span], length=10)
        return {
            KEY: key,
            "name": name,
            "is_chunk": is_chunk,
            "char_start": start,
            "char_end": end,
            "text": span,
        }

    rows = [row(True, start, end) for start, end in cut(passages)]
    for passage in passages:
        links = (link for _, block in passage.blocks for link in block.links)
        details = {
            "body_start": passage.blocks[0][0],
            "first_number": passage.first_number,
            "headings": passage.headings,
            "form": passage.form,
            "lead_in": passage.lead_in or None,
            "text": passage.text,
            "links": [{"label": link.label, "target": link.target} for link in links],
        }
        rows.append(row(False, passage.start, passage.end) | details)
    return encode_lines(rows)


def cut(passages: Sequence[Passage]) -> list[tuple[int, int]]:
    """Splits each stretch at its best boundary until all fit.

    Which boundary is best depends on the headings and on a hash of the words that follow it, so one
    edit moves about one cut. Greedy packing would move every cut after the edit.
    """
    ranks = [_rank(passage) for passage in passages]
    chunks = []
    stretches = [(0, len(passages))] if passages else []
    while stretches:
        first, stop = stretches.pop()
        start, end = passages[first].start, passages[stop - 1].end
        if end - start <= LONGEST_CHUNK or stop - first == 1:
            chunks += [(start, end)] if end > start else []
            continue
        # The margin grows with the stretch, so that even identical passages take n log n steps.
        margin = max(_SHORTEST_CHUNK, (end - start) // 200)
        inner = range(first + 1, stop)
        roomy = [at for at in inner if start + margin <= passages[at].start <= end - margin]
        middle = (first + stop) // 2
        best = min(roomy or inner, key=lambda at: (ranks[at], abs(at - middle)))
        stretches += [(best, stop), (first, best)]
    return chunks


def _rank(passage: Passage) -> tuple[int, int]:
    """Of the boundary before the passage. The lowest is cut first."""
    offset, block = passage.blocks[0]
    opens_a_section = passage.start < offset
    rank = (
        len(passage.headings) if opens_a_section else _INSIDE_A_LIST if passage.lead_in else _BETWEEN_PASSAGES
    )
    opening = passage.headings[-1] if opens_a_section and passage.headings else block.text[:40]
    return rank, xxhash.xxh32_intdigest(opening.encode(errors="replace"))


STAGE = Stage(
    name="chunks",
    description="Each source's passages, and the runs of them that fit one request.",
    run=run,
    reads=("revisions",),
    intermediate=("revision_chunks", "revision_passages"),
    per_audience=False,
)
