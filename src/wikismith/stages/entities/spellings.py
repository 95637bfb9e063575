"""A key for each spelling: names that differ only in how they are written share one."""

from functools import cache

import polars as pl

LEGAL_SUFFIX = (
    r"(?i),? (?:ltd|limited|inc|incorporated|corp|corporation|co|company|llc|llp|plc|gmbh|ag|s\.?a|b\.?v)\.?$"
)
_ACRONYM = r"^(?:\p{Lu}[.&]?){2,}s?$"
_RESPELLINGS = {
    r",? limited$": " ltd",
    r",? incorporated$": " inc",
    r",? corporation$": " corp",
    r",? company$": " co",
    r"\bsaint ": "st ",
    r"&": "and",
    r"isation": "ization",
    r"\b(cent|theat)re\b": "${1}er",
    r"\b(col|harb|lab|behavi|neighb)our": "${1}or",
}


def key_of(text: pl.Expr, is_code: pl.Expr | bool = False) -> pl.Expr:
    """Letter case, accents, spaces and stops are dropped. Numbers are kept whole, and so are an
    acronym's capitals ("US" is not "us") and the marks in code (`build-system` is not "build system")."""
    text = text.str.strip_prefix("The ").str.strip_prefix("the ")
    # Only accents on Latin letters: in other scripts a mark makes another word.
    plain = text.str.normalize("NFKD").str.replace_all(r"([A-Za-z])[\u0300-\u036f]+", "$1")
    folded = plain.str.to_lowercase()
    for pattern, replacement in _RESPELLINGS.items():
        folded = folded.str.replace_all(pattern, replacement)
    folded = (
        folded.str.replace_all(r"(\d)[.,](\d)", "$1·$2")
        .str.replace_all(r"(\d)[ -]+(\d)", "$1/$2")
        .str.replace_all(r"[\s.,'’\"“”`‐–-]+", "")
        .str.replace_all(r"(\pL)0*(\d)", "$1 $2")
    )
    return (
        pl.when(plain.str.contains(_ACRONYM))
        .then(plain.str.replace_all(".", "", literal=True).str.strip_suffix("s"))
        .when(pl.lit(is_code) if isinstance(is_code, bool) else is_code & ~text.str.contains(r"[\p{Lu} ]"))
        .then(text.str.strip_prefix("."))
        .otherwise(folded)
    )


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
    return word.str.to_lowercase().replace_strict(words, scores, default=0.0, return_dtype=pl.Float64)


@cache
def _english() -> tuple[pl.Series, pl.Series]:
    import wordfreq

    frequencies = wordfreq.get_frequency_dict("en", "small")
    listed = pl.DataFrame({"word": list(frequencies), "frequency": list(frequencies.values())})
    listed = listed.select("word", score=(pl.col("frequency").log10() + 9).round(2))
    # The list ends at about 3, so rarer forms of its words are added.
    word, stem = pl.col("word"), pl.col("word").str.strip_suffix("e")
    forms = [plural_of(word), stem + "ed", stem + "ing", word + "ly"]
    derived = [listed.filter(word.str.len_chars() > 3).select(word=form, score=2.9) for form in forms]
    known = pl.concat([listed, *derived]).unique("word", keep="first", maintain_order=True)
    return known["word"], known["score"]
