"""Rules on pages and the links between them."""

import polars as pl

from .drafts import ARTICLE_KINDS, LISTING_KINDS, Drafts, counted, is_proper_name

_THIN_CLAIMS = 2
_SOURCES_THAT_DESERVE_A_PAGE = 3
_CLAIMS_THAT_NEED_A_SECOND_SOURCE = 5
_SOURCES_THAT_RELATE = 3
_MOST_NAMES_IN_A_CLAIM = 6  # more make a list, which relates nothing; this also bounds the pairs


def broken_links(drafts: Drafts) -> pl.DataFrame:
    broken = drafts.links.join(drafts.pages.select(target="path"), on="target", how="anti")
    return broken.select(
        page="path", message=pl.format("{} links to {}, which is no page.", "path", "target")
    )


def broken_citations(drafts: Drafts) -> pl.DataFrame:
    cited = drafts.pages.select(page="path", claim_id="claim_ids").explode("claim_id").drop_nulls()
    broken = cited.join(drafts.view.read("claims", "claim_id"), on="claim_id", how="anti")
    return broken.select("page", message=pl.format("{} cites {}, which is no claim.", "page", "claim_id"))


def orphans(drafts: Drafts) -> pl.DataFrame:
    links = drafts.links.filter(~pl.col("kind").is_in(LISTING_KINDS), pl.col("path") != pl.col("target"))
    pages = drafts.pages.filter(pl.col("kind").is_in([*ARTICLE_KINDS, "source"]))
    alone = pages.join(links.select(path="target"), on="path", how="anti")
    return alone.select(
        page="path",
        message=pl.format("No other page leads to {}.", "title"),
        weight=pl.col("claim_ids").list.len(),
    )


def thin_pages(drafts: Drafts) -> pl.DataFrame:
    thin = drafts.articles.filter(pl.col("claims") <= _THIN_CLAIMS)
    return thin.select(
        "page", "claim_ids", message=pl.format("{} has {}.", "name", counted("claims", "claim"))
    )


def missing_pages(drafts: Drafts) -> pl.DataFrame:
    wanted = drafts.entities.filter(
        pl.col("page").is_null(),
        is_proper_name(),
        pl.col("prose_sources") >= _SOURCES_THAT_DESERVE_A_PAGE,
    )
    message = pl.format("{} is named in {} but has no page.", "name", counted("sources", "source"))
    return wanted.select("claim_ids", message=message, weight="sources")


def single_source_pages(drafts: Drafts) -> pl.DataFrame:
    # A page on a document's own subject is expected to rest on that document.
    alone = drafts.articles.filter(
        pl.col("sources") == 1,
        pl.col("claims") >= _CLAIMS_THAT_NEED_A_SECOND_SOURCE,
        pl.col("source_id").is_null(),
        ~pl.col("is_document"),
        pl.lit(drafts.sources.height > 1),
    ).join(drafts.sources.select(first_source="source_id", path="path"), on="first_source")
    message = pl.format("All {} claims on {} come from {}.", "claims", "name", "path")
    return alone.select("page", "claim_ids", message=message, weight="claims")


def named_together(drafts: Drafts) -> pl.DataFrame:
    """Pairs of articles (`page`, `other`) named together, with counts of `claims` and `sources`."""
    articles = drafts.articles.sort("page").select("entity_id", "page").with_row_index("first")
    # Numbers stand in for the ids, since there are several pairs for each claim.
    named = (
        drafts.mentions.lazy()
        .with_row_index("row")
        .filter("in_prose")
        .join(articles.lazy(), on="entity_id")
        .select("row", "first", claim=pl.col("claim_id").hash(), source=pl.col("source_id").hash())
        .filter(pl.len().over("claim").is_between(2, _MOST_NAMES_IN_A_CLAIM))
        .collect()
    )
    pairs = (
        named.join(named.select("claim", second="first"), on="claim")
        .filter(pl.col("first") < pl.col("second"))
        .group_by("first", "second")
        .agg(pl.min("row"), claims=pl.len(), sources=pl.col("source").n_unique())
    )
    return pairs.select(
        "claims",
        "sources",
        page=articles["page"].gather(pairs["first"]),
        other=articles["page"].gather(pairs["second"]),
        claim_id=drafts.mentions["claim_id"].gather(pairs["row"]),
    )


def missing_cross_references(drafts: Drafts) -> pl.DataFrame:
    names = drafts.articles.select("page", "name")
    unlinked = (
        named_together(drafts)
        .filter(pl.col("sources") >= _SOURCES_THAT_RELATE)
        .join(drafts.links.select(page="path", other="target"), on=["page", "other"], how="anti")
        .join(drafts.links.select(page="target", other="path"), on=["page", "other"], how="anti")
        .join(names, on="page")
        .join(names.select(other="page", other_name="name"), on="other")
    )
    template = "{} sources name {} together with {}, but neither page links to the other."
    message = pl.format(template, "sources", "name", "other_name")
    return unlinked.select("page", claim_ids=pl.concat_list("claim_id"), weight="sources", message=message)
