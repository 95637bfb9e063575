"""The claims' triples, with each end resolved to an entity where it names one."""

import polars as pl

from .candidates import tidy
from .spellings import key_of

ENDS = ("subject", "object", "replaces")
_CITES_A_DOCUMENT = (
    r"supersede|replace|depend|require|relate|see_also|amend|update|obsolete|extend|refer|parent|block"
)


def resolve_triples(
    triples: pl.DataFrame, spellings: pl.DataFrame, documents: pl.DataFrame, meanings: pl.DataFrame
) -> pl.DataFrame:
    """Adds a key for each end: subject_key, object_key and replaces_key."""
    series = pl.col("label").str.extract(r"^(.*?)\d+$")
    own = documents.select("source", "label", own_key="key", series=series)
    triples = triples.filter(pl.col("predicate") != "alias").join(own, on="source", maintain_order="left")
    of_the_document = (pl.col("subject") == "") | (pl.col("object") == "")
    # The field that gives a document its id says nothing more about it.
    gives_the_id = pl.col("label").is_not_null() & (
        (pl.col("object") == pl.col("label"))
        | (pl.concat_str(pl.col("predicate").str.to_uppercase(), "object", separator=" ") == pl.col("label"))
    )
    triples = triples.filter(~(of_the_document & gives_the_id))
    cites = of_the_document & pl.col("predicate").str.contains(_CITES_A_DOCUMENT)
    for end in ENDS:
        cited = pl.when(cites).then(pl.col("series") + pl.col(end).str.extract(r"^#?(\d{1,6})$"))
        triples = triples.with_columns(pl.coalesce(cited, end).alias(end))
        triples = triples.join(
            _keys(triples[end], spellings, documents), on=end, how="left", maintain_order="left"
        )
        triples = triples.join(meanings, on=["source", "key"], how="left", maintain_order="left")
        key = pl.when(pl.col(end) == "").then("own_key").otherwise(pl.coalesce("meaning", "key"))
        triples = triples.with_columns(key.alias(f"{end}_key")).drop("key", "meaning")
    return triples.drop("label", "own_key", "series")


def _keys(values: pl.Series, spellings: pl.DataFrame, documents: pl.DataFrame) -> pl.DataFrame:
    """By its exact spelling, or else by its key if it has a capital: "final" is not the name "Final"."""
    ends = values.drop_nulls().unique().to_frame().with_columns(text=tidy(pl.col(values.name)))
    ends = ends.filter(pl.col("text").str.len_chars() <= 120).join(spellings, on="text", how="left")
    known = pl.concat([spellings["key"], documents["key"]]).implode()
    loose = key_of(pl.col("text"))
    is_known = pl.col("text").str.contains(r"\p{Lu}") & loose.is_in(known)
    return ends.select(values.name, key=pl.coalesce("key", pl.when(is_known).then(loose)))
