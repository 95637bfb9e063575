"""claims: what each revision states, with the span that supports it."""

from collections.abc import Iterator
from functools import partial

import polars as pl

from ...core.claim_rows import FOUND, claim_rows, with_ids
from ...core.claims import Claim
from ...core.schemas import STALLED_REVISIONS, encode_lines, frame, frame_of_lines
from ...engines.seam import Done, Unfinished
from ...engines.tasks.extract import EXTRACT, ExtractJob, model_jobs, plain_jobs
from ...engines.upgrade import HELD, held_documents
from ...readers.images import load_image
from ...store.cache import KEY
from ...store.tables import View, sort_in_passes
from ..context import Context, Outputs, Shard
from ..declaration import Sharded, Stage

_DOCUMENTS_AT_ONCE = 500
_NOT_SAMPLED = Unfinished("pending", "not in the sample; build without --sample")


def extract_shard(view: View, context: Context, shard: Shard) -> Outputs:
    revisions = view.read("revisions", "revision_id", "source_id", "path", "date", "age", "document_hash")
    mine = [key for key in revisions["document_hash"].drop_nulls() if shard.holds(key)]
    revisions = revisions.with_row_index("place").filter(pl.col("document_hash").is_in(mine))
    stalled: dict[str, Unfinished] = {}

    def compute(hashes: list[str]) -> Iterator[pl.DataFrame]:
        # Money goes only to what a source says now. Earlier revisions get what the record holds.
        current = set(revisions.filter(age=0)["document_hash"])
        yield from _extract(view, context, [key for key in hashes if key not in current], False, stalled)
        wanted = sorted(key for key in hashes if key in current)
        if context.engines.uses_model("extract") and (
            held := held_documents(view, context.record, context.options, wanted)
        ):
            yield from _extract(view, context, sorted(held), False, stalled)
            stalled.update((key, HELD) for key in held if key in stalled)
            wanted = [key for key in wanted if key not in held]
        if context.options.sample and context.engines.uses_model("extract"):
            if "extract" not in context.options.refresh:
                yield from _extract(view, context, wanted, False, stalled)
                wanted = [key for key in wanted if stalled.pop(key, None)]
            taken = context.engines.take_sample(len(wanted))
            wanted, others = wanted[:taken], wanted[taken:]
            yield from _extract(view, context, others, False, stalled)
            stalled.update((key, _NOT_SAMPLED) for key in others if key in stalled)
        yield from _extract(view, context, wanted, True, stalled)

    version = f"{context.engines.fingerprint('extract')} {context.workspace.settings.models.images}"
    found = context.cache(f"claims/{shard}", FOUND, version).scan(revisions["document_hash"], compute)
    claims = found.drop_nulls("name").join(
        revisions.lazy(), left_on=KEY, right_on="document_hash", maintain_order="left"
    )
    waiting = revisions.filter(pl.col("document_hash").is_in(list(stalled)))
    left = []
    for revision_id, path, age, key in waiting.select("revision_id", "path", "age", "document_hash").rows():
        left.append(
            {"revision_id": revision_id, "status": stalled[key].status, "reason": stalled[key].reason}
        )
        if age == 0:
            context.leave_unfinished("extract", path, stalled[key])
    return {"revision_claims": with_ids(claims, "place"), "stalled": frame(left, STALLED_REVISIONS)}


def collect(context: Context, shards: Outputs) -> Outputs:
    return {
        "revision_claims": sort_in_passes(shards["revision_claims"].lazy(), "place").drop("place"),
        "stalled": shards["stalled"].sort("revision_id"),
    }


def _extract(
    view: View, context: Context, hashes: list[str], buy: bool, stalled: dict[str, Unfinished]
) -> Iterator[pl.DataFrame]:
    load = partial(load_image, context.workspace) if context.workspace.settings.models.images else None
    for at in range(0, len(hashes), _DOCUMENTS_AT_ONCE):
        part = hashes[at : at + _DOCUMENTS_AT_ONCE]
        jobs = (
            model_jobs(view, part, load) if context.engines.uses_model("extract") else plain_jobs(view, part)
        )
        outcomes = context.engines.run_then(EXTRACT, list(jobs.values()), _as_lines, buy=buy)
        stalled |= {
            key: left for key, left in zip(jobs, outcomes, strict=True) if isinstance(left, Unfinished)
        }
        done = {key: each.result for key, each in zip(jobs, outcomes, strict=True) if isinstance(each, Done)}
        keys = pl.Series(
            [key for key, lines in done.items() for _ in range(lines.count(b"\n"))], dtype=pl.String
        )
        yield frame_of_lines(b"".join(done.values()), FOUND).insert_column(0, keys.alias(KEY))


def _as_lines(job: ExtractJob, claims: list[Claim]) -> bytes:
    """JSON lines pass between processes many times faster than objects do."""
    # A row with no name tells the cache that a document with no claims is finished.
    return encode_lines(claim_rows(job.document, claims) or [{"name": None}])


STAGE = Stage(
    name="claims",
    description="Statements, each with the span of text that supports it.",
    run=Sharded(extract_shard, collect),
    reads=("revisions", "revision_chunks"),
    intermediate=("revision_claims", "stalled"),
    settings=("models.images", "reading"),
    inputs=("pictures",),
    tasks=("extract",),
    per_audience=False,
)
