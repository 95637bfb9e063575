"""wiki_pages: a page for each source and each topic, and the pages that lead to them."""

from collections.abc import Iterator
from typing import Any

import msgspec
import polars as pl

from ...core.ids import digest
from ...core.schemas import PAGES, REJECTED_PROSE, STRAY_NOTES, columns, columns_of, frame
from ...engines.tasks.write import Article
from ...store.cache import KEY
from ...store.tables import View
from ...store.wiki_schema import WikiSchema, load_wiki_schema
from ...text.markdown import link
from ..context import Context, Outputs
from ..declaration import Stage
from . import knowledge
from .answers import answer_pages
from .article import compose_page
from .catalog import Catalog
from .front import GUIDES, INDEX, FrontPages, front_parts
from .gather import assign_groups, entity_pages, filled, page_specs, spec_keys
from .guides import OVERVIEW, TITLES, Guides
from .lists import Lists
from .material import Material
from .notes import attach_notes
from .prose import Outcome, gated_prose
from .spec import Spec
from .writer import Aside, Draft

_DRAFTS = columns(**columns_of(Draft), model=str, rejection=str, finished=bool)
_BULK = ("body", "footnotes", "claim_ids", "links")
_MOST_BACKLINKS = 24
_PAGES_AT_ONCE = 1000
_CLAIMS_OF_A_LONG_ARTICLE = 25  # the index leads to its sections


def run(view: View, context: Context) -> Outputs:
    catalog = Catalog(view, context)
    disputes, changes = knowledge.open_disputes(catalog), knowledge.changes(catalog)
    guides = Guides(catalog)
    specs = page_specs(catalog, guides, disputes, changes)
    stray_notes = attach_notes(specs, context)
    whole = _drafts(catalog, specs, context, load_wiki_schema(context.workspace.schema_file))
    # The text of the pages is fetched last, once the claims have been let go.
    drafts = whole.with_columns(cited=pl.col("claim_ids").list.len()).drop(_BULK).sort("path").collect()
    rejected = drafts.select(page="path", reason="rejection").drop_nulls()
    is_guide = pl.col("path").is_in([*TITLES, INDEX]) | pl.col("path").str.starts_with(GUIDES)
    written = whole.filter(is_guide).collect().filter(pl.col("body") != "").sort("path")
    noted = drafts.select("path", "asides").explode("asides").drop_nulls()
    is_long = (pl.col("sections").list.len() > 1) & (pl.col("cited") >= _CLAIMS_OF_A_LONG_ARTICLE)
    headings = dict(drafts.filter(is_long).select("path", "sections").iter_rows())
    drafts = drafts.remove(is_guide)

    source_pages = dict(drafts.filter(kind="source").select("about", "path").iter_rows())
    pages_of_entities = entity_pages(catalog)
    answers = answer_pages(view, context, source_pages, pages_of_entities)
    summaries = dict(pl.concat(each.select("path", "summary") for each in (drafts, answers)).iter_rows())
    unread = view.read("sources", "source_id", "path", "status", "reason")
    lists = Lists(
        catalog,
        guides,
        {row["path"]: msgspec.convert(row, Draft) for row in written.iter_rows(named=True)},
        summaries,
        [dispute for _, dispute in disputes],
        [(path, Aside(**aside)) for path, aside in noted.iter_rows()],
        changes,
    )
    front = FrontPages(lists, headings).pages(
        specs[-1].notes,
        answers.select("path", "title").rows(),
        unread.filter(~pl.col("source_id").is_in(list(source_pages))).drop("source_id"),
    )
    model = pl.col("path").replace_strict(
        dict(written.select("path", "model").iter_rows()), default="offline"
    )
    pictures = catalog.pictures
    del catalog, guides, specs, lists  # they hold every claim, which need not stay in memory beside the pages
    drafts = pl.concat([whole.remove(is_guide).collect(), frame(front, _DRAFTS).with_columns(model=model)])
    backlinks = _backlinks(drafts, answers, _document_mentions(view, source_pages))
    page = pl.col("entity_id").replace_strict(pages_of_entities, default=None, return_dtype=pl.String)
    return {
        "draft_pages": _finished_pages(drafts, answers, backlinks),
        "entities": view.read("resolved_entities").with_columns(page=page),
        "pictures": pictures,
        "stray_notes": frame(stray_notes, STRAY_NOTES),
        "rejected_prose": rejected.cast(REJECTED_PROSE).sort("page"),
    }


def prepare(view: View, context: Context) -> None:
    """Caches the drafts of this shard's pages."""
    catalog = Catalog(view, context)
    specs = page_specs(catalog, Guides(catalog), knowledge.open_disputes(catalog), knowledge.changes(catalog))
    attach_notes(specs, context)
    _drafts(catalog, specs, context, load_wiki_schema(context.workspace.schema_file))


def _drafts(catalog: Catalog, specs: list[Spec], context: Context, schema: WikiSchema) -> pl.LazyFrame:
    """From the cache, or else composed."""
    writes = context.engines.uses_model("write")
    style = "\n\n".join(filter(None, [schema.style, schema.language and f"Write in: {schema.language}"]))
    keys = spec_keys(catalog, specs).to_list()
    keys = assign_groups(specs, keys) if writes else keys
    by_key, key_of = (
        dict(zip(keys, specs, strict=True)),
        {s.path: k for s, k in zip(specs, keys, strict=True)},
    )

    def compose(batch: list[Spec]) -> Iterator[dict[str, Any]]:
        # Nothing is bought for a topic that a pending reply may still change.
        written = [Material.of(s) for s in batch if writes and s.kind != "source" and s.is_settled]
        prose = gated_prose(written, context.engines, schema.readers, style) if written else []
        outcomes = {each.spec.path: outcome for each, outcome in zip(written, prose, strict=True)}
        jobs = {
            each.spec.path: (each, outcome.article)
            for each, outcome in zip(written, prose, strict=True)
            if outcome.article
        }
        pages: list[tuple[Spec, bytes | tuple[Material, Article]]] = []
        for spec in batch:
            if job := jobs.get(spec.path):
                pages += ((spec, each) for each in (front_parts(*job) if spec.path == OVERVIEW else [job]))
            else:
                pages.append((spec, msgspec.json.encode(spec)))
        drafts = context.map("write", compose_page, [job for _, job in pages], [s.path for s, _ in pages])
        for (spec, _), draft in zip(pages, drafts, strict=True):
            outcome = outcomes.get(spec.path, Outcome())
            if outcome.unfinished:
                context.leave_unfinished(outcome.task, spec.path, outcome.unfinished)
            status = {
                "model": outcome.model,
                "rejection": None if draft and draft.path != spec.path else outcome.rejection,
                "finished": bool(draft) and outcome.is_final and not outcome.unfinished,
            }
            yield {KEY: key_of[spec.path]} | msgspec.structs.asdict(draft or _placeholder(spec)) | status

    def compute(missing: list[str]) -> Iterator[pl.DataFrame]:
        groups = {by_key[key].group for key in missing} - {""}
        needed = [by_key[key] for key in missing if not by_key[key].group]
        needed += sorted((spec for spec in specs if spec.group in groups), key=lambda spec: spec.group)
        layout = columns(**{KEY: str}, **_DRAFTS)
        for batch in filled(catalog, needed):
            yield frame(list(compose(batch)), layout).filter(pl.col(KEY).is_in(missing))

    # Keys hold Polars' hashes, which are stable only within one version of it.
    engines = (context.engines.fingerprint("write", "supervise"), style, schema.readers) if writes else ()
    cache = context.cache("pages", _DRAFTS, digest(pl.__version__, *engines))
    wanted = context.own(pl.Series(keys, dtype=pl.String), by=[spec.group or spec.path for spec in specs])
    return cache.scan(wanted, compute, keep=pl.col("finished")).drop(KEY)


def _placeholder(spec: Spec) -> Draft:
    """Other pages link to one that could not be made."""
    body = "This page could not be made. `wikismith status` says why."
    return Draft(spec.path, spec.title, spec.kind, spec.about, "", [], [], body, "")


def _document_mentions(view: View, source_pages: dict[str, str]) -> pl.DataFrame:
    """The pages of sources (`origin`) that name another document (`path`)."""
    page = pl.col("source_id").replace_strict(source_pages, default=None, return_dtype=pl.String)
    documents = (
        view.scan("resolved_entities").filter(category="document").select("entity_id", path=page).drop_nulls()
    )
    named = (
        view.scan("mentions")
        .join(documents, on="entity_id")
        .join(view.scan("claims").select("claim_id", "source_id"), on="claim_id")
    )
    return named.select("path", origin=page).drop_nulls().unique().collect()


def _backlinks(drafts: pl.DataFrame, answers: pl.DataFrame, mentions: pl.DataFrame) -> pl.DataFrame:
    """Backlinks are added apart from the cached drafts, so that a new link composes nothing again."""
    pages = pl.concat(each.select("path", "kind", "title", "links") for each in (drafts, answers))
    pages = pages.filter(~pl.col("kind").is_in(["index", "overview"]))
    labelled = pages.select(
        origin="path",
        from_source=pl.col("kind") == "source",
        order=pl.col("title").str.to_lowercase(),
        link=pl.Series([link(*row) for row in pages.select("path", "title").iter_rows()], dtype=pl.String),
    )
    # A source's page already lists the topics that draw on it, and an article its sources.
    is_peer = pl.col("from_source") == pl.col("path").str.starts_with("sources/")
    return (
        pl.concat([pages.select(path="links", origin="path").explode("path"), mentions])
        .unique()
        # An article does not list again what it already leads to.
        .join(
            pages.remove(kind="source").select("path", origin="links").explode("origin"),
            on=["path", "origin"],
            how="anti",
        )
        .join(labelled, on="origin")
        .filter(pl.col("path") != pl.col("origin"), is_peer | pl.col("origin").str.starts_with("answers/"))
        .sort("order", "link")
        .group_by("path")
        .agg(backlinks=pl.col("link").head(_MOST_BACKLINKS).str.join(" · "), more=pl.len() > _MOST_BACKLINKS)
    )


def _finished_pages(drafts: pl.DataFrame, answers: pl.DataFrame, backlinks: pl.DataFrame) -> pl.LazyFrame:
    footnotes = pl.col("footnotes")
    parts = [
        pl.col("body"),
        pl.lit("\n\n## Linked from\n\n") + pl.col("backlinks"),
        pl.when("more").then(pl.lit(" · and others")),
        pl.when(footnotes != "").then(pl.lit("\n\n## References\n\n") + footnotes),
        pl.lit("\n"),
    ]
    markdown = pl.coalesce("markdown", pl.concat_str(parts, ignore_nulls=True))
    linked = drafts.join(backlinks, on="path", how="left")
    pages = pl.concat([linked, answers.select(PAGES.names())], how="diagonal").sort("path")
    # A few at a time, or the whole wiki would be in memory twice.
    finished = (some.lazy().with_columns(markdown=markdown) for some in pages.iter_slices(_PAGES_AT_ONCE))
    return pl.concat(finished).select(PAGES.names())


STAGE = Stage(
    name="wiki_pages",
    description="A page for each source and topic, with links and citations made by code.",
    run=run,
    prepare=prepare,
    reads=(
        *("sources", "documents", "passages", "claims", "standings", "facts", "disputes"),
        *("topics", "topic_passages", "topic_mentions", "earlier_passages", "source_pages", "footers"),
        *("resolved_entities", "names", "mentions"),
    ),
    intermediate=("draft_pages",),
    writes=("entities", "pictures", "stray_notes", "rejected_prose"),
    settings=("audiences", "reading"),
    inputs=("schema", "notes", "saved_answers", "pictures"),
    tasks=("write", "supervise"),
)
