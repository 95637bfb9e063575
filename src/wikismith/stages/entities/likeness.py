"""Rules that propose merges. Each gives rows of PROPOSALS: in this source, `short` stands for `long`."""

import polars as pl

from ...engines.offline import lexicon
from .spellings import LEGAL_SUFFIX, commonness, key_of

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
SUFFIX = "the same name without its legal suffix"
MIDDLE_NAME = "the same person without a middle name"
INITIALS = "its initials, in a source that uses both"
SURNAME = "the surname of the only such person in the source"
GIVEN_NAME = "the given name of the only such person in the source"
SHORTENED = "the start of the only such name in the source"

_TEXT = pl.col("text")
_WORDS = _TEXT.str.replace(r",? (?:[JS]r\.?)$", "").str.split(" ")


def _proposals(rows: pl.DataFrame, reason: pl.Expr | str) -> pl.DataFrame:
    reason = pl.lit(reason) if isinstance(reason, str) else reason
    rows = rows.with_columns(reason=reason).select(PROPOSALS.names()).cast(PROPOSALS)
    return rows.drop_nulls(["long", "short"]).filter(pl.col("long") != pl.col("short"))


def stated_aliases(triples: pl.DataFrame, spellings: pl.DataFrame, documents: pl.DataFrame) -> pl.DataFrame:
    def key(end: str) -> pl.Expr:
        return pl.col(end).replace_strict(spellings["text"], spellings["key"], default=None)

    def is_acronym(end: str) -> pl.Expr:
        return pl.col(end).str.contains(r"^\S*\p{Lu}\S*\p{Lu}\S*$") & (pl.col(end).str.len_chars() <= 10)

    turned = is_acronym("subject") & pl.col("object").str.contains(" ")
    stated = triples.filter(predicate="alias").with_columns(
        long=pl.when(turned).then(key("object")).otherwise(key("subject")),
        short=pl.when(turned).then(key("subject")).otherwise(key("object")),
    )
    reason = pl.when(turned | is_acronym("object")).then(pl.lit(ACRONYM)).otherwise(pl.lit(STATED))
    declared = documents.explode("aliases").select("source", row=None, long="key", short=key("aliases"))
    return pl.concat([_proposals(stated, reason), _proposals(declared, DECLARED)])


def legal_suffixes(uses: pl.DataFrame) -> pl.DataFrame:
    """`uses` has a row for each name in each source: source, row, text, key and category."""
    firms = uses.filter(_TEXT.str.contains(LEGAL_SUFFIX), _TEXT.str.contains(r"^\p{Lu}"))
    firms = firms.with_columns(long="key", short=key_of(_TEXT.str.replace(LEGAL_SUFFIX, "")))
    named = uses.filter(_TEXT.str.contains(r"\p{Lu}"), ~pl.col("category").is_in(["person", "place"]))
    # "Ford Motor Company" is "Ford Motor", but "Virginia Company" is not "Virginia".
    firms = firms.filter(~_TEXT.str.contains(r"^\S+ Company$"))
    return _proposals(firms.join(named, left_on="short", right_on="key", how="semi"), SUFFIX)


def full_names(uses: pl.DataFrame) -> pl.DataFrame:
    """The names that may be a person's, with `first` and `last`, the keys of their outer words."""
    names = uses.filter(
        pl.col("category").is_in(["person", ""]),
        _TEXT.str.contains(
            r"^\p{Lu}[\p{Ll}.][\pL.'’-]*(?: [\pL.'’-]+){0,5} (?:al-|d['’])?\p{Lu}[\pL'’-]*\p{Ll}\.?$"
        ),
        ~_TEXT.str.contains(r" (?:of|for|the|and) "),
    )
    texts = names.select(_TEXT.unique()).with_columns(first=_WORDS.list.first(), last=_WORDS.list.last())
    first, last = pl.col("first").str.to_lowercase(), pl.col("last").str.to_lowercase()
    texts = texts.with_columns(
        plausible=~first.str.strip_suffix(".").is_in(lexicon.PLACE_MODIFIERS | lexicon.NATIONALITIES)
        & ~last.is_in(list(lexicon.HEADS))
        & ~_TEXT.str.contains(LEGAL_SUFFIX)
        & (commonness(first) < 3.5)
        & (commonness(last) < 4.0)
    ).with_columns(first=key_of(pl.col("first")), last=key_of(pl.col("last")))
    return names.join(texts, on="text").filter((pl.col("category") == "person") | pl.col("plausible"))


def middle_names(people: pl.DataFrame) -> pl.DataFrame:
    """An initial may be left out anywhere; a whole middle name, in a source that has both forms."""
    longer = people.filter(_WORDS.list.len() > 2, ~_TEXT.str.contains(r" [JS]r\.?$"))
    longer = longer.with_columns(long="key", short=pl.col("first") + pl.col("last"))
    with_initials = longer.filter(_TEXT.str.contains(r"^\w\w+(?: \p{Lu}\.)+ \S+$"))
    found = [
        with_initials.join(people, left_on="short", right_on="key", how="semi"),
        longer.join(people, left_on=["source", "short"], right_on=["source", "key"], how="semi"),
    ]
    return _proposals(pl.concat(found), MIDDLE_NAME)


def short_forms(uses: pl.DataFrame, people: pl.DataFrame) -> pl.DataFrame:
    """Surnames, given names and initials, each within one source. `root` is a name's key after merging."""
    alone = uses.filter(_TEXT.str.contains(r"^\p{Lu}\S+$"), pl.col("key") == pl.col("root"))
    personal = alone.filter(pl.col("category").is_in(["person", ""]), _TEXT.str.contains(r"\p{Ll}$"))
    parts = [
        people.with_columns(short="last", reason=pl.lit(SURNAME)),
        people.filter(category="person").with_columns(short="first", reason=pl.lit(GIVEN_NAME)),
    ]
    spelled = uses.filter(_TEXT.str.contains(r"^\p{Lu}\p{Ll}+(?: (?:of|the|for|and|&|\p{Lu}\p{Ll}+))+$"))
    spelled = spelled.with_columns(short=_TEXT.str.replace_all(r"[^\p{Lu}]", ""), reason=pl.lit(INITIALS))
    # Two letters match by chance, so they must be written with stops or name a place or a body.
    is_telling = (pl.col("short").str.len_chars() > 2) | _TEXT.str.contains(r"^United |Union$")
    found = [_only_match(pl.concat(parts), personal), _only_match(spelled.filter(is_telling), alone)]
    return pl.concat(_proposals(rows, pl.col("reason")) for rows in found)


def _only_match(longer: pl.DataFrame, shorter: pl.DataFrame) -> pl.DataFrame:
    matches = longer.join(shorter, left_on=["source", "short"], right_on=["source", "key"], how="semi")
    return matches.filter(pl.col("root").n_unique().over("source", "short") == 1).with_columns(long="root")
