"""gated_claims: checks each claim against its quote, and settles which revision each source serves."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from typing import Any

import polars as pl

from ...core.schemas import (
    CHUNKS,
    CLAIMS,
    DOCUMENTS,
    LEARNED,
    PASSAGES,
    SOURCES,
    STALLED_REVISIONS,
    columns,
    frame,
)
from ...engines.excerpts import document_header, excerpts
from ...engines.seam import UNREADABLE, Done, Unfinished
from ...engines.tasks.extract import ExtractJob, model_jobs
from ...engines.tasks.supervise import Statement, SuperviseJob, supervise
from ...engines.upgrade import held_documents
from ...readers.images import load_image
from ...store.cache import KEY
from ...store.decisions import RETRACTED, anchored_rows, load_decisions
from ...store.record.history import mark_served_offline
from ...store.record.migrations import upgrade_waits
from ...store.tables import View
from ..context import Context, Outputs
from ..declaration import Stage
from .fallback import carried_claims, fallback_claims, with_own_words


def run(view: View, context: Context) -> Outputs:
    stalled = view.read("stalled")
    current = view.read("revisions", "revision_id", "path", "document_hash", "age").filter(age=0)
    # The claims decide, not the engine: this asset can be materialized alone, with another engine.
    if not stalled.height and (view.read("revision_claims", "model")["model"] == "offline").all():
        # Offline claims are their quotes, so there is nothing to check.
        if not (context.options.dry_run or context.engines.uses_model("extract")):
            mark_served_offline(context.record, current["document_hash"].drop_nulls())
        return serve(view, apply_decisions(view.scan("revision_claims"), context), stalled, [])

    claims, waiting = check_claims(view, context, view.read("revision_claims"))
    for revision_id, path in current.select("revision_id", "path").iter_rows():
        if revision_id in waiting:
            context.leave_unfinished("supervise", path, waiting[revision_id])
    rows = [{"revision_id": key, "status": why.status, "reason": why.reason} for key, why in waiting.items()]
    stalled = pl.concat([stalled, frame(rows, STALLED_REVISIONS)])
    claims = with_own_words(claims.filter(~pl.col("revision_id").is_in(list(waiting))))
    carried = carried_claims(view, context, stalled)
    others = stalled.join(carried, on="revision_id", how="anti", maintain_order="left")
    fallbacks = pl.concat([carried, fallback_claims(view, context, others)])
    if upgrade_waits(context.record):
        stalled = others  # their sources are served in full, and wait only for the owner
    decided = apply_decisions(pl.concat([claims, fallbacks]).lazy(), context)
    return serve(view, decided, stalled, fallbacks["revision_id"].unique().to_list())


STAGE = Stage(
    name="gated_claims",
    description="Claims checked against their quotes. A rejected claim stays, with the reason.",
    run=run,
    reads=("revisions", "revision_chunks", "revision_passages", "revision_claims", "stalled"),
    intermediate=("gated_claims",),
    writes=("sources", "documents", "chunks", "passages", "learned"),
    settings=("models.images", "reading"),
    inputs=("pictures", "decisions"),
    tasks=("extract", "supervise"),
    per_audience=False,
)


# The owner's word on single claims overrules the gate.


def apply_decisions(claims: pl.LazyFrame, context: Context) -> pl.LazyFrame:
    """The gated claims of all revisions, with `approve` and then `retract` applied."""
    decisions = load_decisions(context.workspace, "approve", "retract")
    if not decisions:
        return claims
    worded = claims.select("source_id", "quote", "statement").collect()

    def ruled(kind: str) -> pl.Expr:
        anchors = [anchor for decision in decisions if decision.kind == kind for anchor in decision.anchors]
        # An approval is of one wording: another statement drawn from that quote may still be wrong.
        rows = anchored_rows(worded, anchors, exact=kind == "approve")
        return pl.int_range(pl.len()).is_in([row for each in rows for row in each])

    retracted, approved = ruled("retract"), ruled("approve") & (pl.col("status") == "rejected")
    return claims.with_columns(
        status=pl.when(retracted)
        .then(pl.lit("rejected"))
        .when(approved)
        .then(pl.lit("current"))
        .otherwise("status"),
        reason=pl.when(retracted)
        .then(pl.lit(RETRACTED))
        .when(approved)
        .then(pl.lit("approved by the owner"))
        .otherwise("reason"),
    )


# A source serves its newest finished revision, so unfinished work never empties a page.


def serve(view: View, claims: pl.LazyFrame, stalled: pl.DataFrame, with_fallback: list[str]) -> Outputs:
    """The tables of what each source serves, from the gated claims of all revisions.

    `with_fallback` are stalled revisions that have offline claims to serve meanwhile.
    """
    stalled = stalled.unique("revision_id", keep="first").rename(
        {"status": "stall", "reason": "stall_reason"}
    )
    revisions = (
        view.scan("revisions")
        .select("revision_id", "source_id", "status", "reason", "age", "first_seen")
        .join(stalled.lazy(), on="revision_id", how="left", maintain_order="left")
        .with_columns(status=pl.coalesce("stall", "status"), reason=pl.coalesce("stall_reason", "reason"))
        .with_columns(finished=(pl.col("status") == "ok") | pl.col("revision_id").is_in(with_fallback))
        .with_columns(pl.col("status", "reason").first().over("source_id"))
        .with_columns(usable=pl.col("finished") & (pl.col("status") != "skipped"))
        .with_columns(served_age=pl.col("age").filter("usable").min().over("source_id").fill_null(0))
        .collect()
    )
    served = revisions.filter(pl.col("age") == pl.col("served_age"))
    is_served = pl.col("revision_id").is_in(served["revision_id"].implode())
    sources = (
        view.scan("revisions")
        .drop("status", "reason")
        .join(
            served.lazy().select("revision_id", "status", "reason"), on="revision_id", maintain_order="left"
        )
    )
    passages = view.scan("revision_passages").filter(is_served).select(PASSAGES.names())

    usable = revisions.filter("usable").select(
        "revision_id", "first_seen", earlier=pl.col("age") > pl.col("served_age")
    )
    # All is worked out on a few columns, since each copy of all claims takes much memory.
    needed = ("revision_id", "claim_id", "status", "source_id", "char_start", "block", "block_kind")
    rows = claims.select(needed).with_row_index().collect()
    rows = usable.join(rows, on="revision_id", maintain_order="left_right")
    learned = rows.group_by("claim_id").agg(learned_at=pl.col("first_seen").min()).sort("claim_id")
    revised = pl.col("earlier") & (pl.col("status") != "rejected")
    rows = rows.filter(pl.col("claim_id").is_first_distinct() & (~pl.col("earlier") | revised))
    rows = rows.with_columns(passage_id=pl.when(~pl.col("earlier")).then(_passage_ids(rows, passages)))
    # Obsidian can lead to a paragraph, a list's item or a whole table, but not into one.
    block = pl.when(pl.col("block_kind") == "row").then(-1).otherwise("block")
    first = pl.col("claim_id").first().over("passage_id", block)
    placed = rows.select("earlier", "passage_id", anchor=pl.when(~pl.col("earlier")).then(first))
    claims = _taken(claims.drop("passage_id", "anchor"), rows["index"])
    claims = pl.concat([claims, placed.lazy()], how="horizontal").with_columns(
        status=pl.when(revised).then(pl.lit("revised")).otherwise("status"),
        reason=pl.when(revised)
        .then(pl.lit("only an earlier revision of the source says this"))
        .otherwise("reason"),
    )
    return {
        "sources": sources.select(SOURCES.names()),
        "chunks": view.scan("revision_chunks").filter(is_served).select(CHUNKS.names()),
        "passages": passages,
        "documents": view.scan("revisions").filter(is_served).select(DOCUMENTS.names()).drop_nulls(),
        "gated_claims": claims.select(CLAIMS.names()),
        "learned": learned.select(LEARNED.names()),
    }


def _taken(rows: pl.LazyFrame, places: pl.Series) -> pl.LazyFrame:
    """A filter needs no copy of the rows, and serves unless fallback claims have upset their order."""
    if not places.is_sorted():
        return rows.gather(places)
    return rows.with_row_index().filter(pl.col("index").is_in(places.implode())).drop("index")


def _passage_ids(claims: pl.DataFrame, passages: pl.LazyFrame) -> pl.Series:
    """A claim belongs to the passage in which it starts."""
    starts = passages.select("source_id", "char_start", "passage_id").collect().sort("char_start")
    placed = claims.select("source_id", "char_start").with_row_index().sort("char_start")
    placed = placed.join_asof(starts, on="char_start", by="source_id", check_sortedness=False)
    return placed.sort("index")["passage_id"]


# Has a model's claims checked against their quotes, one request for each chunk.


_DOCUMENTS_AT_ONCE = 500
_REJECTS = columns(position=int, objection=str, supervisors=str)
_Claims = list[tuple[int, int, str]]  # start, end and statement


def check_claims(
    view: View, context: Context, claims: pl.DataFrame
) -> tuple[pl.DataFrame, dict[str, Unfinished]]:
    """The claims with the rejects marked, and the ids of the revisions whose gating is not finished."""
    revisions = (
        claims.filter("restated")  # the others are their quotes
        .group_by("revision_id")
        .agg("char_start", "char_end", "statement")
        .join(view.read("revisions", "revision_id", "document_hash", "age"), on="revision_id")
        .with_columns(words=pl.col("statement").list.join("\n").hash(), spans=pl.col("char_start").list.sum())
        .with_columns(pl.format("{}-{}-{}", "document_hash", "words", "spans").alias(KEY))
        .sort("age", KEY)
    )
    waiting: dict[str, Unfinished] = {}

    def compute(keys: list[str]) -> pl.DataFrame:
        wanted = revisions.filter(pl.col(KEY).is_in(keys)).unique(KEY, keep="first", maintain_order=True)
        rows = []
        held = held_documents(view, context.record, context.options, wanted["document_hash"].to_list())
        is_due = (pl.col("age") == 0) & ~pl.col("document_hash").is_in(list(held))
        for buy in (True, False):  # money goes only to what a source says now
            for part in wanted.filter(is_due == buy).iter_slices(_DOCUMENTS_AT_ONCE):
                rows += _rejects(view, context, part, buy, waiting)
        return frame(rows, pl.Schema({KEY: pl.String(), **_REJECTS}))

    version = f"{context.engines.fingerprint('supervise')} {context.workspace.settings.models.images}"
    found = context.cache("gate", _REJECTS, version).rows(revisions[KEY], compute)
    found = revisions.select("revision_id", KEY).join(found, on=KEY)
    rejects = found.select("revision_id", "position", "objection").drop_nulls()
    supervisors = found.select("revision_id", "supervisors").drop_nulls()
    checked = (
        claims.with_columns(
            position=pl.when("restated").then(
                pl.col("restated").cum_sum().over("revision_id").cast(pl.Int64) - 1
            )
        )
        .join(rejects, on=["revision_id", "position"], how="left", maintain_order="left")
        .join(supervisors, on="revision_id", how="left", maintain_order="left")
        .with_columns(
            checked_by=pl.col("supervisors"),
            status=pl.when(pl.col("objection").is_null()).then("status").otherwise(pl.lit("rejected")),
            reason=pl.col("objection"),
        )
        .select(claims.columns)
    )
    keys = revisions.select("revision_id", KEY).iter_rows()
    return checked, {revision_id: waiting[key] for revision_id, key in keys if key in waiting}


def _rejects(
    view: View, context: Context, revisions: pl.DataFrame, buy: bool, waiting: dict[str, Unfinished]
) -> list[dict[str, Any]]:
    load = partial(load_image, context.workspace) if context.workspace.settings.models.images else None
    jobs = model_jobs(view, revisions["document_hash"].to_list(), load)
    each_revision = revisions.select(KEY, "document_hash", "char_start", "char_end", "statement")
    passages = [
        (key, positions, passage)
        for key, document_hash, *claims in each_revision.iter_rows()
        for positions, passage in _passages(jobs[document_hash], list(zip(*claims, strict=True)))
    ]
    outcomes = supervise(context.engines, [passage for *_, passage in passages], buy=buy)
    rows: list[dict[str, Any]] = []
    models: dict[str, set[str]] = {key: set() for key in revisions[KEY]}
    for (key, positions, _), outcome in zip(passages, outcomes, strict=True):
        if isinstance(outcome, Unfinished) and outcome is not UNREADABLE:
            waiting[key] = outcome if outcome.status == "failed" else waiting.get(key, outcome)
            continue
        objections = [outcome.reason] * len(positions) if isinstance(outcome, Unfinished) else outcome.result
        if isinstance(outcome, Done) and outcome.model != "offline":
            models[key].update(outcome.model.split(","))
        for position, objection in zip(positions, objections, strict=True):
            if objection:
                rows.append({KEY: key, "position": position, "objection": objection})
    # These rows also tell the cache that a revision with no rejects is finished.
    rows += [{KEY: key, "supervisors": ",".join(sorted(names)) or None} for key, names in models.items()]
    return [row for row in rows if row[KEY] not in waiting]


def _passages(job: ExtractJob, claims: _Claims) -> Iterator[tuple[list[int], SuperviseJob]]:
    """Each with the positions of its claims among the revision's."""
    document = job.document
    found = excerpts(document, job.chunks)
    starts = [excerpt.sentences[0].start for excerpt in found]
    pictures = {(start, end): picture for start, end, picture in job.pictures}
    by_picture, by_excerpt = defaultdict(list), defaultdict(list)
    for position, (start, end, _) in enumerate(claims):
        if (start, end) in pictures:
            by_picture[start, end].append(position)
        else:
            by_excerpt[bisect_right(starts, start) - 1].append(position)

    for number, positions in by_excerpt.items():
        excerpt = found[number]
        statements = tuple(Statement(claims[at][2], excerpt.covering(*claims[at][:2])) for at in positions)
        places = tuple((" / ".join(sentence.headings),) for sentence in excerpt.sentences)
        yield (
            positions,
            SuperviseJob(excerpt.lines, statements, "; ".join(excerpt.header), True, places=places),
        )
    for (start, end), positions in by_picture.items():
        evidence = (f"(the attached picture) {document.text[start:end]}",)
        statements = tuple(Statement(claims[at][2], (0,)) for at in positions)
        header = "; ".join(document_header(document))
        yield (
            positions,
            SuperviseJob(evidence, statements, header, running=True, images=(pictures[start, end],)),
        )
