"""All that goes into each file of the site: a file changes only when its spec does.

A spec is JSON, or a struct that is turned into JSON once its file has to be written.
"""

from pathlib import Path

import polars as pl

from ...core.ids import file_digest
from ...core.schemas import PICTURES, SHOWN_STATUSES, STANDINGS, columns
from ...store.note_links import PICTURE, LinkTargets, links_in
from ...store.tables import View
from ...text.vocabulary import STATED_AS

SPECS = columns(file=str, spec=str)
_WRITTEN_LINKS = columns(path=str, target=str, file=str)
_FACTS_IN_A_GRAPH = 40
_LINKS_IN_A_GRAPH = 12
_NOT_IN_GRAPHS = ("index", "overview", "lint")


def html_file(path: str) -> pl.Expr:
    return pl.col(path).str.strip_suffix(".md") + ".html"


def optional(view: View, table: str, schema: pl.Schema) -> pl.LazyFrame:
    """A snapshot of format 1 lacks some tables."""
    return view.scan(table) if table in view.files else pl.LazyFrame(schema=schema)


def shown_claims(view: View) -> pl.LazyFrame:
    claims = view.scan("claims").filter(pl.col("status").is_in(SHOWN_STATUSES))
    return (
        claims
        if "anchor" in claims.collect_schema()
        else claims.with_columns(anchor="claim_id", passage_id="claim_id")
    )


def source_pages(view: View) -> pl.LazyFrame:
    return view.scan("pages").filter(kind="source").select(source_id="about", page=html_file("path"))


def written_links(view: View, wiki: Path) -> tuple[pl.DataFrame, dict[str, bytes]]:
    """Where the links in the owner's notes lead, and the pictures that they show. Code writes whole paths."""
    paths = view.read("pages", "path")["path"]
    whole = {
        *paths.str.strip_suffix(".md"),
        *optional(view, "pictures", PICTURES).select("path").collect()["path"],
    }
    named = pl.col("markdown").str.extract_all(r"\[\[[^\[\]|#\\]+|!\[[^\[]")
    is_whole = pl.element().str.strip_prefix("[[").is_in(list(whole))
    pages = view.scan("pages").filter(~named.list.eval(is_whole).list.all()).select("path", "markdown")
    targets, rows, attachments = LinkTargets(paths, wiki), [], {}
    for path, markdown in pages.collect().iter_rows():
        for target in sorted({link.target for link in links_in(markdown)} - whole - {""}):
            file = None
            if page := targets.page(target):
                file = f"{page.removesuffix('.md')}.html"
            elif PICTURE.search(target) and (picture := targets.picture(target)):
                file = f"pictures/{file_digest(picture)[:16]}{picture.suffix.lower()}"
                attachments[file] = picture.read_bytes()
            rows.append((path, target, file))
    return pl.DataFrame(rows, _WRITTEN_LINKS, orient="row"), attachments


def page_specs(view: View, links: pl.DataFrame) -> pl.LazyFrame:
    pages = view.scan("pages")
    edges = pl.concat([_facts(view), _links(pages)]).group_by("path", maintain_order=True).agg(edges="edge")
    targets = links.lazy().group_by("path").agg(targets=pl.struct("target", "file"))
    blocks = (
        shown_claims(view)
        .group_by("source_id", "anchor", maintain_order=True)
        .agg(claim_ids="claim_id")
        .group_by(about="source_id")
        .agg(blocks=pl.struct("anchor", "claim_ids"))
    )
    category = pl.col("markdown").str.extract(r'\A---\n(?:\w.*\n)*?category: "(\w+)"')
    kind = pl.coalesce(
        pl.when(kind="source").then(pl.lit("document")),
        pl.when(pl.col("path").str.starts_with("guides/")).then(pl.lit("guide")),
        category,
        "kind",
    )
    spec = pl.struct("path", "title", "markdown", "edges", "targets", "blocks", kind=kind)
    for more, key in ((edges, "path"), (targets, "path"), (blocks, "about")):
        pages = pages.join(more.collect().lazy(), on=key, how="left", maintain_order="left")
    return pages.select(file=html_file("path"), spec=spec)


def _edge(label: pl.Expr, outward: pl.Expr, since: pl.Expr, until: pl.Expr, status: pl.Expr) -> pl.Expr:
    return pl.struct(
        "name", page=html_file("other"), label=label, outward=outward, since=since, until=until, status=status
    )


def _facts(view: View) -> pl.LazyFrame:
    # An article that has a thing's name as its title shows its facts, though it was planned as a subject.
    articles = (
        view.scan("pages")
        .filter(kind="topic")
        .select(name="title", article="path")
        .unique("name", keep="first")
    )
    entities = view.scan("entities").join(articles, on="name", how="left")
    pages = entities.select("entity_id", page=pl.coalesce("page", "article")).drop_nulls()
    facts = view.scan("facts").filter(pl.col("predicate") != STATED_AS)
    for end in ("subject", "object"):
        facts = facts.join(
            pages.rename({"page": f"{end}_page"}), left_on=f"{end}_id", right_on="entity_id", how="left"
        )
    sides = (
        facts.with_columns(
            path=f"{near}_page", other=f"{far}_page", name=far, outward=pl.lit(near == "subject")
        )
        for near, far in (("subject", "object"), ("object", "subject"))
    )
    edge = _edge(
        pl.col("predicate").str.replace_all("_", " "),
        *map(pl.col, ("outward", "valid_from", "valid_to", "status")),
    )
    is_a_document = pl.col("other").str.starts_with("sources/").fill_null(False)
    return (
        pl.concat(sides)
        .drop_nulls("path")
        .filter(pl.col("path").ne_missing(pl.col("other")))
        .sort("path", is_a_document, -pl.col("witnesses"), ~pl.col("outward"), "name", "edge_id")
        .filter(pl.int_range(pl.len()).over("path") < _FACTS_IN_A_GRAPH)
        .select("path", edge=edge)
    )


def _links(pages: pl.LazyFrame) -> pl.LazyFrame:
    shown = pages.filter(~pl.col("kind").is_in(_NOT_IN_GRAPHS))
    nothing = pl.lit(None, pl.String)
    related = pl.col("markdown").str.extract(r"\n## Related pages\n\n(.*)").fill_null("")
    closest_first = (
        (related + pl.col("markdown")).str.extract_all(r"\[\[[^|#\]\\]+").list.unique(maintain_order=True)
    )
    return (
        shown.select("path", other=closest_first)
        .explode("other")
        .with_columns(other=pl.col("other").str.strip_prefix("[[") + ".md")
        .filter(pl.col("other") != pl.col("path"))
        .join(shown.select(other="path", name="title", other_kind="kind"), on="other", maintain_order="left")
        .sort("path", pl.col("other_kind") == "source", maintain_order=True)
        .filter(pl.int_range(pl.len()).over("path") < _LINKS_IN_A_GRAPH)
        .select("path", edge=_edge(pl.lit(""), pl.lit(True), nothing, nothing, pl.lit("current")))
    )


def source_specs(view: View) -> pl.LazyFrame:
    """Each source's text and where its claims stand, for showing a quote in context."""
    span = pl.struct(
        "anchor",
        "locator",
        "status",
        id="claim_id",
        start="char_start",
        end="char_end",
        passage=pl.col("passage_id").rank("dense"),
    )
    spans = shown_claims(view).group_by("source_id").agg(claims=span.sort_by("char_start", "claim_id"))
    notes = optional(view, "standings", STANDINGS).select("source_id", standing="note")
    return (
        view.scan("sources")
        .join(source_pages(view).collect().lazy(), on="source_id", maintain_order="left")
        .join(spans.collect().lazy(), on="source_id", how="left", maintain_order="left")
        .join(notes, on="source_id", how="left", maintain_order="left")
        .select(
            file="data/" + pl.col("page").str.strip_suffix(".html") + ".js",
            spec=pl.struct("page", "title", "path", "date", "standing", "text", "claims"),
        )
    )
