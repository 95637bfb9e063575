"""Finds the chosen spellings in every statement, and which of them each statement is about."""

import polars as pl

from ...engines.offline import lexicon
from ...engines.offline.lexicon import SELF_NOUNS, UNSPACED, any_of
from .candidates import Offers

# Each word is wrapped in these marks, in names and statements alike, so that a match is of whole words.
_OPEN, _CLOSE = "\x02", "\x03"
_BETWEEN_WORDS = [*" ,;:!?()[]{}<>\"'`*|=/-\u00a0“”‘’«»—–…·→，。、；：！？（）《》「」『』।،"]
# A stop inside a word is part of it: "Python 3" is not in "Python 3.11".
_STOPS = [f".{mark}" for mark in " ,;:)]\"'”’`["]
_MARKED = {mark: _CLOSE + mark + _OPEN for mark in _BETWEEN_WORDS}
_MARKED_STOPS = {stop: _CLOSE + "." + _OPEN + _MARKED[stop[1]] for stop in _STOPS}
_TEXT = pl.col("text")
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


def link_names(claims: pl.DataFrame, spellings: pl.DataFrame) -> pl.DataFrame:
    """Columns: row and spelling (a place in `spellings`), in reading order. The longest match wins."""
    patterns = spellings.select(pattern=_pattern(_TEXT)).with_row_index("spelling")
    patterns = patterns.sort(pl.col("pattern").str.len_bytes(), descending=True)
    if patterns.is_empty():
        return pl.DataFrame(schema={"row": pl.UInt32, "spelling": pl.UInt32})
    # An address names nothing, and "this RFC" is the document itself.
    prose = pl.col("statement").str.replace_all(r"https?://\S+|[Tt]his [A-Z]{2,8}[ ,.'’]", " ; ")
    found = _marked(prose).str.extract_many(patterns["pattern"].to_list(), leftmost=True)
    hits = claims.lazy().select("row", pattern=found).explode("pattern")
    return hits.join(patterns.lazy(), on="pattern", maintain_order="left").drop("pattern").collect()


def uses_of(
    hits: pl.DataFrame, claims: pl.DataFrame, spellings: pl.DataFrame, offers: Offers
) -> pl.DataFrame:
    """A row for each spelling in each source, with its first `row` and the places of its `hits`."""
    hits = hits.with_columns(claims.select("source", "is_original")[hits["row"]]).with_row_index("hits")
    uses = hits.group_by("source", "spelling", maintain_order=True).agg(
        "hits",
        pl.col("row").first(),
        pl.col("is_subject", "is_original").any(),
        count=pl.col("is_original").sum(),
    )
    return _in_their_sense(uses.with_columns(spellings[uses["spelling"]]), spellings, offers)


def _marked(text: pl.Expr) -> pl.Expr:
    spaced = (_OPEN + text + " ").str.replace_many(_MARKED_STOPS | _MARKED, leftmost=True)
    return spaced.str.replace_all(f"[{UNSPACED}]+", f"{_CLOSE}${{0}}{_OPEN}")


def _pattern(name: pl.Expr) -> pl.Expr:
    pattern = _marked(name).str.strip_suffix(" " + _OPEN)
    # In a script with no spaces a name may start and end anywhere.
    return pattern.str.strip_prefix(_OPEN + _CLOSE).str.strip_suffix(_OPEN + _CLOSE)


def _in_their_sense(uses: pl.DataFrame, spellings: pl.DataFrame, offers: Offers) -> pl.DataFrame:
    """An everyday word counts only in a source that dwells on it: "reinvent the wheel" is no link."""
    everyday = spellings.filter("everyday")
    offered = offers.by_source.filter("dwells", _TEXT.is_in(everyday["text"].implode())).join(
        everyday, on="text"
    )
    passing = uses.filter("everyday").join(offered, on=["source", "key"], how="anti")
    return uses.join(passing, on=["source", "spelling"], how="anti", maintain_order="left")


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
