"""A key for each spelling: names that differ only in how they are written share one."""

from functools import cache

import polars as pl

LEGAL_SUFFIX = (
    r"(?i),? (?:ltd|limited|inc|incorporated|corp|corporation|co|company|llc|llp|plc|gmbh|ag|s\.?a|b\.?v)\.?$"
)
_ACRONYM = r"^(?:\p{Lu}[.&-]?){2,}s?$"
_RESPELLINGS = {  # "\n" stands for the end of the name
    " limited\n": " ltd",
    " incorporated\n": " inc",
    " corporation\n": " corp",
    " company\n": " co",
    "saint ": "st ",
    "&": "and",
    "isation": "ization",
    "centre": "center",
    "theatre": "theater",
} | {f"{stem}our": f"{stem}or" for stem in ("col", "harb", "lab", "behavi", "neighb")}


def key_of(text: pl.Expr) -> pl.Expr:
    """Letter case, accents, spaces and stops are dropped. Numbers are kept whole, and so are an
    acronym's capitals: "US" is not "us"."""
    # Only accents on Latin letters: in other scripts a mark makes another word.
    plain = text.str.replace(r"^[Tt]he ", "").str.normalize("NFKD")
    plain = plain.str.replace_all(r"([A-Za-z])[\u0300-\u036f]+", "$1")
    folded = (
        (plain.str.to_lowercase() + "\n")
        .str.replace_many(_RESPELLINGS, leftmost=True)
        .str.replace_all(r"(\d)[.,](\d)", "$1·$2")
        .str.replace_all(r"(\d)[ -]+(\d)", "$1/$2")
        .str.replace_many(dict.fromkeys(" \n\t.,'’\"“”`‐–-", ""))
        .str.replace_all(r"(\pL)0*(\d)", "$1 $2")
    )
    letters = plain.str.replace_all(r"[.-]", "").str.strip_suffix("s")
    return pl.when(plain.str.contains(_ACRONYM)).then(letters).otherwise(folded)


def keys_of(texts: list[str]) -> list[str]:
    return pl.select(key_of(pl.lit(pl.Series(texts, dtype=pl.String)))).to_series().to_list()


def plural_of(text: pl.Expr) -> pl.Expr:
    return (
        pl.when(text.str.contains(r"[^aeou]y$"))
        .then(text.str.strip_suffix("y") + "ies")
        .when(text.str.contains(r"(?:s|x|ch|sh)$"))
        .then(text + "es")
        .otherwise(text + "s")
    )


def capitalised(text: pl.Expr) -> pl.Expr:
    return text.str.head(1).str.to_uppercase() + text.str.slice(1)


def is_lower(text: pl.Expr) -> pl.Expr:
    return text.str.contains(r"^\p{Ll}[^\p{Lu}]*$")


def numbers_in(text: pl.Expr) -> pl.Expr:
    """The digits and Roman numerals that tell one member of a series from another."""
    return text.str.extract_all(r"\d+|\b[IVX]{1,4}$|\b[JS]r\b").list.join(" ")


def commonness(word: pl.Expr) -> pl.Expr:
    """How often English uses a word, on the Zipf scale: 6 for "people", 4.5 for "wheel", 0 if rare."""
    words, scores = _english()

    def look_up(batch: pl.Series) -> pl.Series:
        # A search, since a join would hash the whole list at each of many small calls.
        places = words.search_sorted(batch).clip(upper_bound=len(words) - 1)
        return scores.gather(places) * words.gather(places).eq_missing(batch).cast(pl.Float64)

    return word.str.to_lowercase().map_batches(look_up, return_dtype=pl.Float64, is_elementwise=True)


@cache
def _english() -> tuple[pl.Series, pl.Series]:
    import wordfreq

    frequencies = wordfreq.get_frequency_dict("en", "small")
    listed = pl.DataFrame({"word": list(frequencies), "frequency": list(frequencies.values())})
    listed = listed.select("word", score=(pl.col("frequency").log10() + 9).round(2))
    # A form of a word is as ordinary as the word, however rare it is itself.
    word, stem = pl.col("word"), pl.col("word").str.strip_suffix("e")
    forms = [plural_of(word), stem + "ed", stem + "ing", word + "ly"]
    derived = [listed.filter(word.str.len_chars() > 3).with_columns(word=form) for form in forms]
    known = pl.concat([listed, *derived]).group_by("word").agg(pl.col("score").max()).sort("word").rechunk()
    return known["word"], known["score"]
