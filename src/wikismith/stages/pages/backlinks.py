"""Finishes the drafts with the pages that link to each. This is apart from the cached drafts, so that a
new link changes one line of its target and composes nothing again."""

import polars as pl

_MOST_BACKLINKS = 24
_LISTING_KINDS = ["index", "overview"]


def finished_markdown(drafts: pl.DataFrame, others: pl.DataFrame) -> pl.Series:
    """`others` are further pages that link to the drafts. Both have `link`: a wikilink to the page."""
    linking = pl.concat(pages.select("path", "kind", "link", "links") for pages in (drafts, others))
    linking = linking.filter(~pl.col("kind").is_in(_LISTING_KINDS)).sort(
        # A hub keeps the same few however many more there are: answers, then topics, then articles.
        pl.col("kind").replace_strict({"answer": 0, "topic": 1, "source": 3}, default=2),
        pl.col("link").str.reverse(),
    )
    backlinks = (
        linking.select(pl.int_range(pl.len(), dtype=pl.UInt32).alias("row"), path="links")
        .explode("path")
        .group_by("path")
        .agg(pl.col("row").head(_MOST_BACKLINKS), more=pl.len() > _MOST_BACKLINKS)
        .explode("row")
        .with_columns(link=pl.lit(linking["link"]).gather(pl.col("row")))
        .sort(pl.col("link").str.split("|").list.last().str.to_lowercase(), "link")
        .group_by("path")
        .agg(backlinks=pl.col("link").str.join(" · "), more=pl.first("more"))
    )
    footnotes = pl.col("footnotes")
    parts = [
        pl.col("body"),
        pl.lit("\n\n## Linked from\n\n") + pl.col("backlinks"),
        pl.when("more").then(pl.lit(" · and others")),
        pl.when(footnotes != "").then(pl.lit("\n\n## References\n\n") + footnotes),
        pl.lit("\n"),
    ]
    joined = drafts.select("path", "body", "footnotes").join(
        backlinks, on="path", how="left", maintain_order="left"
    )
    return joined.select(markdown=pl.concat_str(parts, ignore_nulls=True))["markdown"]
