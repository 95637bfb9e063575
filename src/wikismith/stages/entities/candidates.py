"""Every name that an engine offered, with the claim that it came from."""

import polars as pl

from ...core.vocabulary import Vocabulary
from ...engines.offline.lexicon import FUNCTION_WORDS, HEADS, NEVER_A_NAME, any_of
from .spellings import is_lower, key_of, plural_of

_LONGEST_NAME = 120
_ONE_CAPITAL = r"^\p{Lu}\p{Ll}+$"
_TEXT, _KEY = pl.col("text"), pl.col("key")


def tidy(text: pl.Expr) -> pl.Expr:
    return text.str.strip_chars(' `"“”*').str.strip_prefix("the ")


def offered_names(claims: pl.DataFrame, triples: pl.DataFrame, vocabulary: Vocabulary) -> pl.DataFrame:
    """Columns: row, source, wording, text, basis, category and key."""
    named = claims.select("row", "names").explode("names").unnest("names").drop_nulls("text")
    ends = _ends_of_triples(triples, vocabulary).with_columns(tidy(_TEXT))
    offered = pl.concat([named.with_columns(tidy(_TEXT)), _cut_as_named(ends, named)])
    # Code is spelled exactly: `build-system` is not "build system", nor `pep517` "PEP 517".
    keeps_its_marks = pl.col("is_code") & _TEXT.str.contains(r"^[^\p{Lu}]+$|^\D*[.-]\D*$")
    spellings = (
        offered.group_by("text")
        .agg(
            uses=pl.len(),
            sure=(pl.col("basis") != "capital").sum(),
            is_code=(pl.col("basis") == "identifier").sum() * 2 > (pl.col("basis") != "defined").sum(),
        )
        .filter(_TEXT.str.len_chars().is_between(2, _LONGEST_NAME), _TEXT.str.contains(r"\pL"))
        .filter(~_TEXT.str.to_lowercase().is_in(NEVER_A_NAME) | _TEXT.is_in(["US", "WHO", "IT"]))
        .select(
            "text",
            "uses",
            "sure",
            key=pl.when(keeps_its_marks).then(_TEXT.str.to_lowercase()).otherwise(key_of(_TEXT)),
        )
    )
    offered = offered.join(_pool_plurals(_part_run_together(spellings)), on="text", maintain_order="left")
    return offered.with_columns(claims.select("source", "wording")[offered["row"]])


def _ends_of_triples(triples: pl.DataFrame, vocabulary: Vocabulary) -> pl.DataFrame:
    sorts = {name: vocabulary[name].object for name in triples["predicate"].unique() if name in vocabulary}
    sort = pl.col("predicate").replace_strict(
        sorts | {"alias": "name"}, default="text", return_dtype=pl.String
    )
    category = pl.when(sort.is_in(["person", "place"])).then(sort).otherwise(pl.lit(""))
    of_names = triples.filter(~sort.is_in(["date", "text"]))
    basis = pl.when(pl.col("predicate") == "alias").then(pl.lit("defined")).otherwise(pl.lit("triple"))
    ends = [
        triples.select("row", text="subject", basis=basis, category=pl.lit("")),
        of_names.select("row", text="object", basis=basis, category=category),
        of_names.select("row", text="replaces", basis=basis, category=category),
    ]
    looks_named = _TEXT.str.contains(r"^(?:the )?\p{Lu}\S*(?:(?: \S+){0,6} [\p{Lu}\d]\S*)?$")
    looks_named &= ~_TEXT.str.contains(rf"^(?i:{any_of(FUNCTION_WORDS - {'the'})}) ")
    return pl.concat(ends).filter(looks_named | (pl.col("basis") == "defined"))


def _cut_as_named(ends: pl.DataFrame, named: pl.DataFrame) -> pl.DataFrame:
    """Drops an end that overlaps one of its claim's names without being it: "Chairman Jane Doe"."""
    other = pl.col("other")
    pairs = ends.select("row", "text").join(
        named.filter(~is_lower(_TEXT)).select("row", other="text"), on="row"
    )
    overlaps = _TEXT.str.contains(other, literal=True) | other.str.contains(_TEXT, literal=True)
    miscut = pairs.filter(overlaps).join(named, on=["row", "text"], how="anti")
    return ends.join(miscut, on=["row", "text"], how="anti", maintain_order="left")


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
    return spellings.select("text", key=pl.coalesce(pl.when(is_a_noun).then("singular"), "key"))
