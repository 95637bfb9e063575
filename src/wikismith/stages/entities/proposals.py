"""Merges that sources state. A row of PROPOSALS says: in this source, `short` stands for `long`."""

import polars as pl

from .spellings import LEGAL_SUFFIX, key_of

PROPOSALS = pl.Schema(
    {
        "source": pl.UInt32(),
        "row": pl.UInt32(),
        "long": pl.String(),
        "short": pl.String(),
        "reason": pl.String(),
    }
)
ACRONYM = "an acronym that a source spells out"
STATED = "a source gives it as another name"
DECLARED = "an alias in the document's properties"
TITLE = "the document's title, which its first sentence gives in full"
SUFFIX = "the same name without its legal suffix"
MIDDLE_NAME = "the same person without a middle name"
INITIALS = "its initials, in a source that uses both"
SURNAME = "the surname of the only such person in the source"
GIVEN_NAME = "the given name of the only such person in the source"
SHORTENED = "a short form of the only such name in the source"

_TEXT = pl.col("text")


def as_proposals(rows: pl.DataFrame, reason: pl.Expr | str) -> pl.DataFrame:
    reason = pl.lit(reason) if isinstance(reason, str) else reason
    rows = rows.with_columns(reason=reason).select(PROPOSALS.names()).cast(PROPOSALS)
    return rows.drop_nulls(["long", "short"]).filter(pl.col("long") != pl.col("short"))


def stated_aliases(triples: pl.DataFrame, spellings: pl.DataFrame, documents: pl.DataFrame) -> pl.DataFrame:
    triples = triples.filter(predicate="alias")
    documents = documents.explode("aliases")
    known = spellings.filter(
        _TEXT.is_in(pl.concat([triples["subject"], triples["object"], documents["aliases"]]).implode())
    )

    def key(end: str) -> pl.Expr:
        return pl.col(end).replace_strict(known["text"], known["key"], default=None)

    def is_acronym(end: str) -> pl.Expr:
        return pl.col(end).str.contains(r"^\S*\p{Lu}\S*\p{Lu}\S*$") & (pl.col(end).str.len_chars() <= 10)

    turned = is_acronym("subject") & pl.col("object").str.contains(" ")
    stated = triples.with_columns(
        long=pl.when(turned).then(key("object")).otherwise(key("subject")),
        short=pl.when(turned).then(key("subject")).otherwise(key("object")),
    )
    reason = pl.when(turned | is_acronym("object")).then(pl.lit(ACRONYM)).otherwise(pl.lit(STATED))
    declared = documents.select("source", row=None, long="key", short=key("aliases"))
    return pl.concat([as_proposals(stated, reason), as_proposals(declared, DECLARED)])


def used_together(stated: pl.DataFrame, uses: pl.DataFrame) -> pl.DataFrame:
    """A source that uses an acronym beside its full form bears it out, without spelling it out."""
    pairs = stated.filter(reason=ACRONYM).select("long", "short").unique()
    with_long = pairs.join(uses, left_on="long", right_on="key")
    return as_proposals(
        with_long.join(uses, left_on=["source", "short"], right_on=["source", "key"], how="semi"), INITIALS
    )


def legal_suffixes(names: pl.DataFrame, uses: pl.DataFrame) -> pl.DataFrame:
    # "Ford Motor Company" is "Ford Motor", but "Virginia Company" is not "Virginia".
    firms = names.filter(_TEXT.str.contains(LEGAL_SUFFIX), ~_TEXT.str.contains(r"^\S+ Company$"))
    firms = firms.select("text", long="key", short=key_of(_TEXT.str.replace(LEGAL_SUFFIX, "")))
    named = names.filter(~pl.col("category").is_in(["person", "place"]))
    firms = firms.join(named, left_on="short", right_on="key", how="semi")
    return as_proposals(firms.join(uses, on="text"), SUFFIX)


def titled_subjects(uses: pl.DataFrame, documents: pl.DataFrame, claims: pl.DataFrame) -> pl.DataFrame:
    """An article called "Mike Padden" that opens "Michael John Padden is a ..." is about one person."""
    first_rows = (
        claims.filter(pl.col("block_kind") != "field")
        .unique("source", keep="first")
        .filter(kind="definition")
    )
    leads = uses.filter("is_subject", ~pl.col("is_topic"), _TEXT.str.contains(" "), category="person")
    leads = leads.join(first_rows, on="row", how="semi")
    leads = leads.join(
        documents.filter("titled", pl.col("label").is_null()).select("source", "title", long="key"),
        on="source",
    )
    title = pl.col("title").str.replace(r" \(.*\)$", "")
    is_a_name = title.str.contains(r"^\p{Lu}\S* (?:\p{Lu}\S* )?\p{Lu}\S+$") & (
        title.str.head(1) == _TEXT.str.head(1)
    )
    shares_surname = _TEXT.str.ends_with(title.str.extract(r"( \S+)$"))
    return as_proposals(leads.filter(is_a_name, shares_surname).with_columns(short="key"), TITLE)
