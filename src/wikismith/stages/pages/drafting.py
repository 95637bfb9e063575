"""Drafts for a set of specs: from the cache, or else composed, with a model's prose where one writes."""

from typing import Any

import msgspec
import polars as pl

from ...core.ids import digest
from ...core.parallel import parallel_map
from ...core.schemas import columns, frame
from ...store.cache import KEY
from ..context import Context
from .compose.evidence import write_job
from .compose.page import compose_page
from .gather.specs import Specs
from .prose import Outcome, gated_prose

DRAFTS = columns(
    **dict.fromkeys(("path", "title", "kind", "about", "category", "summary", "link", "entry"), str),
    **dict.fromkeys(("claim_ids", "links"), list[str]),
    **dict.fromkeys(("body", "footnotes", "lead_id", "model"), str),
    is_defined=bool,
    rejection=str,  # why the page has no prose, though a model wrote some
    finished=bool,
)
_KEYED_DRAFTS = columns(**{KEY: str}, **DRAFTS)


def draft_pages(specs: Specs, context: Context, cache_name: str, style: str) -> pl.DataFrame:
    writes = context.engines.uses_model("write")
    keys = specs.keys()

    def compute(missing: list[str]) -> pl.DataFrame:
        pages = keys.is_in(missing).arg_true().to_list()
        drafted = (
            _draft(encoded, keys.gather(batch).to_list(), context, style if writes else None)
            for batch, encoded in specs.batches(pages)
        )
        return pl.concat(drafted)

    # Keys hold Polars' hashes, which are stable only within one version of it.
    version = digest(
        pl.__version__, *((context.engines.fingerprint("write", "supervise"), style) if writes else ())
    )
    cache = context.cache(cache_name, DRAFTS, version)
    return cache.rows(keys, compute, keep=pl.col("finished")).drop(KEY)


def _draft(specs: list[bytes], keys: list[str], context: Context, style: str | None) -> pl.DataFrame:
    workers = context.workspace.settings.run.workers
    outcomes = [Outcome()] * len(specs)
    if style is not None:
        jobs = parallel_map(write_job, specs, workers=workers, activity="outline")
        outcomes = gated_prose([job and msgspec.structs.replace(job, style=style) for job in jobs], context)
    articles = [(spec, outcome.article) for spec, outcome in zip(specs, outcomes, strict=True)]
    drafts = parallel_map(compose_page, articles, workers=workers, activity="pages")
    rows: list[dict[str, Any]] = []
    for key, draft, outcome in zip(keys, drafts, outcomes, strict=True):
        if outcome.unfinished:
            context.leave_unfinished(outcome.task, draft.path, outcome.unfinished)
        status = {"model": outcome.model, "rejection": outcome.rejection, "finished": not outcome.unfinished}
        rows.append({KEY: key} | msgspec.structs.asdict(draft) | status)
    return frame(rows, _KEYED_DRAFTS)
