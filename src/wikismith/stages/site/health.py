"""The health page: lint, coverage and, for the owner, spend."""

import polars as pl

from ...core.schemas.claims import SHOWN_STATUSES
from ...core.workspace import OWNER
from ...store.record.calls import calls_table
from ...store.tables import View
from ..context import Context
from .layout import fill

_LISTED = 15


def health_page(view: View, context: Context) -> str:
    sources = _coverage(view)
    findings = view.read("findings").group_by("severity", "rule", maintain_order=True)
    unread = sources.filter(pl.col("status") != "ok")
    quoted, length = sources.select("quoted", "length").sum().row(0)
    return fill(
        "health",
        title="Health",
        root="",
        totals={
            "sources": f"{sources.height:,}",
            "claims": f"{sources['claims'].sum():,}",
            "pages": f"{view.count('pages'):,}",
            "of the text is quoted": f"{quoted / max(length, 1):.0%}",
        },
        findings=findings.agg(count=pl.len(), examples=pl.col("message").head(_LISTED)).to_dicts(),
        least_covered=sources.filter(status="ok").sort("share", "path").head(_LISTED).to_dicts(),
        unread=unread.head(_LISTED).to_dicts(),
        unread_count=unread.height,
        spend=_spend(context) if view.audience == OWNER else None,
    )


def _coverage(view: View) -> pl.DataFrame:
    start, end = pl.col("char_start"), pl.col("char_end")
    # Quotes overlap, so each counts only from where the ones before it ended.
    new_text = (end - pl.max_horizontal(start, end.cum_max().shift(fill_value=0))).clip(0)
    quoted = (
        view.scan("claims")
        .filter(pl.col("status").is_in(SHOWN_STATUSES))
        .sort("char_start")
        .group_by("source_id")
        .agg(claims=pl.len(), quoted=new_text.sum())
    )
    return (
        view.scan("sources")
        .select("source_id", "path", "status", "reason", length=pl.col("text").str.len_chars().cast(pl.Int64))
        .join(quoted, on="source_id", how="left", maintain_order="left")
        .with_columns(pl.col("claims", "quoted").fill_null(0))
        .with_columns(share=pl.col("quoted") / pl.col("length").clip(1))
        .collect()
    )


def _spend(context: Context) -> list[dict[str, object]]:
    by_task = calls_table(context.record).group_by("task", "model")
    totals = by_task.agg(pl.col("input_tokens", "output_tokens", "cost_usd").sum(), requests=pl.len())
    return totals.sort("task", "model").to_dicts()
