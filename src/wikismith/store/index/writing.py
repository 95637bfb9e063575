"""Brings an index up to a snapshot, source by source. An empty index is only the extreme case."""

import sqlite3
from itertools import count, islice

import polars as pl

from ...core.schemas import columns
from ..tables import View
from .units import PLACE_BITS, UNITS, source_fingerprints, source_units
from .words import DEFINES, TOKENIZER, searchable_column

_SLOTS = columns(slot=int, source_id=str, fingerprint=int, length=int)
_ROWS_AT_ONCE = 50_000


def create_tables(index: sqlite3.Connection) -> None:
    index.executescript(f"""
        CREATE TABLE sources (slot INTEGER PRIMARY KEY, {", ".join(_SLOTS.names()[1:])});
        CREATE TABLE units (id INTEGER PRIMARY KEY, {", ".join(UNITS.names()[1:])});
        CREATE VIRTUAL TABLE words USING fts5(text, content='', columnsize=0, tokenize="{TOKENIZER}");
        CREATE VIRTUAL TABLE answers USING fts5(path UNINDEXED, text, tokenize="{TOKENIZER}");
        INSERT INTO words (words, rank) VALUES ('hashsize', 32000000);
    """)


def update(index: sqlite3.Connection, view: View) -> None:
    held = pl.DataFrame(index.execute("SELECT * FROM sources").fetchall(), schema=_SLOTS, orient="row")
    wanted = source_fingerprints(view)
    same = ["source_id", "fingerprint"]
    for slot in held.join(wanted, on=same, how="anti")["slot"].sort():
        _remove(index, slot)

    taken = set(held.join(wanted, on=same, how="semi")["slot"])
    new = wanted.join(held, on=same, how="anti").sort("source_id")
    free = islice((slot for slot in count() if slot not in taken), new.height)
    if new.height:
        _add(index, view, new.with_columns(slot=pl.Series(list(free), dtype=pl.Int64)))
    index.execute("CREATE INDEX IF NOT EXISTS by_claim ON units (claim_id)")  # quicker once they are in
    _replace_answers(index, view)


def _words(units: pl.DataFrame) -> pl.DataFrame:
    # A header field's statement repeats the title, which is a unit itself.
    statement = pl.when(pl.col("block_kind").ne_missing("field")).then("statement")
    text = searchable_column(pl.concat_str("quote", statement, separator=" ", ignore_nulls=True))
    defined = pl.when(pl.col("kind") == "definition").then(DEFINES + pl.col("subject_id"))
    ids = (column.str.replace_all("-", "", literal=True) for column in (pl.col("entity_ids"), defined))
    return units.select("id", text=pl.concat_str(text, *ids, separator=" ", ignore_nulls=True))


def _remove(index: sqlite3.Connection, slot: int) -> None:
    span = (slot << PLACE_BITS, (slot + 1) << PLACE_BITS)
    rows = index.execute("SELECT * FROM units WHERE id >= ? AND id < ?", span).fetchall()
    # FTS5 keeps no copy of the text here, so it must be told what it is to take out.
    words = _words(pl.DataFrame(rows, schema=UNITS, orient="row"))
    index.executemany("INSERT INTO words (words, rowid, text) VALUES ('delete', ?, ?)", words.iter_rows())
    index.execute("DELETE FROM units WHERE id >= ? AND id < ?", span)
    index.execute("DELETE FROM sources WHERE slot = ?", (slot,))


def _add(index: sqlite3.Connection, view: View, sources: pl.DataFrame) -> None:
    units = source_units(view, sources.select("source_id", "slot"))
    for rows in units.iter_slices(_ROWS_AT_ONCE):
        index.executemany(f"INSERT INTO units VALUES ({', '.join('?' * rows.width)})", rows.rows())
        index.executemany("INSERT INTO words (rowid, text) VALUES (?, ?)", _words(rows).rows())
    lengths = units.group_by(slot=pl.col("id") // 2**PLACE_BITS).agg(
        length=pl.col("quote").str.len_bytes().sum()
    )
    index.executemany(
        "INSERT INTO sources VALUES (?, ?, ?, ?)", sources.join(lengths, on="slot").select(*_SLOTS).rows()
    )


def _replace_answers(index: sqlite3.Connection, view: View) -> None:
    index.execute("DELETE FROM answers")
    answers = view.scan("pages").filter(pl.col("kind") == "answer")
    text = searchable_column(pl.concat_str("title", "summary", separator=" ", ignore_nulls=True))
    index.executemany("INSERT INTO answers VALUES (?, ?)", answers.select("path", text).collect().rows())
