"""Each page's spec and cache key. Blocks and claims are fetched only for the few pages whose key is new."""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache

import msgspec
import polars as pl
import xxhash
from msgspec import structs

from ...core.documents import decode_document
from ...core.ids import digest
from ...text.embeddings import stable_groups
from ...text.names import name_key
from ...text.passages import Placed, blocks_between, sliced_blocks
from . import knowledge
from .catalog import Catalog, as_claims
from .guides import Guides
from .spec import Change, Dispute, PageLink, Quoted, ShownClaim, Spec

_MOST_SIBLINGS = 9
_MOST_DISPUTES = 8
_MOST_CHANGES = 12
_MOST_REPORTS = 40
_MOST_TOPICS_OF_A_SOURCE = 20
_CLAIMS_IN_A_BATCH = 40_000
_GROUP_CHARACTERS, _SIZE_UNIT = 70_000, 2_000  # of the articles' own passages
_QUOTED = [name for name in Quoted.__struct_fields__ if name not in ("topic", "only", "blocks", "claims")]


def entity_pages(catalog: Catalog) -> dict[str, str]:
    """An entity's article, or else its document's page."""
    documents = catalog.view.read("resolved_entities", "entity_id", "source_id").drop_nulls().iter_rows()
    pages = {
        id: catalog.sources[source_id].page for id, source_id in documents if source_id in catalog.sources
    }
    return pages | dict(catalog.topics.select("entity_id", "page").drop_nulls().iter_rows())


def page_specs(
    catalog: Catalog, guides: Guides, disputes: list[tuple[str | None, Dispute]], changes: list[Change]
) -> list[Spec]:
    """The sources' pages, the articles, and last the guides."""
    specs = {spec.path: spec for spec in (*_source_specs(catalog), *_article_specs(catalog))}
    pages = entity_pages(catalog)
    cited = [claim.claim_id for _, each in disputes for claim in each.sides] + [
        each.old.claim_id for each in changes
    ]
    of_claims = catalog.shown(pl.col("claim_id").is_in(cited)).select("claim_id", "passage_id")
    homes = dict(of_claims.join(catalog.homes, on="passage_id").select("claim_id", "page").iter_rows())
    about: dict[str, list[str]] = defaultdict(list)
    subjects = catalog.view.scan("mentions").filter(pl.col("claim_id").is_in(cited), "is_subject")
    for claim_id, entity_id in subjects.select("claim_id", "entity_id").collect().iter_rows():
        about[claim_id].append(pages.get(entity_id, ""))

    def showing(claims: list[ShownClaim], *more: str) -> list[Spec]:
        paths = {
            *more,
            *(homes.get(c.claim_id) for c in claims),
            *(catalog.sources[c.source_id].page for c in claims),
        }
        return [specs[path] for path in paths if path in specs]

    for entity_id, dispute in disputes:
        for spec in showing(dispute.sides, pages.get(entity_id or "", "")):
            spec.disputes = [*spec.disputes, dispute][:_MOST_DISPUTES]
    for change in changes:
        for spec in showing([change.old], *about[change.old.claim_id]):
            spec.changes = [*spec.changes, change][:_MOST_CHANGES]
    articles = [spec for spec in specs.values() if spec.kind != "source"]
    names = {name: spec.path for spec in articles for name in (*spec.aliases, spec.title)}
    for path, reports in knowledge.agents_reports(catalog, names).items():
        specs[path].reports = reports[:_MOST_REPORTS]
    _add_facts(catalog, specs, pages)
    listed = [*specs.values(), *guides.specs(articles)]
    for spec in listed:
        claims = [
            *spec.reports,
            *(fact.claim for fact in spec.facts),
            *(c for each in spec.disputes for c in each.sides),
        ]
        claims += [claim for each in spec.changes for claim in (each.old, each.new) if claim]
        ids = [
            *spec.sources,
            *(each.source_id for each in (*spec.passages, *spec.earlier)),
            *(claim.source_id for claim in claims),
        ]
        spec.sources = {id: catalog.sources[id] for id in ids}
    return listed


def _source_specs(catalog: Catalog) -> Iterator[Spec]:
    articles = catalog.topics.filter(pl.col("kind") != "document").select("topic_id", "page", "title")
    drawing = (
        catalog.members.join(articles, on="topic_id")
        .group_by("source_id", "page", "title")
        .agg(own=pl.sum("home"), count=pl.len())
        .sort("own", "count", "title", descending=[True, True, False])
    )
    topics: dict[str, list[PageLink]] = defaultdict(list)
    for source_id, page, title, *_ in drawing.iter_rows():
        topics[source_id].append((page, title))
    for row in catalog.source_rows.drop_nulls("document_hash").iter_rows(named=True):
        source = catalog.sources[row["source_id"]]
        names = dict.fromkeys([row["name"], *(row["known_as"] or []), *(row["aliases"] or [])])
        yield Spec(
            source.page,
            source.title,
            "source",
            source.source_id,
            aliases=[name for name in names if name and name != source.title],
            category="note" if source.is_agent_note else None,
            url=row["url"],
            keywords=row["tags"] or [],
            children=topics[source.source_id][:_MOST_TOPICS_OF_A_SOURCE],
            sources={source.source_id: source},
        )


def _article_specs(catalog: Catalog) -> Iterator[Spec]:
    topics = {row["title"]: row for row in catalog.topics.iter_rows(named=True)}
    articles = catalog.topics.filter(pl.col("kind") != "document").drop_nulls("page")
    members = catalog.members.join(articles.select("topic_id"), on="topic_id", maintain_order="left")
    passages: dict[str, list[Quoted]] = defaultdict(list)
    for topic_id, *fields in members.select("topic_id", *_QUOTED).iter_rows():
        passages[topic_id].append(Quoted(*fields))
    earlier: dict[str, list[Quoted]] = defaultdict(list)
    unquoted = catalog.view.read("earlier_passages").join(
        catalog.members.filter("home").drop("topic_id"), on="passage_id", maintain_order="left"
    )
    for topic_id, *fields in unquoted.select("topic_id", *_QUOTED).iter_rows():
        earlier[topic_id].append(Quoted(*fields))
    named = (
        catalog.view.read("topic_mentions")
        .join(articles.select("topic_id", "page"), on="topic_id")
        .drop("topic_id")
    )
    names: dict[str, list[PageLink]] = defaultdict(list)
    pairs = members.join(named, on="passage_id").select("topic_id", "page", "name").unique().sort(pl.all())
    for topic_id, page, name in pairs.iter_rows():
        names[topic_id].append((page, name))
    children: dict[str, list[PageLink]] = defaultdict(list)
    for row in topics.values():
        if row["page"]:
            children[row["parent"]].append((row["page"], row["title"]))
    categories = dict(catalog.view.read("resolved_entities", "entity_id", "category").iter_rows())
    for row in articles.iter_rows(named=True):
        parent, category = topics.get(row["parent"]), categories.get(row["entity_id"]) or None
        is_name = row["kind"] == "name" or (
            category not in (None, "concept", "document") and row["kind"] != "declared"
        )
        yield Spec(
            row["page"],
            row["title"],
            "entity" if is_name else "topic",
            row["entity_id"] if is_name else row["topic_id"],
            row["aliases"],
            category,
            row["purpose"] or "",
            row["sides"],
            row["is_titled"],
            row["is_settled"],
            parent=(parent["page"], parent["title"]) if parent and parent["page"] else None,
            children=children[row["title"]],
            siblings=children[row["parent"]]
            if parent and len(children[row["parent"]]) <= _MOST_SIBLINGS
            else [],
            names=[each for each in names[row["topic_id"]] if each[0] != row["page"]],
            passages=passages[row["topic_id"]],
            earlier=earlier[row["topic_id"]],
        )


def _add_facts(catalog: Catalog, specs: dict[str, Spec], pages: dict[str, str]) -> None:
    sides = {name_key(side) for spec in specs.values() for side in spec.sides}
    spellings = catalog.view.read("names", "name", "entity_id").sort("name").iter_rows() if sides else ()
    compared = {key: id for name, id in spellings if (key := name_key(name)) in sides}
    own = {spec.about or "" for spec in specs.values() if spec.kind == "entity"}
    facts = knowledge.current_facts(catalog, {*own, *compared.values()}, pages)
    for spec in specs.values():
        by_side = ((side, facts.get(compared.get(name_key(side), ""), [])) for side in spec.sides)
        spec.facts = [structs.replace(fact, side=side) for side, each in by_side for fact in each]
        spec.facts += facts.get(spec.about or "", [])


def spec_keys(catalog: Catalog, specs: list[Spec]) -> pl.Series:
    """A key covers the whole spec, and the documents and claims that would be filled in."""
    claims = catalog.claims.select(
        "source_id", hash=catalog.claims.select(ShownClaim.__struct_fields__).hash_rows()
    )
    contents = catalog.source_rows.join(
        claims.group_by("source_id").agg(pl.sum("hash")), on="source_id", how="left"
    )
    hashes = {id: rest for id, *rest in contents.select("source_id", "document_hash", "hash").iter_rows()}
    inputs = ((spec, [hashes[id] for id in spec.sources]) for spec in specs)
    return pl.Series(
        [xxhash.xxh3_128_hexdigest(msgspec.msgpack.encode(each)) for each in inputs], dtype=pl.String
    )


def assign_groups(specs: list[Spec], keys: list[str]) -> list[str]:
    """Gathers articles with similar titles, for an editor. The keys that it returns cover the whole group."""
    places = [at for at, s in enumerate(specs) if s.kind in ("topic", "entity") and s.is_titled]
    places.sort(key=lambda at: specs[at].title)
    lengths = (sum(p.char_end - p.body_start for p in specs[at].passages if p.home) for at in places)
    # Sizes are rounded, so that an edit seldom changes the groups.
    sizes = [max(1, round(length / _SIZE_UNIT)) for length in lengths]
    keys = list(keys)
    for group in stable_groups([specs[at].title for at in places], _GROUP_CHARACTERS // _SIZE_UNIT, sizes):
        members = [places[at] for at in group]
        if all(specs[at].is_settled for at in members):
            name = digest(*(keys[at] for at in members))
            for at in members:
                specs[at].group, keys[at] = name, digest(keys[at], name)
    return keys


def filled(catalog: Catalog, specs: list[Spec]) -> Iterator[list[Spec]]:
    """The specs with their blocks and claims, in order, a bounded share at a time. No group is parted."""
    needed = pl.col("source_id").is_in(list({id for spec in specs for id in spec.sources}))
    documents = catalog.view.scan("documents").filter(needed).select("source_id", "document").collect()
    places = {id: place for place, id in enumerate(documents["source_id"])}
    claims = catalog.claims.select("source_id", "passage_id").with_row_index("row").filter(needed)
    rows = {
        id: range(first, last + 1)
        for column in ("source_id", "passage_id")
        for id, first, last in claims.group_by(column).agg(pl.min("row"), last=pl.max("row")).iter_rows()
    }
    texts = documents["document"]

    @lru_cache(500)
    def placed(source_id: str) -> list[Placed]:
        return sliced_blocks(decode_document(texts[places[source_id]]))

    def fill(batch: list[Spec], wanted: list[int]) -> list[Spec]:
        found = dict(zip(wanted, as_claims(catalog.claims[wanted]), strict=True)) if wanted else {}

        def passage(each: Quoted) -> Quoted:
            blocks = blocks_between(placed(each.source_id), each.body_start, each.char_end)
            return structs.replace(
                each, blocks=blocks, claims=[found[row] for row in rows.get(each.passage_id, ())]
            )

        return [
            structs.replace(spec, document=texts[places[id]], claims=[found[row] for row in rows.get(id, ())])
            if spec.kind == "source" and (id := spec.about)
            else structs.replace(spec, passages=list(map(passage, spec.passages)))
            for spec in batch
        ]

    batch: list[Spec] = []
    wanted: list[int] = []
    for spec, following in zip(specs, [*specs[1:], None], strict=True):
        batch.append(spec)
        ids = [spec.about] if spec.kind == "source" else [each.passage_id for each in spec.passages]
        wanted += (row for id in ids for row in rows.get(id, ()))
        if not following or (
            len(wanted) >= _CLAIMS_IN_A_BATCH and not (spec.group and spec.group == following.group)
        ):
            yield fill(batch, wanted)
            batch, wanted = [], []
