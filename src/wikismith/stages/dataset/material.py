"""The claims and facts that may be taught, and which of them are held out."""

from dataclasses import dataclass

import polars as pl
import xxhash

from ...core.settings.dataset import DatasetSettings
from ...store.tables import View
from .sensitive import sensitive_reasons

TABLES = ("sources", "claims", "entities", "mentions", "facts")
_CLAIM_COLUMNS = ("claim_id", "source_id", "statement", "kind", "attributed_to", "status", "section", "block")


@dataclass(frozen=True)
class Material:
    sources: pl.DataFrame  # source_id, path, name, name_is_topic
    claims: pl.DataFrame  # in each source's order, with path, model, held_out and `withheld`, a reason
    facts: pl.DataFrame  # with their ends' categories, and the claims, paths and models behind them
    names: pl.DataFrame  # source_id, surface, name, category


def stable_hashes(texts: pl.Series) -> pl.Series:
    """Polars' own hashes change with its version, which would move rows between splits."""
    return pl.Series([xxhash.xxh3_64_intdigest(text.encode()) for text in texts], dtype=pl.UInt64)


def gather(view: View, settings: DatasetSettings) -> Material:
    entities = view.read("entities", "entity_id", "name", "category", "source_id")
    entities = entities.with_columns(pl.col("category").fill_null(""))
    sources = _sources(view, entities, settings)
    scan = view.scan("claims")
    models = [name for name in ("model", "checked_by") if name in scan.collect_schema()]
    claims = (
        scan.filter(pl.col("status").is_in(["current", "superseded", "disputed"]))
        .select(*_CLAIM_COLUMNS, "block_kind", model=pl.concat_str(models, separator=",", ignore_nulls=True))
        .join(sources.lazy().select("source_id", "path"), on="source_id", maintain_order="left")
        .collect()
    )
    facts = view.read("facts").filter(pl.col("status") != "disputed")
    claims = claims.with_columns(
        held_out=_held_out(claims, facts, settings.held_out),
        withheld=pl.lit(None, pl.String)
        if settings.keep_sensitive
        else sensitive_reasons(claims["statement"]),
    )
    names = (
        view.scan("mentions")
        .select("claim_id", "entity_id", "surface")
        .drop_nulls("surface")
        .join(claims.lazy().select("claim_id", "source_id"), on="claim_id")
        .unique(["source_id", "entity_id", "surface"])
        .join(entities.lazy().drop("source_id"), on="entity_id")
        .select("source_id", "surface", "name", "category")
        .sort(pl.all())
        .collect()
    )
    return Material(sources, claims, _supported(facts, claims, entities, sources), names)


def _sources(view: View, entities: pl.DataFrame, settings: DatasetSettings) -> pl.DataFrame:
    sources = view.read("sources", "source_id", "path", "title", "titled", "format")
    if not settings.include_notes:
        sources = sources.filter(pl.col("format").ne_missing("note"))
    documents = entities.drop_nulls("source_id").unique("source_id", keep="first", maintain_order=True)
    sources = sources.join(documents, on="source_id", how="left", maintain_order="left")
    # A file's name stays out of questions: it means nothing to a reader, and a rename would change it.
    named = pl.col("titled") | (pl.col("name") != pl.col("title"))
    sources = sources.with_columns(
        name=pl.when(named).then(pl.coalesce("name", "title")).otherwise(pl.lit(""))
    )
    if not settings.keep_sensitive:
        safe = sensitive_reasons(sources["name"]).is_null()
        sources = sources.with_columns(name=pl.when(safe).then("name").otherwise(pl.lit("")))
    is_topic = (pl.col("category") != "document").fill_null(False) & (pl.col("name") != "")
    return sources.select("source_id", "path", "name", "entity_id", name_is_topic=is_topic)


def _held_out(claims: pl.DataFrame, facts: pl.DataFrame, share: float) -> pl.Series:
    """Decided by content alone, so a split is stable. A fact takes every claim that states it along."""

    def chosen(texts: pl.Series) -> pl.Series:
        return stable_hashes(texts.str.to_lowercase().str.replace_all(r"\W+", "")) < int(share * 2**63) * 2

    stated = facts.filter(status="current")
    held = stated.filter(chosen(stated.select(pl.concat_str("subject", "predicate", "object")).to_series()))

    def states(some: pl.DataFrame) -> pl.Series:
        return claims["claim_id"].is_in(some["claim_ids"].explode().drop_nulls().implode())

    return (states(held) | (~states(stated) & chosen(claims["statement"]))) & (claims["status"] == "current")


def _supported(
    facts: pl.DataFrame, claims: pl.DataFrame, entities: pl.DataFrame, sources: pl.DataFrame
) -> pl.DataFrame:
    support = (
        facts.select("edge_id", claim_id="claim_ids")
        .explode("claim_id")
        .join(claims.filter(pl.col("status") != "disputed"), on="claim_id")
        .filter(pl.col("held_out") == pl.col("held_out").all().over("edge_id"))
        .sort("statement", "claim_id")
        .group_by("edge_id")
        .agg(
            pl.col("held_out", "source_id").first(),
            evidence=pl.col("statement").first(),
            from_header=(pl.col("block_kind") == "field").any(),
            claim_ids=pl.col("claim_id").sort(),
            sources=pl.col("path").unique().sort(),
            model=pl.col("model").unique().sort().str.join(","),
        )
    )
    facts = facts.drop("claim_ids").join(support, on="edge_id")
    unnamed = sources.filter(name="").join(entities.filter(category="document"), on="entity_id")["entity_id"]
    for end in ("subject", "object"):
        categories = entities.select(**{f"{end}_id": "entity_id", f"{end}_category": "category"})
        facts = facts.join(categories, on=f"{end}_id", how="left")
        # In prose, a title stands for the thing that the document is about.
        category = pl.col(f"{end}_category")
        is_text = (category != "document") | pl.col("from_header") | pl.col(end).str.contains(r"\d$")
        facts = facts.with_columns(pl.when(is_text).then(category).fill_null(""))
        facts = facts.filter(~pl.col(f"{end}_id").is_in(unnamed.implode()).fill_null(False))
    return facts.with_columns(current=pl.col("status") == "current").sort(
        "subject", "predicate", "valid_to", "object", "edge_id", nulls_last=True
    )
