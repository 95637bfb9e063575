"""chunks: exact spans of each revision's text."""

import polars as pl

from ...core.documents import decode_document
from ...core.ids import digest
from ...core.parallel import parallel_map
from ...core.schemas import columns
from ...core.schemas.sources import REVISION_CHUNKS
from ...store.cache import KEY
from ...store.tables import View
from ..context import Context, Tables
from .cutting import cut

_CHUNKS = columns(name=str, char_start=int, char_end=int, text=str)


def run(view: View, context: Context) -> Tables:
    revisions = view.read("revisions", "revision_id", "source_id", "document_hash").drop_nulls()

    def compute(hashes: list[str]) -> pl.DataFrame:
        wanted = view.scan("revisions").filter(pl.col("document_hash").is_in(hashes))
        documents = wanted.select("document_hash", "document").unique("document_hash").collect()
        workers = context.workspace.settings.run.workers
        cuts = parallel_map(_chunks_of, documents["document"].to_list(), workers=workers, activity="chunk")
        rows = [
            (key, *row)
            for key, chunks in zip(documents["document_hash"], cuts, strict=True)
            for row in chunks
        ]
        return pl.DataFrame(rows, schema={KEY: pl.String, **_CHUNKS}, orient="row")

    chunks = context.cache("chunks", _CHUNKS).rows(revisions["document_hash"], compute)
    placed = revisions.join(chunks, left_on="document_hash", right_on=KEY, maintain_order="left_right")
    chunk_id = pl.format("k-{}-{}", pl.col("source_id").str.slice(2), "name")
    return {"revision_chunks": placed.with_columns(chunk_id=chunk_id).select(REVISION_CHUNKS.names())}


def _chunks_of(document_json: str) -> list[tuple[str, int, int, str]]:
    document = decode_document(document_json)
    text = document.text
    repeats: dict[str, int] = {}
    chunks = []
    for start, end in cut(document):
        span = text[start:end]
        repeats[span] = repeats.get(span, 0) + 1
        chunks.append((digest(span, repeats[span], length=10), start, end, span))
    return chunks
