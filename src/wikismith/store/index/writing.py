"""Writes one segment of an index."""

import re
import sqlite3
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from functools import cache, lru_cache
from pathlib import Path

import msgspec
import numpy as np
import polars as pl

from ...core.files import temporary_beside
from ...core.ids import file_digest
from ...core.schemas import SHOWN_STATUSES, columns
from ...text.embeddings import embed
from ...text.words import stem, stop_words, words
from ..decisions import RETRACTED
from ..tables import View

# What is indexed of a source: its passages, and its units.
#
# The units are its title, its claims, and the stretches of text that no claim covers.


# A unit's id is its source's slot followed by its place in the source. The title's place is 0.
# A passage has the id of its first unit.
PLACE_BITS = 24
NAME_SEPARATOR = "\x1f"

_FROM_CLAIMS = columns(
    claim_id=str,
    char_start=int,
    quote=str,
    statement=str,
    kind=str,
    attributed_to=str,
    status=str,
    date=str,
    valid_from=str,
    valid_to=str,
    locator=str,
    block_kind=str,
    duplicate_of=str,
    superseded_by=str,
)
UNITS = columns(id=int, **_FROM_CLAIMS, has_triples=int, subject_id=str, entity_ids=str, names=str)

_OF_A_PASSAGE = columns(passage_id=str, char_start=int, headings=list[str], lead_in=str, text=str)
_HAS_TRIPLES = (pl.col("triples").list.len() > 0).cast(pl.Int64).alias("has_triples")
_LONGEST_STRETCH = 400
_STRETCHES = re.compile(
    rf"\S(?:(?!\n\n).){{0,{_LONGEST_STRETCH}}}(?<!\s)(?!\S)|\S{{1,{_LONGEST_STRETCH}}}", re.S
)
_PARAGRAPHS = re.compile(r"\S(?:.{0,650}(?=\n\n|\Z)|.{0,1400}?(?=\n\n|\Z)|.{0,1400}(?!\S)|\S*)", re.S)
_LEFT_OUT = "[…]"
_WORD_CHARACTER = re.compile(r"[^\W_]")


def source_fingerprints(view: View) -> pl.DataFrame:
    """For each readable source, a hash of all that its units are made from."""

    def summed(*names: str) -> pl.Expr:
        return (pl.struct(*names).hash() % 2**38).sum()

    claims = view.scan("claims").with_columns(_HAS_TRIPLES)
    owners = claims.select("source_id", claim=pl.col("claim_id").hash())
    mentions = (
        view.scan("mentions")
        .select(
            claim=pl.col("claim_id").hash(), mention=pl.struct("entity_id", "surface", "is_subject").hash()
        )
        .join(owners, on="claim")
        .group_by("source_id")
        .agg(of_mentions=summed("claim", "mention"))
    )
    of_claims = claims.group_by("source_id").agg(
        of_claims=summed(*_FROM_CLAIMS, "char_end", "reason", "has_triples")
    )
    sources = (
        view.scan("sources")
        .filter(pl.col("text_hash").is_not_null() & (pl.col("status") != "skipped"))
        .select("source_id", "title", "date", "text_hash", _language(view))
    )
    if "passages" in view.files:
        placed = view.scan("passages").with_columns(
            pl.col("headings").list.join(NAME_SEPARATOR), pl.col("text").str.len_bytes()
        )
        of_passages = placed.group_by("source_id").agg(of_passages=summed(*_OF_A_PASSAGE))
        sources = sources.join(of_passages, on="source_id", how="left")
    return (
        sources.join(of_claims, on="source_id", how="left")
        .join(mentions, on="source_id", how="left")
        .select("source_id", fingerprint=pl.struct(pl.all()).hash().reinterpret(signed=True))
        .collect()
    )


def source_rows(view: View, slots: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The units and passages of the sources in `slots` (`source_id`, `slot`), in the order of their ids."""
    wanted = pl.col("source_id").is_in(slots["source_id"].implode())
    sources = (
        view.scan("sources")
        .filter(wanted)
        .select("source_id", pl.col("title").fill_null(""), "date", "text", _language(view))
        .collect()
    )
    claims = (
        view.scan("claims")
        .filter(wanted & (pl.col("status") != "revised"))
        .select("source_id", "char_end", "reason", *_FROM_CLAIMS, _HAS_TRIPLES)
        .collect()
    )
    shown = claims.filter(pl.col("status").is_in(SHOWN_STATUSES))
    names = (
        view.scan("mentions")
        .join(shown.lazy().select("claim_id"), on="claim_id", how="semi")
        .sort("entity_id", "surface")
        .group_by("claim_id")
        .agg(
            "entity_id",
            pl.col("surface").fill_null(""),
            subject_id=pl.col("entity_id").filter("is_subject").first(),
        )
        .select(
            "claim_id",
            "subject_id",
            entity_ids=pl.col("entity_id").list.join(" "),
            names=pl.col("surface").list.join(NAME_SEPARATOR),
        )
        .collect()
    )
    # A model's wording that the gate refused leaves the source's words findable; a retraction does not.
    withdrawn = (pl.col("statement") == pl.col("quote")) | (pl.col("reason") == RETRACTED)
    covering = claims.filter(pl.col("status").is_in(SHOWN_STATUSES) | withdrawn)
    parts = [
        sources.select("source_id", char_start=-1, quote="title", kind=pl.lit("title")),
        shown.join(names, on="claim_id", how="left"),
        _uncovered(sources, covering),
    ]
    place = pl.int_range(pl.len()).over("slot")
    units = (
        pl.concat(parts, how="diagonal_relaxed")
        .join(slots.join(sources.select("source_id", "title", "language"), on="source_id"), on="source_id")
        .sort("slot", "char_start", "claim_id")
        .with_columns(
            id=pl.col("slot") * 2**PLACE_BITS + place,
            statement=pl.when(pl.col("statement") != pl.col("quote")).then("statement"),
        )
    )
    passages = (
        view.scan("passages").filter(wanted).select("source_id", *_OF_A_PASSAGE).collect()
        if "passages" in view.files
        else _paragraphs(sources)
    )
    hidden = covering.join(shown, on=["source_id", "quote"], how="anti")
    return units, _numbered(_without(passages, hidden), units)


def _language(view: View) -> pl.Expr:
    is_known = "language" in view.scan("sources").collect_schema()
    return (pl.col("language").replace("", None).fill_null("en") if is_known else pl.lit("en")).alias(
        "language"
    )


def _paragraphs(sources: pl.DataFrame) -> pl.DataFrame:
    """In place of the passages that a snapshot of format 1 lacks."""
    rows = [
        (source_id, None, found.start(), list[str](), None, found[0])
        for source_id, text in sources.select("source_id", "text").iter_rows()
        for found in _PARAGRAPHS.finditer(text)
    ]
    return pl.DataFrame(rows, schema=columns(source_id=str, **_OF_A_PASSAGE), orient="row")


def _without(passages: pl.DataFrame, claims: pl.DataFrame) -> pl.DataFrame:
    """A claim that was withdrawn must not be read in the text around another."""
    quotes = dict(claims.sort("char_start", "claim_id").group_by("source_id").agg("quote").iter_rows())
    touched = pl.col("source_id").is_in(list(quotes))

    def cleaned(source_id: str, text: str | None) -> str | None:
        for quote in quotes[source_id]:
            text = text and text.replace(quote, _LEFT_OUT)
        return text

    own = passages.filter(touched)
    own = own.with_columns(
        pl.Series(name, [cleaned(*row) for row in own.select("source_id", name).iter_rows()], pl.String)
        for name in ("lead_in", "text")
    )
    return pl.concat([passages.filter(~touched), own])


def _numbered(passages: pl.DataFrame, units: pl.DataFrame) -> pl.DataFrame:
    """Those that hold a unit, each with the id of its first."""
    passages = passages.sort("char_start").with_row_index("row")
    firsts = (
        units.select("id", "source_id", "char_start", "slot", "title", "language")
        .sort("char_start")
        .join_asof(
            passages.select("source_id", "char_start", "row"),
            on="char_start",
            by="source_id",
            check_sortedness=False,
        )
        .group_by("row")
        .agg(pl.col("id").min(), pl.col("slot", "title", "language").first())
    )
    return passages.join(firsts, on="row").with_columns(pl.col("lead_in").fill_null("")).sort("id")


def _uncovered(sources: pl.DataFrame, claims: pl.DataFrame) -> pl.DataFrame:
    length = pl.col("text").str.len_chars().cast(pl.Int64)
    ends = sources.select("source_id", char_start=length, char_end=length)
    gaps = (
        pl.concat([claims.select(ends.columns), ends])
        .sort("source_id", "char_start")
        .with_columns(start=pl.col("char_end").cum_max().shift(fill_value=0).over("source_id"))
        .filter(pl.col("char_start") - pl.col("start") > 2)
        .group_by("source_id")
        .agg("start", end="char_start")
        .join(sources.select("source_id", "date", "text"), on="source_id")
    )

    def rows() -> Iterator[tuple[str, str | None, int, str]]:
        for source_id, starts, stops, date, text in gaps.iter_rows(buffer_size=64):
            for start, stop in zip(starts, stops, strict=True):
                for stretch in _STRETCHES.finditer(text, start, stop):
                    if _WORD_CHARACTER.search(stretch[0]):
                        yield source_id, date, stretch.start(), stretch[0]

    schema = columns(source_id=str, date=str, char_start=int, quote=str)
    return pl.DataFrame(list(rows()), schema=schema, orient="row").with_columns(kind=pl.lit("text"))


VECTOR_SCALE = 400  # a component of a unit vector is stored as one byte; hardly any is above 0.3

_SLOTS = columns(slot=int, source_id=str, fingerprint=int)
_SOURCES_AT_ONCE = 2000
# FTS5 is given stems with spaces between them, and must leave each one whole.
_FULL_TEXT = """fts5(text, content='', columnsize=0, tokenize="ascii tokenchars '+#.,'")"""
_TABLES = f"""
    PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF;
    CREATE TABLE sources (slot INTEGER PRIMARY KEY, source_id, fingerprint, length, starts, lengths, vectors);
    CREATE TABLE units (id INTEGER PRIMARY KEY, {", ".join(UNITS.names()[1:])});
    CREATE TABLE passages (id INTEGER PRIMARY KEY, passage_id, headings, lead_in, text);
    CREATE VIRTUAL TABLE words USING {_FULL_TEXT};
    CREATE VIRTUAL TABLE headings USING {_FULL_TEXT};
    INSERT INTO words (words, rank) VALUES ('hashsize', 32000000);
"""


def searchable(spelled: Iterable[str], language: str) -> str:
    """Words in lower case as FTS5 gets them, from documents and queries alike. Stop words stay, for names."""
    return " ".join([stem(word, language) for word in spelled])


def entity_word(entity_id: str, is_defined: bool = False) -> str:
    """What is indexed of a claim that mentions the entity by any name, or that says what it is."""
    return "defines" * is_defined + entity_id.replace("-", "")


def read_slots(segment: Path) -> pl.DataFrame:
    with closing(sqlite3.connect(f"{segment.as_uri()}?immutable=1", uri=True)) as index:
        rows = index.execute("SELECT slot, source_id, fingerprint FROM sources").fetchall()
    return pl.DataFrame(rows, schema=_SLOTS, orient="row")


def write_segment(view: View, sources: pl.DataFrame, folder: Path) -> str:
    """`sources` has the slot, id and fingerprint of each. Returns the file's name."""
    temporary = temporary_beside(folder / "segment")
    try:
        with closing(sqlite3.connect(temporary)) as index:
            index.executescript(_TABLES)
            with index:
                for some in sources.iter_slices(_SOURCES_AT_ONCE):
                    _add(index, view, some)
                index.execute("CREATE INDEX by_claim ON units (claim_id)")  # quicker once they are in
                index.execute("CREATE INDEX by_passage ON passages (passage_id)")
        return temporary.replace(folder / f"{file_digest(temporary)}.sqlite").name
    finally:
        temporary.unlink(missing_ok=True)


def _add(index: sqlite3.Connection, view: View, sources: pl.DataFrame) -> None:
    units, passages = source_rows(view, sources.select("source_id", "slot"))
    stored = units.select(UNITS.names())
    index.executemany(f"INSERT INTO units VALUES ({', '.join('?' * stored.width)})", stored.iter_rows())
    index.executemany("INSERT INTO words (rowid, text) VALUES (?, ?)", _unit_words(units))

    by_slot = passages.partition_by("slot", as_dict=True)
    lengths = dict(units.group_by("slot").agg(pl.col("quote").str.len_bytes().sum()).iter_rows())
    for slot, source_id, fingerprint in sources.select(*_SLOTS).iter_rows():
        own = by_slot.get((slot,), passages.clear())
        arrays = _add_passages(index, own)
        row = (slot, source_id, fingerprint, lengths[slot], *(array.tobytes() for array in arrays))
        index.execute("INSERT INTO sources VALUES (?, ?, ?, ?, ?, ?, ?)", row)


def _unit_words(units: pl.DataFrame) -> Iterable[tuple[int, str]]:
    # A header field's statement repeats the title, which is a unit itself.
    statement = pl.when(pl.col("block_kind").ne_missing("field")).then("statement")
    text = pl.concat_str("quote", statement, separator=" ", ignore_nulls=True)
    defined = pl.when(pl.col("kind") == "definition").then("subject_id")
    for unit_id, said, language, entity_ids, subject in units.select(
        "id", text, "language", "entity_ids", defined
    ).iter_rows():
        names = [entity_word(entity_ids or ""), entity_word(subject, is_defined=True) if subject else ""]
        yield unit_id, " ".join([*map(_indexed(language), said.split()), *names])


@cache
def _indexed(language: str) -> Callable[[str], str]:
    """What FTS5 gets for a run of characters between spaces. Most runs come up again and again."""
    return lru_cache(200_000)(lambda run: searchable(words(run), language))


def _add_passages(index: sqlite3.Connection, passages: pl.DataFrame) -> list[np.ndarray]:
    """Returns what a search holds in memory: the id, length and vector of each."""
    meanings, ids, lengths = [], [], []
    for unit_id, passage_id, title, headings, lead_in, text, language in passages.select(
        "id", "passage_id", "title", "headings", "lead_in", "text", "language"
    ).iter_rows():
        row = (unit_id, passage_id, msgspec.json.encode(headings), lead_in, text)
        index.execute("INSERT INTO passages VALUES (?, ?, ?, ?, ?)", row)
        if above := words(" ".join([*headings, lead_in])):
            index.execute(
                "INSERT INTO headings (rowid, text) VALUES (?, ?)", (unit_id, searchable(above, language))
            )
        skipped = stop_words(language)
        meanings.append(
            " ".join([word for word in (*words(title), *above, *words(text)) if word not in skipped])
        )
        ids.append(unit_id)
        lengths.append(len(text))
    vectors = np.clip(np.rint(embed(meanings) * VECTOR_SCALE), -127, 127)
    return [np.array(ids, np.int64), np.array(lengths, np.int32), vectors.astype(np.int8)]
