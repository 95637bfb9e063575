"""Finds the chosen spellings in every statement, in one pass of an Aho-Corasick automaton."""

import polars as pl

from ...engines.offline.lexicon import UNSPACED
from .choosing import COMMON_NOUN

# Each word is wrapped in these marks, in names and statements alike, so that a match is of whole words.
_OPEN, _CLOSE = "\x02", "\x03"
_BETWEEN_WORDS = [*" ,;:!?()[]{}<>\"'`*|=/-\u00a0“”‘’«»—–…·→，。、；：！？（）《》「」『』।،"]
# A stop inside a word is part of it: "Python 3" is not in "Python 3.11".
_STOPS = [f".{mark}" for mark in " ,;:)]\"'”’`["]
_MARKED = {mark: _CLOSE + mark + _OPEN for mark in _BETWEEN_WORDS}
_MARKED_STOPS = {stop: _CLOSE + "." + _OPEN + _MARKED[stop[1]] for stop in _STOPS}
_TEXT = pl.col("text")


def link_names(claims: pl.DataFrame, spellings: pl.DataFrame, offered: pl.DataFrame) -> pl.DataFrame:
    """Columns: row, source, text and key, in reading order. The longest match wins."""
    patterns = spellings.with_columns(pattern=_pattern(_TEXT)).sort(
        pl.col("pattern").str.len_bytes(), "pattern", descending=True
    )
    patterns = patterns.unique("pattern", keep="first", maintain_order=True)
    # An address names nothing, and "this RFC" is the document itself.
    prose = pl.col("statement").str.replace_all(r"https?://\S+|[Tt]his [A-Z]{2,8}[ ,.'’]", " ; ")
    marked = claims.select(_marked(prose)).to_series().rechunk()
    found = marked.str.extract_many(patterns["pattern"].implode(), leftmost=True) if patterns.height else None
    hits = claims.select("row", "source", pattern=pl.lit(found, pl.List(pl.String))).explode("pattern")
    hits = hits.join(patterns, on="pattern", maintain_order="left")
    return _in_their_sense(hits, offered).select("row", "source", "text", "key")


def _marked(text: pl.Expr) -> pl.Expr:
    spaced = (_OPEN + text + " ").str.replace_many(_MARKED_STOPS | _MARKED, leftmost=True)
    return spaced.str.replace_all(f"[{UNSPACED}]+", f"{_CLOSE}${{0}}{_OPEN}")


def _pattern(name: pl.Expr) -> pl.Expr:
    pattern = _marked(name).str.strip_suffix(" " + _OPEN)
    # In a script with no spaces a name may start and end anywhere.
    return pattern.str.strip_prefix(_OPEN + _CLOSE).str.strip_suffix(_OPEN + _CLOSE)


def _in_their_sense(hits: pl.DataFrame, offered: pl.DataFrame) -> pl.DataFrame:
    """An everyday word counts only in a source that dwells on it: "reinvent the wheel" is no link."""
    basis = pl.col("basis")
    offers = offered.join(hits.filter("everyday"), on="text", how="semi")
    dwelt_on = (
        offers.group_by("source", key=pl.col("key"))
        .agg(dwells=((basis == "phrase").sum() > 1) | (~basis.is_in(["phrase", "capital"])).any())
        .filter("dwells")
    )
    hits = hits.with_columns(offered_as=pl.col("key").str.strip_suffix(COMMON_NOUN))
    hits = hits.join(
        dwelt_on,
        left_on=["source", "offered_as"],
        right_on=["source", "key"],
        how="left",
        maintain_order="left",
    )
    return hits.filter(~pl.col("everyday") | pl.col("dwells"))
