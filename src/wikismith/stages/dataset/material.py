"""What a snapshot offers to teach: its sources, each with its standing and its claims."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import msgspec
import polars as pl

from ...core.settings.sections import DatasetSettings
from ...store.cache import KEY
from ...store.decisions import RETRACTED
from ...store.tables import View

TABLES = ("sources", "documents", "claims", "facts", "standings", "topics", "topic_passages")
_CLAIMS_AT_ONCE = 50_000
_FEWEST_WITH_A_FOOTER = 3  # documents with different titles
_LONGEST_FOOTER = 6  # sentences


class Successor(msgspec.Struct, frozen=True):
    claim_id: str
    quote: str
    date: str | None
    path: str


class DatasetClaim(msgspec.Struct, frozen=True):
    claim_id: str
    char_start: int
    char_end: int
    quote: str
    status: str
    must_go: bool  # its words are out of date, disputed or refused
    in_footer: bool
    names: list[str]
    successor: Successor | None  # the current claim that superseded it


class DatasetSource(msgspec.Struct, frozen=True):
    source_id: str
    path: str
    title: str  # tells it from every other source, by its date, folder or file if need be
    own_title: str  # empty if the title is the file's name, which must stay out of prompts
    told_by_file: bool  # only its file's name, in the title, tells it from another
    date: str
    language: str
    format: str
    standing: str
    successor_title: str
    successor_path: str
    successor_claim_id: str
    document: str
    claims: list[DatasetClaim]  # in order


@dataclass(frozen=True)
class DatasetMaterial:
    view: View
    sources: pl.DataFrame  # with a cache key that covers all of a `DatasetSource`
    claims: pl.DataFrame
    topics: pl.DataFrame  # a row for each passage of each topic

    def without(self, paths: Sequence[str]) -> "DatasetMaterial":
        """`paths` are files or folders under raw/."""
        gone = pl.any_horizontal(False, *(is_under(pl.col("path"), path) for path in paths))
        return replace(self, sources=self.sources.filter(~gone), claims=self.claims.filter(~gone))

    def batches(self, keys: list[str]) -> Iterator[dict[str, DatasetSource]]:
        """The sources with these keys, a bounded amount at a time."""
        wanted = self.sources.filter(pl.col(KEY).is_in(keys))
        for some in wanted.with_columns(batch=pl.col("count").cum_sum() // _CLAIMS_AT_ONCE).partition_by(
            "batch"
        ):
            own = pl.col("source_id").is_in(some["source_id"].implode())
            documents = self.view.scan("documents").filter(own).select("source_id", "document").collect()
            claims = (
                self.claims.filter(own)
                .sort("char_start", "claim_id")
                .group_by("source_id")
                .agg(claims=pl.struct(DatasetClaim.__struct_fields__))
            )
            some = some.join(documents, on="source_id", maintain_order="left").join(
                claims, on="source_id", maintain_order="left"
            )
            lines = some.select(DatasetSource.__struct_fields__).write_ndjson()
            yield dict(zip(some[KEY], _decode_sources(lines), strict=True))


_decode_sources = msgspec.json.Decoder(DatasetSource).decode_lines


def is_under(path: pl.Expr, top: str) -> pl.Expr:
    return (path == top) | path.str.starts_with(top.rstrip("/") + "/")


def gather(view: View, settings: DatasetSettings) -> DatasetMaterial:
    sources = view.read("sources", "source_id", "path", "title", "titled", "date", "format", "language")
    if not settings.include_notes:
        sources = sources.filter(pl.col("format").ne_missing("note"))
    sources = sources.join(view.read("documents", "source_id", "document_hash"), on="source_id")
    # A text that is too short to tell is taken to be in the language of the others.
    language = pl.when(pl.col("language") != "").then("language")
    sources = sources.with_columns(language.fill_null(language.drop_nulls().mode().min()).fill_null("en"))
    claims = _claims(view, sources)
    content = claims.select(DatasetClaim.__struct_fields__).hash_rows()
    is_first = pl.col("char_start") == pl.col("char_start").min()
    summed = (
        claims.select("source_id", "claim_id", "char_start", content=content)
        .group_by("source_id")
        .agg(pl.sum("content"), count=pl.len(), first_claim_id=pl.col("claim_id").filter(is_first).min())
    )
    sources = _with_standings(view, _with_titles(sources.join(summed, on="source_id")))
    described = [name for name in DatasetSource.__struct_fields__ if name not in ("document", "claims")]
    sources = sources.with_columns(pl.col(described).exclude("told_by_file").fill_null(""))
    key = pl.concat_str(*described, "document_hash", "content", separator="\n").hash().cast(pl.String)
    return DatasetMaterial(
        view, sources.with_columns((pl.col("source_id") + key).alias(KEY)).sort("path"), claims, _topics(view)
    )


def _topics(view: View) -> pl.DataFrame:
    return view.read("topics", "topic_id", "title").join(
        view.read("topic_passages", "topic_id", "passage_id"), on="topic_id"
    )


def _claims(view: View, sources: pl.DataFrame) -> pl.DataFrame:
    status = pl.col("status")
    # Where the gate refused a model's statement, the sentence that it misread is still sound.
    refused = (pl.col("reason") == RETRACTED) | (pl.col("statement") == pl.col("quote"))
    must_go = pl.when(status == "rejected").then(refused.fill_null(False)).otherwise(status != "current")
    claims = (
        view.scan("claims")
        .filter(status != "revised", pl.col("passage_id").is_not_null())
        .join(sources.lazy().select("source_id", "path"), on="source_id", maintain_order="left")
        .select(
            *("source_id", "claim_id", "passage_id", "char_start", "char_end", "quote", "status", "date"),
            *("path", "superseded_by", "block_kind", "model", "checked_by"),
            must_go=must_go,
            names=pl.col("names").list.eval(pl.element().struct.field("text")).fill_null([]),
        )
        .collect()
    )
    is_successor = pl.col("claim_id").is_in(claims["superseded_by"].drop_nulls().implode())
    successors = claims.filter(is_successor, status="current").select(
        superseded_by="claim_id", successor=pl.struct(Successor.__struct_fields__)
    )
    later = claims.select("superseded_by").join(
        successors, on="superseded_by", how="left", maintain_order="left"
    )
    in_footer = pl.col("claim_id").is_in(_footers(claims, sources).implode())
    return claims.with_columns(later["successor"], in_footer=in_footer)


def _footers(claims: pl.DataFrame, sources: pl.DataFrame) -> pl.Series:
    """The claims in a run of sentences at a document's end that stand at the end of several others too."""
    titles = sources.select("source_id", pl.col("title").str.to_lowercase())
    place = pl.col("char_start").rank("min", descending=True).over("source_id")
    ends = (
        claims.filter(place <= _LONGEST_FOOTER)
        .sort("source_id", "char_start", "claim_id")
        .group_by("source_id", maintain_order=True)
        .tail(_LONGEST_FOOTER)
        .join(titles, on="source_id", maintain_order="left")
    )
    is_common = pl.col("title").n_unique().over("quote") >= _FEWEST_WITH_A_FOOTER
    ends = ends.with_columns(common=is_common & pl.col("block_kind").is_in(["paragraph", "quote"]))
    footers = ends.filter(pl.col("common").cum_min(reverse=True).over("source_id").cast(pl.Boolean))
    return footers["claim_id"]


def _with_titles(sources: pl.DataFrame) -> pl.DataFrame:
    title = pl.col("title").str.replace(r"^\d{1,4}[.)] +|^0\d+[-_ ]+", "")
    title = title.str.replace_all(r"\*+([^*]+)\*+", "$1")  # emphasis, which a title in front matter keeps
    spaced = pl.when(pl.col("titled") | ~title.str.contains(r"\p{L}")).then(title)
    sources = sources.with_columns(
        own_title=pl.when("titled").then("title"),
        title=spaced.otherwise(title.str.replace_all(r"_|(\p{L})-(\p{L})", "$1 $2")),
    )
    folder = pl.col("path").str.extract(r"([^/]+)/[^/]+$")
    file = pl.col("path").str.extract(r"([^/]+?)(?:\.\w+)?$")
    for detail in (pl.col("date"), folder, file):
        varies = (detail.n_unique() > 1) & (pl.col("document_hash").n_unique() > 1)  # copies share a title
        tells_apart = varies.over(pl.col("title").str.to_lowercase())
        longer = pl.format("{} ({})", "title", detail)
        sources = sources.with_columns(
            title=pl.coalesce(pl.when(tells_apart).then(longer), "title"),
            told_by_file=tells_apart.fill_null(False) & (detail is file),
        )
    return sources


def _with_standings(view: View, sources: pl.DataFrame) -> pl.DataFrame:
    successors = sources.select(
        successor_id="source_id",
        successor_title="title",
        successor_path="path",
        successor_claim_id="first_claim_id",
    )
    standings = view.read("standings", "source_id", "standing", "successor_id")
    return sources.join(standings, on="source_id", how="left").join(successors, on="successor_id", how="left")
