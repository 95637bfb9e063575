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
SHORTENED = "a short form of the only such name in the source"

_PERSONAL_NAME = r"^\p{Lu}[\p{Ll}.][\pL.'’-]*(?: [\pL.'’\"“”-]+){0,6} (?:al-|d['’])?\p{Lu}[\pL'’-]*\p{Ll}\.?$"
_OF_A_PERSON = r"(?:^| )(?:[Hh]e|[Ss]he|[Hh]is|[Hh]er|him|who|said|says|told|wrote|born) "
_TOO_COMMON_FOR_A_GIVEN_NAME = 4.2
_FIRM = r" (?:Group|Holdings|Technologies|Industries|Systems|Motors|Labs|Software|Airlines|Pharmaceuticals)$"
_BODIES = [noun for noun, category in lexicon.HEADS.items() if category == "organisation"]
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


def used_together(stated: pl.DataFrame, uses: pl.DataFrame) -> pl.DataFrame:
    """A source that uses an acronym beside its full form bears it out, without spelling it out."""
    pairs = stated.filter(reason=ACRONYM).select("long", "short").unique()
    with_long = pairs.join(uses, left_on="long", right_on="key")
    return _proposals(
        with_long.join(uses, left_on=["source", "short"], right_on=["source", "key"], how="semi"), INITIALS
    )


def legal_suffixes(uses: pl.DataFrame) -> pl.DataFrame:
    """`uses` has a row for each name in each source: source, row, text, key and category."""
    firms = uses.filter(_TEXT.str.contains(LEGAL_SUFFIX), _TEXT.str.contains(r"^\p{Lu}"))
    firms = firms.with_columns(long="key", short=key_of(_TEXT.str.replace(LEGAL_SUFFIX, "")))
    named = uses.filter(_TEXT.str.contains(r"\p{Lu}"), ~pl.col("category").is_in(["person", "place"]))
    # "Ford Motor Company" is "Ford Motor", but "Virginia Company" is not "Virginia".
    firms = firms.filter(~_TEXT.str.contains(r"^\S+ Company$"))
    return _proposals(firms.join(named, left_on="short", right_on="key", how="semi"), SUFFIX)


def full_names(uses: pl.DataFrame, claims: pl.DataFrame) -> pl.DataFrame:
    """The names that may be a person's, with `first` and `last`, the keys of their outer words."""
    names = uses.filter(
        pl.col("category").is_in(["person", ""]),
        _TEXT.str.contains(_PERSONAL_NAME),
        ~_TEXT.str.contains(r" (?:of|for|the|and) |\p{Lu}\p{Lu}"),
    )
    texts = names.select(_TEXT.unique()).with_columns(first=_WORDS.list.first(), last=_WORDS.list.last())
    first, last = pl.col("first").str.to_lowercase(), pl.col("last").str.to_lowercase()
    texts = texts.with_columns(
        plausible=~first.str.strip_suffix(".").is_in(lexicon.PLACE_MODIFIERS | lexicon.NATIONALITIES)
        & ~last.is_in(list(lexicon.HEADS))
        & ~_TEXT.str.contains(LEGAL_SUFFIX)
        & (_TEXT.str.count_matches(r"\p{Lu}\p{Ll}+ ") < 3)
        & (commonness(first.str.replace("-.*", "")) < _TOO_COMMON_FOR_A_GIVEN_NAME)
    ).with_columns(first=key_of(pl.col("first")), last=key_of(pl.col("last")))
    names = names.join(texts, on="text").filter((pl.col("category") == "person") | pl.col("plausible"))
    # The claim that first names a person, or the next, nearly always has a word that only people get.
    statements = claims["statement"]
    nearby = statements.gather(names["row"]) + " " + statements.shift(-1, fill_value="").gather(names["row"])
    return names.filter((pl.col("category") == "person") | nearby.str.contains(_OF_A_PERSON))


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


def short_forms(uses: pl.DataFrame, people: pl.DataFrame, claims: pl.DataFrame) -> pl.DataFrame:
    """Surnames, initials and the like, each within one source. `root` is a name's key after merging."""
    short = uses.filter(_TEXT.str.contains(r"^\p{Lu}"), pl.col("key") == pl.col("root"))
    statement = claims["statement"].gather(short["row"])
    before = pl.lit(statement).str.split(_TEXT).list.first().str.tail(5)
    short = short.with_columns(
        after_the=before.str.contains(r"(?:^| )[Tt]he $"), after_in=before.str.ends_with(" in ")
    )
    personal = short.filter(
        pl.col("category").is_in(["person", ""]), ~pl.col("after_the"), ~pl.col("after_in")
    )
    parts = [
        people.with_columns(short="last", reason=pl.lit(SURNAME)),
        people.filter(category="person").with_columns(short="first", reason=pl.lit(GIVEN_NAME)),
    ]
    longer = uses.filter(_TEXT.str.contains(r"^\p{Lu}.* \p{Lu}"), pl.col("category") != "person")
    found = [
        _only_match(pl.concat(parts), personal.filter(_TEXT.str.contains(r"\p{Ll}$"))),
        _only_match(_initials(longer), short),
        _only_match(_endings(longer), short.filter("after_the")),
        _only_match(_without_descriptor(longer), short.filter(pl.col("category") != "place")),
    ]
    return pl.concat(_proposals(rows, pl.col("reason")) for rows in found)


def _initials(longer: pl.DataFrame) -> pl.DataFrame:
    spelled = longer.filter(_TEXT.str.contains(r"^\p{Lu}\p{Ll}+(?: (?:of|the|for|and|&|\p{Lu}\p{Ll}+))+$"))
    spelled = spelled.with_columns(short=_TEXT.str.replace_all(r"[^\p{Lu}]", ""), reason=pl.lit(INITIALS))
    # Two letters match by chance, unless they stand for a union of states.
    return spelled.filter((pl.col("short").str.len_chars() > 2) | _TEXT.str.contains(r"^United |Union$"))


def _endings(longer: pl.DataFrame) -> pl.DataFrame:
    """ "The Council" and "the Steering Council" after "the Acme Steering Council"."""
    bodies = longer.filter((pl.col("category") != "place"), ~_TEXT.str.contains(r" \p{Ll}|\d"))
    last_word = _TEXT.str.extract(r" (\S+)$")
    is_a_team = last_word.str.contains(r"[^se]s$|[^v]es$") & ~last_word.str.to_lowercase().is_in(
        list(lexicon.HEADS)
    )
    bodies = bodies.filter(last_word.str.to_lowercase().is_in(_BODIES) | is_a_team)
    of_three = bodies.filter(~_WORDS.list.first().str.to_lowercase().is_in(lexicon.PLACE_MODIFIERS))
    endings = [
        bodies.with_columns(short=last_word),
        of_three.with_columns(short=_TEXT.str.extract(r" (\S+ \S+)$")),
    ]
    return pl.concat(endings).with_columns(short=key_of(pl.col("short")), reason=pl.lit(SHORTENED))


def _without_descriptor(longer: pl.DataFrame) -> pl.DataFrame:
    firms = longer.filter(_TEXT.str.contains(_FIRM))
    return firms.with_columns(short=key_of(_TEXT.str.replace(_FIRM, "")), reason=pl.lit(SHORTENED))


def _only_match(longer: pl.DataFrame, shorter: pl.DataFrame) -> pl.DataFrame:
    """Among several with one surname, the source's own subject has it."""
    matches = longer.join(shorter, left_on=["source", "short"], right_on=["source", "key"], how="semi")
    group = ("source", "short")
    matches = matches.filter(pl.col("is_topic") | ~pl.col("is_topic").any().over(group))
    return matches.filter(pl.col("root").n_unique().over(group) == 1).with_columns(long="root")
