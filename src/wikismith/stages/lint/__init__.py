"""lint_reports: findings on the drafts."""

import polars as pl

from ...core.schemas.pages import FINDINGS
from ...store.tables import View
from ..context import Context, Tables


def run(view: View, context: Context) -> Tables:
    pages = view.read("pages", "path", "links", "claim_ids")
    broken = (
        pages.explode("links").drop_nulls("links").join(pages, left_on="links", right_on="path", how="anti")
    )
    findings = broken.with_columns(
        rule=pl.lit("broken-link"),
        severity=pl.lit("error"),
        page="path",
        message=pl.format("No page {}", "links"),
    )
    return {"findings": findings.select(FINDINGS.names())}
