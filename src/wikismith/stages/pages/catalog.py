"""The sources and claims that pages draw on, read once from the tables."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from urllib.parse import unquote

import polars as pl

from ...core.documents import decode_document
from ...core.schemas import PICTURES, SHOWN_STATUSES, columns
from ...readers.images import PAGE, load_image
from ...store.cache import KEY
from ...store.decisions import RETRACTED
from ...store.tables import View
from ...text.references import Citable, Library
from ..context import Context
from .spec import ShownClaim, Source, Target

_LONGEST_STATUS = 60
_ON_THE_WEB = r"^(?:[A-Za-z][A-Za-z0-9+.-]*:|//)"


class Catalog:
    def __init__(self, view: View, context: Context) -> None:
        self.view, self._context = view, context
        self.topics = view.read("topics")
        self.members = view.read("topic_passages").join(
            view.scan("passages").drop("text", "links", "char_start").collect(),
            on="passage_id",
            maintain_order="left",
        )
        labels = (
            view.read("resolved_entities", "source_id", "name", known_as := "aliases")
            .drop_nulls("source_id")
            .sort(pl.col("name").str.len_chars(), "name")
            .unique("source_id", keep="first")
            .rename({known_as: "known_as"})
        )
        self.source_rows = (
            view.read("source_pages")
            .join(
                view.scan("sources")
                .with_columns(length=pl.col("text").str.len_chars().fill_null(0))
                .drop("text")
                .collect(),
                on="source_id",
                maintain_order="left",
            )
            .join(
                view.read("documents", "source_id", "document_hash"),
                on="source_id",
                how="left",
                maintain_order="left",
            )
            .join(view.read("standings"), on="source_id", how="left", maintain_order="left")
            .join(labels, on="source_id", how="left", maintain_order="left")
            .with_columns(pl.coalesce("title", "path"))
            # An id such as "PEP 517" is a better label than a long title.
            .with_columns(
                label=pl.when(pl.col("title").str.len_chars() > 60)
                .then(pl.coalesce("name", "title"))
                .otherwise("title")
            )
        )
        footer = pl.col("claim_id").is_in(view.read("footers")["claim_id"].implode())
        status = (
            pl.when(pl.col("reason") == RETRACTED)
            .then(pl.lit("retracted"))
            .when(footer)
            .then(pl.lit("footer"))
            .otherwise("status")
        )
        self.claims = (
            view.scan("claims")
            .filter(pl.col("status") != "revised")
            .with_columns(status=status)
            .select(*ShownClaim.__struct_fields__, "passage_id", "superseded_by", "block_kind")
            .collect()
        )
        order = self.claims.select(pl.arg_sort_by("source_id", "char_start", "char_end", "statement"))
        for name in self.claims.columns:  # one at a time, so that there is never a second copy
            self.claims = self.claims.with_columns(self.claims[name].rechunk().gather(order.to_series()))
        self.source_rows = self.source_rows.join(
            self._stated_statuses(), on="source_id", how="left", maintain_order="left"
        )
        self.pictures, own_pictures = self._load_pictures()
        self.sources = self._sources(own_pictures)

    def shown(self, *conditions: pl.Expr) -> pl.DataFrame:
        """Those of the claims that articles show and that meet the conditions."""
        return self.claims.filter(pl.col("status").is_in(SHOWN_STATUSES), *conditions)

    @cached_property
    def homes(self) -> pl.DataFrame:
        """For each passage that has a home: `topic_id`, and that topic's `page` and `title`."""
        pages = self.topics.select("topic_id", "page", "title", "kind")
        return self.members.filter("home").join(pages, on="topic_id", maintain_order="left")

    @cached_property
    def main_topics(self) -> dict[str, tuple[str, str]]:
        """For each source, the page and title of the topic that has its title, or else most of its words."""
        sizes = self.homes.group_by("source_id", "page", "title").agg(
            size=(pl.col("char_end") - pl.col("body_start")).sum()
        )
        sizes = sizes.join(self.source_rows.select("source_id", own="title"), on="source_id")
        ranked = sizes.sort(pl.col("title") == pl.col("own"), "size", "title")
        return {
            id: (page, title) for id, page, title in ranked.select("source_id", "page", "title").iter_rows()
        }

    def claims_by_id(self, ids: Iterable[str | None]) -> dict[str, ShownClaim]:
        wanted = pl.Series([id for id in ids if id], dtype=pl.String)
        return {
            claim.claim_id: claim
            for claim in as_claims(self.shown(pl.col("claim_id").is_in(wanted.implode())))
        }

    def _stated_statuses(self) -> pl.DataFrame:
        text = pl.col("text")
        under_status = pl.col("headings").list.last().str.to_lowercase() == "status"
        stated = (
            pl.when(under_status)
            .then(text.str.extract(r"^(?i:status: )?(.*)"))
            .otherwise(text.str.extract(r"(?im)^(?:- )?status: (.*)"))
        )
        passages = self.view.scan("passages").filter(under_status | (pl.col("form") == "fields"))
        rows = passages.select("source_id", stated_status=stated.str.strip_chars(" ."))
        is_short = pl.col("stated_status").str.len_chars() <= _LONGEST_STATUS
        return rows.filter(is_short).unique("source_id", keep="first", maintain_order=True).collect()

    def _sources(self, pictures: dict[str, dict[str, str]]) -> dict[str, Source]:
        targets = self._targets()
        links = {
            id: (page, label)
            for id, page, label in self.source_rows.select("source_id", "page", "label").rows()
        }
        given = [name for name in Source.__struct_fields__ if name in self.source_rows.columns]
        return {
            row["source_id"]: Source(
                **{name: row[name] for name in given},
                is_agent_note=row["format"] == "note",
                successor=links.get(row["successor_id"]),
                targets=targets.get(row["source_id"], {}),
                pictures=pictures.get(row["source_id"], {}),
            )
            for row in self.source_rows.iter_rows(named=True)
        }

    def _targets(self) -> dict[str, dict[str, Target]]:
        """Where each source's links to other sources lead. Only this audience's sources are known here."""
        links = (
            self.view.scan("passages")
            .select("source_id", "links")
            .explode("links")
            .select("source_id", pl.col("links").struct.field("target"))
            .filter(~pl.col("target").str.contains(_ON_THE_WEB))
            .unique(maintain_order=True)
            .collect()
        )
        if links.is_empty():
            return {}
        rows = self.source_rows.select("source_id", "page", "path", "title").rows()
        library = Library([Citable(path, title, None) for *_, path, title in rows])
        places = {row[0]: place for place, row in enumerate(rows)}
        found = {
            (id, address): place
            for id, address in links.iter_rows()
            if id in places
            and (place := places[id] if address.startswith("#") else library.linked(places[id], address))
            is not None
        }
        linked = pl.col("source_id").is_in([rows[place][0] for place in set(found.values())])
        anchors = self.shown(linked).group_by("passage_id").agg(pl.first("anchor"))
        parts = self.homes.filter(linked).join(anchors, on="passage_id").sort("source_id", "body_start")
        sections = {(id, ""): ("", page) for id, (page, _) in self.main_topics.items()}
        for id, headings, anchor, article in parts.select("source_id", "headings", "anchor", "page").rows():
            for slug in map(_slug, headings):
                sections.setdefault((id, slug), (anchor, article))
        targets: dict[str, dict[str, Target]] = defaultdict(dict)
        for (origin, address), place in found.items():
            id, page, *_ = rows[place]
            section = sections.get((id, _slug(unquote(address.partition("#")[2]))))
            if id != origin or (section and section[0]):
                targets[origin][address] = Target(page, *(section or sections.get((id, ""), ("", page))))
        return targets

    def _load_pictures(self) -> tuple[pl.DataFrame, dict[str, dict[str, str]]]:
        """The table of pictures, and each source's own by their hashes."""
        illustrated = self.view.scan("documents").filter(
            pl.col("document").str.contains('"image_hash":"', literal=True)
        )
        documents = illustrated.collect().join(self.source_rows.select("source_id", "path"), on="source_id")
        blocks = [
            (id, path, block)
            for id, path, document in documents.select("source_id", "path", "document")
            .sort("path")
            .iter_rows()
            for block in decode_document(document).blocks
            if block.image_hash and not block.image.startswith(PAGE)  # a scanned page is shown as its text
        ]
        places = {block.image_hash: (path, block) for _, path, block in blocks}

        def compute(hashes: list[str]) -> pl.DataFrame:
            loaded = ((key, load_image(self._context.workspace, *places[key])) for key in hashes)
            rows = [
                (key, f"pictures/{key[:16]}.{each[0].partition('/')[2]}", each[1])
                for key, each in loaded
                if each
            ]
            return pl.DataFrame(rows, columns(**{KEY: str}, **PICTURES), orient="row")

        pictures = self._context.cache("pictures", PICTURES).rows(
            pl.Series(list(places), dtype=pl.String), compute
        )
        paths = dict(pictures.select(KEY, "path").iter_rows())
        own: dict[str, dict[str, str]] = defaultdict(dict)
        for id, _, block in blocks:
            if block.image_hash in paths:
                own[id][block.image_hash] = paths[block.image_hash]
        return pictures.drop(KEY).sort("path"), own


def as_claims(rows: pl.DataFrame) -> list[ShownClaim]:
    return [ShownClaim(*row) for row in rows.select(ShownClaim.__struct_fields__).iter_rows()]


def _slug(heading: str) -> str:
    return re.sub(r"[\W_]+", "", heading.lower())
