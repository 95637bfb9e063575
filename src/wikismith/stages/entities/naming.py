"""Each entity's name, aliases, category and id."""

import polars as pl

from ...core.ids import make_id
from .homonyms import SENSE
from .spellings import LEGAL_SUFFIX, is_lower

_TEXT = pl.col("text")
_WEIGHT_OF_A_DEFINITION = 20
_SHORT_FORM_PREFERRED = 5  # a short form is the name once it is this many times as common as the rest


def categories_of(offered: pl.DataFrame) -> pl.DataFrame:
    """Columns: key and category. A definition outweighs a guess, and a rare guess counts for nothing."""
    offered = offered.filter(pl.struct("wording", "key", "category", "basis").is_first_distinct())
    votes = offered.filter(pl.col("category") != "", ~is_lower(_TEXT) | (pl.col("basis") != "triple"))
    weight = pl.when(pl.col("basis") == "defined").then(_WEIGHT_OF_A_DEFINITION).otherwise(1).sum()
    votes = votes.group_by("key", "category").agg(weight=weight).join(offered.group_by("key").len(), on="key")
    votes = votes.filter(pl.col("weight") * 8 > pl.col("len").clip(upper_bound=100))
    votes = votes.sort("weight", "category", descending=True).unique("key", keep="first", maintain_order=True)
    code = (
        offered.group_by("key").agg(is_code=(pl.col("basis") == "identifier").mean() > 0.5).filter("is_code")
    )
    code = code.join(votes, on="key", how="anti").select("key", category=pl.lit("system"))
    return pl.concat([votes.select("key", "category"), code])


def spellings_in_use(mentions: pl.DataFrame) -> pl.DataFrame:
    """Columns: key (the entity's), text, form (the spelling's own key), uses, row and everywhere."""
    return mentions.group_by("key", "text").agg(
        pl.col("form", "row", "category").min(),
        uses=pl.col("wording").n_unique(),
        everywhere=pl.col("everywhere").any(),
    )


def name_entities(
    used: pl.DataFrame, documents: pl.DataFrame, things: pl.Series, pins: dict[str, str]
) -> pl.DataFrame:
    """Columns: key, entity_id, name, aliases, category and source_id. `things` are the keys of documents
    whose title is the name of what they are about."""
    entities = _usual_names(used).join(
        documents.select("key", "source_id", "title", "label", declared="aliases"),
        on="key",
        how="full",
        coalesce=True,
    )
    is_document = pl.col("source_id").is_not_null() & ~pl.col("key").is_in(things.implode())
    sense = pl.col("key").str.extract(SENSE + r"(\w+)$")
    # A file called rfc-0042 is cited as "RFC 42", and the text's spelling is the better name.
    cited_as = pl.when(
        pl.col("label").str.contains(r"-0") & pl.col("name").str.contains(r"^\S+[ -]\d+$")
    ).then("name")
    entities = entities.with_columns(
        usual=pl.coalesce(cited_as, "label", "title", pl.col("name") + " (" + sense + ")", "name"),
        category=pl.when(is_document)
        .then(pl.lit("document"))
        .otherwise(
            pl.coalesce(
                sense, "category", pl.when(is_lower(pl.col("name"))).then(pl.lit("concept")), pl.lit("")
            )
        ),
    )
    is_a_kind = is_lower(pl.col("name")) & pl.col("name").str.contains(" ") & ~is_document
    entities = entities.with_columns(
        category=pl.when(is_a_kind).then(pl.lit("concept")).otherwise("category")
    )
    entities = entities.with_columns(
        name=pl.col("key").replace_strict(pins, default=pl.col("usual"), return_dtype=pl.String)
    )
    ids = pl.Series([make_id("e", key) for key in entities["key"]], dtype=pl.String)
    entities = entities.with_columns(entity_id=ids)
    aliases = _aliases(entities, used)
    entities = entities.join(aliases, on="key", how="left").with_columns(pl.col("aliases").fill_null([]))
    return entities.select("key", "entity_id", "name", "aliases", "category", "source_id").sort("name", "key")


def _usual_names(used: pl.DataFrame) -> pl.DataFrame:
    """The most used spelling of the full form, in the singular; or an acronym that has displaced it."""
    uses = pl.col("uses")
    is_full = pl.col("form") == pl.col("key").str.replace(SENSE + ".*", "")
    is_a_firm = _TEXT.str.contains(LEGAL_SUFFIX).any().over("key")
    is_short = (_TEXT.str.contains(r"^\S*\p{Lu}\S*\p{Lu}$") | is_a_firm) & ~is_full & pl.col("everywhere")
    ranked = used.with_columns(
        displaces=is_short & (uses >= _SHORT_FORM_PREFERRED * (uses.sum().over("key") - uses)) & (uses > 9),
        is_full=is_full,
        is_singular=~_TEXT.str.ends_with("s"),
        # A body's name keeps its capitals, even where prose often drops them.
        weight=uses
        * pl.when(_TEXT.str.contains(r" \p{Lu}") & (pl.col("category") == "organisation"))
        .then(5)
        .otherwise(1),
        lower=is_lower(_TEXT),
    ).sort("displaces", "is_full", "is_singular", "weight", "lower", "text", descending=True)
    known = pl.col("category").filter(pl.col("category") != "")
    return ranked.group_by("key").agg(name=_TEXT.first(), category=known.first())


def _aliases(entities: pl.DataFrame, used: pl.DataFrame) -> pl.DataFrame:
    others = [
        used.filter("everywhere").select("key", "text"),
        entities.select("key", text="title"),
        entities.select("key", text="usual"),
        entities.select("key", text="declared").explode("text"),
    ]
    aliases = pl.concat(others).drop_nulls().join(entities.select("key", "name"), on="key")
    aliases = aliases.with_columns(folded=_TEXT.str.to_lowercase())
    aliases = aliases.filter(pl.col("folded") != pl.col("name").str.to_lowercase())
    aliases = aliases.sort(is_lower(_TEXT), "text", descending=True).unique(
        ["key", "folded"], keep="first", maintain_order=True
    )
    return aliases.group_by("key").agg(aliases=_TEXT.sort())
