"""entities: which names stand for things, where claims mention them, and which of them are one thing.

Inside the stage a claim is a `row`, a source is a `source` (both are numbers), and a name is a `key`.
"""

import polars as pl

from ...core.decisions import load_decisions
from ...core.vocabulary import Vocabulary
from ...core.workspace import OWNER
from ...store.tables import View
from ..context import Context, Tables
from .candidates import offered_names
from .choosing import choose_names
from .documents import document_spellings, identify_documents, read_sources
from .explaining import explain_merges
from .groups import Groups
from .homonyms import find_senses
from .judging import judge_doubts
from .likeness import stated_aliases
from .linking import link_names
from .merging import merge_names
from .naming import categories_of, name_entities, spellings_in_use
from .output import public_tables
from .rulings import Rulings, spellings_decided
from .subjects import mark_subjects, unnamed_subjects
from .triples import ENDS, read_triples, resolve_triples

_KEY = pl.col("key")


def run(view: View, context: Context) -> Tables:
    decisions = load_decisions(context.workspace, "same", "different", "pin")
    sources = read_sources(view)
    claims = _read_claims(view, sources)
    triples = read_triples(claims)
    offered = offered_names(claims, triples, Vocabulary(context.workspace.settings.graph))
    claims = claims.drop("names", "triples")

    spellings = choose_names(offered)
    documents = identify_documents(sources, spellings)
    spellings = spellings_decided(decisions, offered, document_spellings(documents, spellings))
    mentions = link_names(claims, spellings, offered).join(
        categories_of(offered), on="key", how="left", maintain_order="left"
    )
    mentions = mentions.with_columns(
        pl.col("category").fill_null(""), wording=claims["wording"].gather(mentions["row"])
    )
    uses = mentions.unique(["source", "text"], keep="first", maintain_order=True)
    topics = documents.select("source", topic=pl.coalesce("base", "key"))
    uses = uses.join(topics, on="source", maintain_order="left").with_columns(
        is_topic=pl.col("topic") == _KEY
    )

    rulings = Rulings(decisions, uses, documents)
    groups = Groups(set(documents["key"]), rulings.kept_apart())
    decided = rulings.join(groups)
    senses = find_senses(offered, uses, documents)
    plain_uses = uses.join(senses, on=["source", "key"], how="anti", maintain_order="left")
    meanings = pl.concat(
        [senses, merge_names(plain_uses, stated_aliases(triples, spellings, documents), claims, groups)]
    )
    meanings = meanings.filter(~_KEY.is_in(decided)).unique(
        ["source", "key"], keep="first", maintain_order=True
    )
    mentions = mentions.join(meanings, on=["source", "key"], how="left", maintain_order="left").with_columns(
        form="key", key=pl.coalesce("meaning", "key"), everywhere=pl.col("meaning").is_null()
    )
    skipped = judge_doubts(groups, mentions, claims, context)
    mentions = mark_subjects(mentions.with_columns(groups.roots(_KEY)), claims)

    triples = resolve_triples(triples, spellings, documents, meanings)
    triples = triples.with_columns(groups.roots(pl.col(f"{end}_key")) for end in ENDS)
    used = spellings_in_use(mentions)
    things = mentions.filter("is_subject").join(
        documents.filter(pl.col("label").is_null()), on=["source", "key"]
    )
    pins = rulings.pinned(groups, may_coin=context.audience == OWNER)
    entities = name_entities(used, documents, things["key"], pins)
    unnamed = unnamed_subjects(mentions, claims, documents)
    return public_tables(
        entities, used, pl.concat([mentions.select(unnamed.columns), unnamed]), triples, claims
    ) | {"merges": explain_merges(groups, skipped, used, documents, entities, claims["claim_id"])}


def _read_claims(view: View, sources: pl.DataFrame) -> pl.DataFrame:
    """In the sources' order. `wording` is equal for claims that are copies of each other."""
    claims = view.scan("claims").filter(status="current")
    claims = claims.select(
        "claim_id", "source_id", "statement", "kind", "block_kind", "names", "triples"
    ).collect()
    claims = sources.select("source_id", "source").join(claims, on="source_id", maintain_order="left_right")
    return claims.drop("source_id").with_columns(wording=pl.col("statement").hash()).with_row_index("row")
