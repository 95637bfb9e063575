"""Documents as extraction and the gate need them: with their chunks and their pictures."""

from collections.abc import Callable
from functools import partial

import polars as pl

from ...core.documents import Block, decode_document
from ...store.tables import View
from ..seam import Picture
from .extract import ExtractJob

LoadImage = Callable[[str, Block], tuple[str, bytes] | None]  # given a source's path and its block


def plain_jobs(view: View, hashes: list[str]) -> dict[str, ExtractJob]:
    """By document hash. The offline rules need no chunks."""
    documents = _documents(view, hashes).select("document_hash", "document").collect()
    return {key: ExtractJob(text) for key, text in documents.iter_rows()}


def model_jobs(view: View, hashes: list[str], load_image: LoadImage | None) -> dict[str, ExtractJob]:
    """By document hash. Without `load_image`, pictures are left out."""
    documents = _documents(view, hashes).select("revision_id", "document_hash", "document", "path").collect()
    spans = (
        view.scan("revision_chunks")
        .filter(pl.col("revision_id").is_in(documents["revision_id"].implode()))
        .group_by("revision_id")
        .agg("char_start", "char_end")
        .collect()
    )
    chunks = {key: list(zip(starts, ends, strict=True)) for key, starts, ends in spans.iter_rows()}
    jobs = {}
    for revision_id, key, text, path in documents.iter_rows():
        pictures = [
            (offset, offset + len(block.text), Picture(block.image_hash, partial(load_image, path, block)))
            for offset, block in decode_document(text).placed_blocks()
            if load_image and block.image_hash
        ]
        jobs[key] = ExtractJob(text, chunks.get(revision_id, []), pictures)
    return jobs


def _documents(view: View, hashes: list[str]) -> pl.LazyFrame:
    wanted = view.scan("revisions").filter(pl.col("document_hash").is_in(hashes))
    return wanted.sort("document_hash", "age", "path").unique(
        "document_hash", keep="first", maintain_order=True
    )
