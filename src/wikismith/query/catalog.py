"""The small tables of one snapshot, read when they are first needed and then kept."""

from functools import cached_property
from typing import NamedTuple

import polars as pl

from ..store.tables import View


class Source(NamedTuple):
    source_id: str
    path: str
    title: str
    date: str | None
    format: str | None
    trust: str | None
    aliases: list[str] | None
    page: str | None


class Entity(NamedTuple):
    entity_id: str
    name: str
    page: str | None
    source_id: str | None


def folded(text: pl.Expr) -> pl.Expr:
    """A name without its letter case, accents and punctuation."""
    plain = text.str.normalize("NFKD").str.replace_all(r"[\u0300-\u036f]", "").str.to_lowercase()
    return plain.str.replace_all(r"[^\p{L}\p{N}\p{M}+#]+", " ").str.strip_chars()


class Catalog:
    def __init__(self, view: View) -> None:
        self.view = view

    @cached_property
    def pages(self) -> pl.DataFrame:
        return self.view.read("pages", "path", "title", "kind", "about")

    @cached_property
    def sources(self) -> dict[str, Source]:
        """By id, in the order of their paths."""
        pages = (
            self.pages.filter(pl.col("kind") == "source")
            .group_by(source_id="about")
            .agg(page=pl.col("path").sort_by(pl.col("path").str.len_chars(), "path").first())
        )
        rows = self.view.read("sources", *Source._fields[:-1]).join(pages, on="source_id", how="left")
        return {row[0]: Source(*row) for row in rows.sort("path").iter_rows()}

    @cached_property
    def entities(self) -> pl.DataFrame:
        return self.view.read("entities", *Entity._fields)

    @cached_property
    def names(self) -> pl.DataFrame:
        return self.view.read("names", "name", "entity_id").with_columns(key=folded(pl.col("name")))

    def entities_by_id(self, ids: list[str]) -> dict[str, Entity]:
        rows = self.entities.filter(pl.col("entity_id").is_in(ids))
        return {row[0]: Entity(*row) for row in rows.iter_rows()}

    def entity(self, name: str) -> Entity | None:
        """By its id, page, name or alias. An exact spelling wins, and then one that has a page."""
        direct = self.entities.filter((pl.col("entity_id") == name) | (pl.col("page") == name))
        if direct.height:
            return Entity(*direct.row(0))
        spellings = self.names.filter((pl.col("key") == folded(pl.lit(name))) & (pl.col("key") != ""))
        found = self.entities.join(
            spellings.select("entity_id", inexact=pl.col("name") != name), on="entity_id"
        )
        best = found.sort("inexact", pl.col("page").is_null(), "name", "entity_id").drop("inexact")
        return Entity(*best.row(0)) if best.height else None
