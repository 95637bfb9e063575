"""Gives each offered spelling its key, in the light of the other spellings that the corpus has."""

import polars as pl

from ...engines.offline.lexicon import HEADS, NEVER_A_NAME
from .spellings import is_lower, key_of, plural_of

_LONGEST_NAME = 120
_ONE_CAPITAL = r"^\p{Lu}\p{Ll}+$"
_TEXT, _KEY = pl.col("text"), pl.col("key")


def assign_keys(forms: pl.DataFrame) -> pl.DataFrame:
    """Adds the columns key, lower and is_plural, and drops what cannot be a name."""
    return _pool_plurals(_part_run_together(_with_keys(forms)))


def _with_keys(forms: pl.DataFrame) -> pl.DataFrame:
    forms = forms.with_columns(lower=is_lower(_TEXT))
    # Most phrases occur once, and are dropped before the costlier work.
    is_passing = pl.col("lower") & (pl.col("sure") + pl.col("code") == 0) & (pl.col("uses") < 2)
    stem = _TEXT.str.strip_suffix("s")
    forms = forms.filter(~is_passing | stem.is_in(stem.filter(~is_passing).implode()))
    forms = forms.filter(
        _TEXT.str.len_chars().is_between(2, _LONGEST_NAME),
        _TEXT.str.contains(r"\pL"),
        ~_TEXT.str.to_lowercase().is_in(NEVER_A_NAME) | _TEXT.is_in(["US", "WHO", "IT"]),
    )
    # Code is spelled exactly: `build-system` is not "build system", nor `pep517` "PEP 517".
    is_code = (pl.col("code") * 2 > pl.col("uses") - pl.col("stated")) & _TEXT.str.contains(
        r"^[^\p{Lu}]+$|^\D*[.-]\D*$"
    )
    is_a_class = (pl.col("code") == pl.col("uses")) & _TEXT.str.contains(r"^(?:\p{Lu}\p{Ll}+){2,}$")
    return forms.with_columns(
        key=pl.when(is_a_class)
        .then(_TEXT)
        .when(is_code)
        .then(_TEXT.str.to_lowercase())
        .otherwise(key_of(_TEXT))
    )


def _part_run_together(spellings: pl.DataFrame) -> pl.DataFrame:
    """ "OpenAI" is "Open AI" and "lockfile" is "lock file", but "Robinhood" is not "Robin Hood"."""
    spaced = spellings.filter(_TEXT.str.contains(" "), ~_TEXT.str.starts_with("The "))["key"].implode()
    joined = spellings.filter(_TEXT.str.contains(r"^\p{Ll}+$|^\S+\p{Lu}\S*$"))["key"].implode()
    is_apart = (
        _TEXT.str.contains(_ONE_CAPITAL) & _KEY.is_in(spaced) & ~_KEY.is_in(joined) & (pl.col("sure") > 0)
    )
    return spellings.with_columns(key=pl.when(is_apart).then(_KEY + "+").otherwise(_KEY))


def _pool_plurals(spellings: pl.DataFrame) -> pl.DataFrame:
    """A common noun's plural takes the singular's key. "Williams" and "Gates" keep their own."""
    last_word = _TEXT.str.extract(r" (\w+)$").str.to_lowercase()
    countable = spellings.filter(is_lower(_TEXT) | last_word.is_in(list(HEADS)))
    singulars = (
        countable.select(singular="key", key=plural_of(_KEY))
        .filter(pl.col("singular").str.len_chars() > 2, ~_KEY.str.ends_with("ics"))
        .group_by("key")
        .agg(pl.col("singular").max())
    )
    as_nouns = spellings.filter(is_lower(_TEXT)).group_by("key").agg(as_noun=pl.col("uses").sum())
    spellings = spellings.join(singulars, on="key", how="left").join(as_nouns, on="key", how="left")
    is_a_noun = (
        is_lower(_TEXT) | _TEXT.str.contains(" ") | (pl.col("as_noun").fill_null(0) >= pl.col("sure") * 3)
    )
    pooled = pl.coalesce(pl.when(is_a_noun).then("singular"), "key")
    return spellings.with_columns(key=pooled, is_plural=pooled != _KEY).drop("singular", "as_noun")
