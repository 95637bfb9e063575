"""Finds the chosen spellings in every statement, in one pass of an Aho-Corasick automaton."""

import polars as pl

from ...engines.offline.lexicon import UNSPACED
from .candidates import Offers

# Each word is wrapped in these marks, in names and statements alike, so that a match is of whole words.
_OPEN, _CLOSE = "\x02", "\x03"
_BETWEEN_WORDS = [*" ,;:!?()[]{}<>\"'`*|=/-\u00a0“”‘’«»—–…·→，。、；：！？（）《》「」『』।،"]
# A stop inside a word is part of it: "Python 3" is not in "Python 3.11".
_STOPS = [f".{mark}" for mark in " ,;:)]\"'”’`["]
_MARKED = {mark: _CLOSE + mark + _OPEN for mark in _BETWEEN_WORDS}
_MARKED_STOPS = {stop: _CLOSE + "." + _OPEN + _MARKED[stop[1]] for stop in _STOPS}
_TEXT = pl.col("text")


def link_names(claims: pl.DataFrame, spellings: pl.DataFrame) -> pl.DataFrame:
    """Columns: row and spelling (a place in `spellings`), in reading order. The longest match wins."""
    patterns = spellings.select(pattern=_pattern(_TEXT)).with_row_index("spelling")
    patterns = patterns.sort(pl.col("pattern").str.len_bytes(), descending=True)
    if patterns.is_empty():
        return pl.DataFrame(schema={"row": pl.UInt32, "spelling": pl.UInt32})
    # An address names nothing, and "this RFC" is the document itself.
    prose = pl.col("statement").str.replace_all(r"https?://\S+|[Tt]his [A-Z]{2,8}[ ,.'’]", " ; ")
    marked = claims.select(_marked(prose)).to_series().rechunk()
    found = marked.str.extract_many(patterns["pattern"].implode(), leftmost=True)
    hits = claims.select("row", pattern=found).explode("pattern")
    return hits.join(patterns, on="pattern", maintain_order="left").drop("pattern")


def uses_of(
    hits: pl.DataFrame, claims: pl.DataFrame, spellings: pl.DataFrame, offers: Offers
) -> pl.DataFrame:
    """A row for each spelling in each source, with its first `row` and the places of its `hits`."""
    hits = hits.with_columns(claims.select("source", "is_original")[hits["row"]]).with_row_index("hits")
    uses = hits.group_by("source", "spelling", maintain_order=True).agg(
        "hits",
        pl.col("row").first(),
        pl.col("is_subject", "is_original").any(),
        count=pl.col("is_original").sum(),
    )
    return _in_their_sense(uses.with_columns(spellings[uses["spelling"]]), spellings, offers)


def _marked(text: pl.Expr) -> pl.Expr:
    spaced = (_OPEN + text + " ").str.replace_many(_MARKED_STOPS | _MARKED, leftmost=True)
    return spaced.str.replace_all(f"[{UNSPACED}]+", f"{_CLOSE}${{0}}{_OPEN}")


def _pattern(name: pl.Expr) -> pl.Expr:
    pattern = _marked(name).str.strip_suffix(" " + _OPEN)
    # In a script with no spaces a name may start and end anywhere.
    return pattern.str.strip_prefix(_OPEN + _CLOSE).str.strip_suffix(_OPEN + _CLOSE)


def _in_their_sense(uses: pl.DataFrame, spellings: pl.DataFrame, offers: Offers) -> pl.DataFrame:
    """An everyday word counts only in a source that dwells on it: "reinvent the wheel" is no link."""
    everyday = spellings.filter("everyday")
    offered = offers.by_source.filter("dwells", _TEXT.is_in(everyday["text"].implode())).join(
        everyday, on="text"
    )
    passing = uses.filter("everyday").join(offered, on=["source", "key"], how="anti")
    return uses.join(passing, on=["source", "spelling"], how="anti", maintain_order="left")
