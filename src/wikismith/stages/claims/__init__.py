"""claims: what each revision states, with the span that supports it."""

import polars as pl

from ...core.ids import digest
from ...core.schemas import frame
from ...core.schemas.claims import REVISION_CLAIMS, STALLED_REVISIONS
from ...engines.seam import Unfinished
from ...engines.tasks.extract import EXTRACT, ExtractJob
from ...store.cache import KEY
from ...store.tables import View
from ..context import Context, Shard, Tables
from .rows import FOUND, claim_rows

_DOCUMENTS_AT_ONCE = 500


def extract_shard(view: View, context: Context, shard: Shard) -> Tables:
    revisions = view.read("revisions", "revision_id", "source_id", "path", "date", "age", "document_hash")
    mine = [key for key in revisions["document_hash"].drop_nulls() if shard.holds(key)]
    revisions = revisions.filter(pl.col("document_hash").is_in(mine))
    stalled: dict[str, Unfinished] = {}

    def compute(hashes: list[str]) -> pl.DataFrame:
        # Money goes only to what a source says now. Earlier revisions get what the record holds.
        current = set(revisions.filter(age=0)["document_hash"])
        found = [frame([], pl.Schema({KEY: pl.String(), **FOUND}))]
        for buy in (True, False):
            wanted = [key for key in hashes if (key in current) == buy]
            for at in range(0, len(wanted), _DOCUMENTS_AT_ONCE):
                found.append(_extract(view, context, wanted[at : at + _DOCUMENTS_AT_ONCE], buy, stalled))
        return pl.concat(found)

    cache = context.cache(f"claims/{shard}", FOUND, context.engines.fingerprint())
    found = cache.rows(revisions["document_hash"], compute).filter(pl.col("name").is_not_null())
    claims = revisions.join(found, left_on="document_hash", right_on=KEY, maintain_order="left_right")
    left = [
        {"revision_id": revision_id, "status": stalled[key].status, "reason": stalled[key].reason}
        for revision_id, key in revisions.select("revision_id", "document_hash").iter_rows()
        if key in stalled
    ]
    for path, key in revisions.filter(age=0).select("path", "document_hash").iter_rows():
        if key in stalled:
            context.leave_unfinished("extract", path, stalled[key])
    return {"revision_claims": _with_ids(claims), "stalled": frame(left, STALLED_REVISIONS)}


def collect(context: Context, shards: Tables) -> Tables:
    return {
        "revision_claims": shards["revision_claims"].sort("revision_id", maintain_order=True),
        "stalled": shards["stalled"].sort("revision_id"),
    }


def _extract(
    view: View, context: Context, hashes: list[str], buy: bool, stalled: dict[str, Unfinished]
) -> pl.DataFrame:
    spans = view.scan("revision_chunks").group_by("revision_id").agg("char_start", "char_end")
    documents = (
        view.scan("revisions")
        .filter(pl.col("document_hash").is_in(hashes))
        .unique("document_hash", keep="first", maintain_order=True)
        .join(spans, on="revision_id", maintain_order="left")
        .select("document_hash", "document", "char_start", "char_end")
        .collect()
    )
    jobs = [
        ExtractJob(text, list(zip(starts, ends, strict=True))) for _, text, starts, ends in documents.rows()
    ]
    outcomes = context.engines.run(EXTRACT, jobs, buy=buy)
    rows = []
    for key, job, outcome in zip(documents["document_hash"], jobs, outcomes, strict=True):
        if isinstance(outcome, Unfinished):
            stalled[key] = outcome
        else:
            # A row with no name tells the cache that a document with no claims is finished.
            rows += claim_rows(key, job.document, outcome.result) or [{KEY: key}]
    return frame(rows, pl.Schema({KEY: pl.String(), **FOUND}))


def _with_ids(claims: pl.DataFrame) -> pl.DataFrame:
    """An id is the same in every revision of a source that makes the claim, wherever in the text."""
    paths = claims["path"].unique().to_list()
    salts = pl.col("path").replace_strict(
        paths, [int(digest(path, length=15), 16) for path in paths], default=0
    )
    mixed = claims.select(pl.col("name").xor(salts.cast(pl.Int64))).to_series()
    return claims.with_columns(
        claim_id=pl.Series([f"c-{value:015x}" for value in mixed], dtype=pl.String),
        date=pl.coalesce("block_date", "date"),
        status=pl.lit("current"),
        reason=pl.lit(None, pl.String),
    ).select(REVISION_CLAIMS.names())
