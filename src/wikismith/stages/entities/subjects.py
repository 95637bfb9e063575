"""What each claim is about."""

import polars as pl

from ...engines.offline import lexicon
from ...engines.offline.lexicon import SELF_NOUNS, any_of

_OPENING = (
    rf"^(?:(?i:{any_of(lexicon.PREPOSITIONS)}|however|also|today|now|then|\w+ly)\b[^,]{{0,50}}, "
    r"|But |And |So )?"
    r"(?:(?i:an?|the|our|my) )?(?:(?:term|word) |(?:Mr|Mrs|Ms|Dr|Prof)\.? )?[\"“'`]? ?"
)
_FINITE = any_of(lexicon.AUXILIARIES | lexicon.INFLECTED_VERBS)
_AFTER_THE_NAME = r"^[\"”'`]*(?: ?\[\w+\])?"
_THEN_A_VERB = (
    _AFTER_THE_NAME
    + rf"(?: ?[(,:（]| [—–-] |[^\x00-\u024f’]| (?:{_FINITE}|and|also|now|then|still|[a-z]+(?:ed|ly|s))\b)"
)
_THEN_A_NOUN = _AFTER_THE_NAME + r" [a-z]+s (?:are|were|have|can|may|will|should|must|do|would|of)\b"
_THEN_A_COPULA = (
    _AFTER_THE_NAME
    + r"(?: ?[(,:（]| [—–-] |[^\x00-\u024f’]| +(?:is|are|was|were|means|refers?|stands|denotes)\b)"
)
_OF_ITSELF = rf"^(?:The (?:\w+ ){{1,2}}of this|This) (?:{SELF_NOUNS})\b"
_PRONOUN = r"^(?:(?:In|On|By|From|After|During|Since) [^,]{1,40},? )?(?i:he|she)\b"


def mark_subjects(hits: pl.DataFrame, claims: pl.DataFrame, spellings: pl.DataFrame) -> pl.DataFrame:
    """Adds is_subject: the claim opens with this name, and a verb follows."""
    defines = pl.col("kind") == "definition"
    # A field or a row opens with a label. Its triples say what it is about.
    prose = pl.when(~pl.col("block_kind").is_in(["field", "row"]) | defines).then(
        pl.col("statement").str.head(200)
    )
    leads = claims.select(lead=prose.str.replace(_OPENING, ""), defines=defines)
    names = spellings["text"].str.strip_prefix("The ").gather(hits["spelling"])
    lead, text = pl.col("lead"), pl.col("text")
    opening = leads[hits["row"]].with_columns(names).with_row_index().filter(lead.str.starts_with(text))
    rest = lead.str.strip_prefix(text)
    subjects = opening.filter(
        pl.when("defines")
        .then(rest.str.contains(_THEN_A_COPULA))
        .otherwise(rest.str.contains(_THEN_A_VERB) & ~rest.str.contains(_THEN_A_NOUN))
    )
    return hits.with_columns(
        is_subject=pl.int_range(pl.len(), dtype=pl.UInt32).is_in(subjects["index"].implode())
    )


def unnamed_subjects(people: pl.DataFrame, claims: pl.DataFrame, documents: pl.DataFrame) -> pl.DataFrame:
    """Claims about something that they do not name: "This proposal ...", and "She ..." after her name.
    `people` are the mentions in which a person is the subject. Columns: row and key."""
    statement = pl.col("statement")
    of_itself = claims.filter(statement.str.contains(_OF_ITSELF)).select("row", "source")
    of_itself = of_itself.join(documents.select("source", "key"), on="source")
    leaning = claims.select("row", "source", leans=statement.str.contains(_PRONOUN))
    # A run of such claims goes back to the one before it.
    named_in = pl.when(~pl.col("leans")).then("row").forward_fill()
    leaning = leaning.with_columns(named_in=named_in).filter("leans")
    inherited = leaning.join(people.select("source", "key", named_in="row"), on=["source", "named_in"])
    return pl.concat(rows.select("row", "key") for rows in (of_itself, inherited)).sort("row", "key")
