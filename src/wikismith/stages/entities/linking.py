"""Finds the chosen spellings in every statement, in one pass of an Aho-Corasick automaton."""

import polars as pl

from ...engines.offline.lexicon import UNSPACED

# Each word is wrapped in these marks, in names and statements alike, so that a match is of whole words.
_OPEN, _CLOSE = "\x02", "\x03"
_BETWEEN_WORDS = [*" ,;:!?()[]{}<>\"'`*|=/-\u00a0“”‘’«»—–…·→，。、；：！？（）《》「」『』।،"]
# A stop inside a word is part of it: "Python 3" is not in "Python 3.11".
_STOPS = [f".{mark}" for mark in " ,;:)]\"'”’`["]
_MARKED = {mark: _CLOSE + mark + _OPEN for mark in _BETWEEN_WORDS}
_MARKED_STOPS = {stop: _CLOSE + "." + _OPEN + _MARKED[stop[1]] for stop in _STOPS}
_TEXT = pl.col("text")


def link_names(claims: pl.DataFrame, spellings: pl.DataFrame) -> pl.DataFrame:
    """Columns: row, source, text and key, in reading order. The longest match wins."""
    patterns = spellings.with_columns(pattern=_pattern(_TEXT)).sort(
        pl.col("pattern").str.len_bytes(), "pattern", descending=True
    )
    patterns = patterns.unique("pattern", keep="first", maintain_order=True)
    prose = pl.col("statement").str.replace_all(r"https?://\S+", " ")
    marked = claims.select(_marked(prose)).to_series().rechunk()
    found = marked.str.extract_many(patterns["pattern"].implode(), leftmost=True) if patterns.height else None
    hits = claims.select("row", "source", pattern=pl.lit(found, pl.List(pl.String))).explode("pattern")
    hits = hits.join(patterns, on="pattern", maintain_order="left")
    return _in_their_sense(hits, claims).select("row", "source", "text", "key")


def _marked(text: pl.Expr) -> pl.Expr:
    spaced = (_OPEN + text + " ").str.replace_many(_MARKED_STOPS | _MARKED, leftmost=True)
    return spaced.str.replace_all(f"[{UNSPACED}]+", f"{_CLOSE}${{0}}{_OPEN}")


def _pattern(name: pl.Expr) -> pl.Expr:
    pattern = _marked(name).str.strip_suffix(" " + _OPEN)
    # In a script with no spaces a name may start and end anywhere.
    return pattern.str.strip_prefix(_OPEN + _CLOSE).str.strip_suffix(_OPEN + _CLOSE)


def _in_their_sense(hits: pl.DataFrame, claims: pl.DataFrame) -> pl.DataFrame:
    """An everyday word is the term only in a source that dwells on it: "reinvent the wheel" is no link."""
    everyday = hits.filter("everyday")
    everyday = everyday.with_columns(defines=claims["kind"].gather(everyday["row"]) == "definition")
    passing = (
        everyday.group_by("source", "key")
        .agg(dwells=(pl.len() > 1) | pl.col("defines").any())
        .filter(~pl.col("dwells"))
        .with_columns(everyday=True)
    )
    return hits.join(passing, on=["source", "key", "everyday"], how="anti", maintain_order="left")
