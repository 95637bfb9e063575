"""One name, several things: "Mercury (planet)" and "Mercury (element)", or Jordan, place and person."""

import polars as pl

SENSE = "\t"  # parts a key from the category of one of its senses
_DISTINCT_CATEGORIES = ["person", "place", "organisation", "system"]
_MOST_SENSES = 20
_TOO_WIDESPREAD = 50  # sources
_MEANINGS = ("source", "key", "meaning")


def find_senses(categories: pl.DataFrame, uses: pl.DataFrame, documents: pl.DataFrame) -> pl.DataFrame:
    """Columns: source, key and meaning, for each source in which a name has one of several senses."""
    titled = documents.filter(pl.col("base").is_not_null(), pl.col("base") != pl.col("key"))
    titled = titled.filter(pl.col("title").str.ends_with(")")).select("source", key="base", meaning="key")
    anchors = pl.concat([titled, _defined_differently(categories, documents)])
    anchors = anchors.unique(["source", "key"], keep="first", maintain_order=True)
    return pl.concat([anchors, _by_company(anchors, uses)])


def _defined_differently(categories: pl.DataFrame, documents: pl.DataFrame) -> pl.DataFrame:
    defined = categories.filter(pl.col("category").is_in(_DISTINCT_CATEGORIES), basis="defined")
    # A firm and its product often share a name and are spoken of as one.
    sort = pl.col("category").replace({"system": "organisation"})
    defined = defined.filter(sort.n_unique().over("key", "source") == 1).filter(
        sort.n_unique().over("key") > 1
    )
    defined = defined.with_columns(sort=sort).with_columns(pl.col("category").min().over("key", "sort"))
    # A document with that very title keeps the plain name for its own sense.
    titled = defined.join(documents, on=["source", "key"], how="semi")
    others = defined.join(titled, on=["key", "sort"], how="anti")
    return others.select("source", "key", meaning=pl.col("key") + SENSE + pl.col("category")).sort(_MEANINGS)


def _by_company(anchors: pl.DataFrame, uses: pl.DataFrame) -> pl.DataFrame:
    """Another source has the sense whose own source shares the most other names with it."""
    few = anchors.filter(pl.len().over("key") <= _MOST_SENSES)
    ambiguous = uses.filter(pl.col("key").is_in(few["key"].implode())).select("source", "key").unique()
    concerned = pl.concat([few["source"], ambiguous["source"]]).implode()
    names = uses.filter(pl.col("source").is_in(concerned)).select("source", other="key").unique()
    # A name that is everywhere tells nothing, and would make the join large.
    names = names.filter(pl.len().over("other") <= _TOO_WIDESPREAD)
    company = few.join(names, on="source").filter(pl.col("other") != pl.col("key")).drop("source").unique()
    unsure = ambiguous.join(anchors, on=["source", "key"], how="anti")
    shared = unsure.join(names, on="source").join(company, on=["key", "other"]).group_by(_MEANINGS).len()
    best = shared.filter(pl.col("len") == pl.col("len").max().over("source", "key"))
    return best.filter(pl.len().over("source", "key") == 1).select(_MEANINGS).sort(_MEANINGS)
