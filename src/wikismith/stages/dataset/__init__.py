"""sft_dataset: training rows from a published snapshot's claims."""

import logging
from pathlib import Path

import polars as pl

from ...core.ids import digest
from ...core.schemas import columns, frame
from ...store.cache import KEY
from ...store.tables import View
from ..context import Context
from .card import tally, why_empty, write_card
from .folder import Draft, folder_state
from .formats import write_formats
from .from_graph import graph_lessons
from .from_prose import ask_models, prose_lessons
from .hygiene import clean
from .material import TABLES, gather
from .parts import write_parts

_COUNTS = columns(what=str, count=int)
_log = logging.getLogger(__name__)


def export(view: View, folder: Path, context: Context) -> dict[str, int]:
    """Bring `folder` up to a published snapshot. Returns counts."""
    settings, engines = context.workspace.settings, context.engines
    inputs = digest(
        view.fingerprint(*TABLES),
        repr((settings.dataset, settings.graph, settings.training)),
        engines.uses_model("teach") and engines.fingerprint(),
    )
    cache = context.cache("dataset/counts", _COUNTS)

    def remembered(counts: dict[str, int]) -> dict[str, int]:
        key = digest(inputs, folder_state(folder))
        rows = [{KEY: key, "what": what, "count": count} for what, count in counts.items()]
        found = cache.rows(pl.Series([key]), lambda _: frame(rows, pl.Schema({KEY: pl.String(), **_COUNTS})))
        return dict(found.drop(KEY).rows())

    if counts := remembered({}):
        return counts
    counts = _write(view, folder, context)
    return counts if context.unfinished().height else remembered(counts)


def rehearse(view: View, context: Context) -> None:
    """Make the requests that an export would, and write nothing. For `plan`."""
    if context.engines.uses_model("teach"):
        ask_models(gather(view, context.workspace.settings.dataset), context)


def _write(view: View, folder: Path, context: Context) -> dict[str, int]:
    settings = context.workspace.settings
    material = gather(view, settings.dataset)
    lessons = pl.concat([prose_lessons(material, context), graph_lessons(material.facts, context)])
    draft = Draft(folder)
    files = write_parts(clean(lessons, settings.dataset), draft, context)
    total = tally(files, draft, material)
    location = folder.relative_to(context.workspace.root).as_posix()
    others = write_formats(settings.dataset.formats, files, draft) + write_card(
        total, files, draft, location, settings
    )
    draft.commit({*files["file"], *others})
    if not total.tasks:
        _log.warning("%s has no training rows. %s", location, why_empty(total))
    return total.counts()
