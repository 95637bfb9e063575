"""All that goes into each file of the site, as JSON: a file changes only when its spec does."""

import msgspec
import polars as pl

from ...core.schemas.claims import SHOWN_STATUSES
from ...store.tables import View

_FACTS_IN_A_GRAPH = 30
_LINKS_IN_A_GRAPH = 12
_NOT_IN_GRAPHS = ("index", "lint")
_SUMMARY_CHARACTERS = 140


def _html(path: str) -> pl.Expr:
    return pl.col(path).str.strip_suffix(".md") + ".html"


def page_specs(view: View) -> pl.DataFrame:
    pages = view.scan("pages")
    edges = pl.concat([_facts(view), _links(pages)]).group_by("path", maintain_order=True).agg("edge")
    kind = pl.coalesce(pl.col("markdown").str.extract(r'\A---\n(?:\w.*\n)*?category: "(\w+)"'), "kind")
    spec = pl.struct("path", "title", "markdown", kind=kind, edges="edge").struct.json_encode()
    joined = pages.join(edges, on="path", how="left", maintain_order="left")
    return joined.select(file=_html("path"), spec=spec).collect()


def _edge(label: pl.Expr, outward: pl.Expr, since: pl.Expr, until: pl.Expr, status: pl.Expr) -> pl.Expr:
    return pl.struct(
        "name", page=_html("other"), label=label, outward=outward, since=since, until=until, status=status
    )


def _facts(view: View) -> pl.LazyFrame:
    pages = view.scan("entities").select("entity_id", "page").drop_nulls()
    facts = view.scan("facts").filter(pl.col("object_id").is_not_null() | (pl.col("status") != "current"))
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
    return (
        pl.concat(sides)
        .drop_nulls("path")
        .sort("path", ~pl.col("outward"), pl.col("other").is_null(), -pl.col("witnesses"), "name", "edge_id")
        .filter(pl.int_range(pl.len()).over("path") < _FACTS_IN_A_GRAPH)
        .select("path", edge=edge)
    )


def _links(pages: pl.LazyFrame) -> pl.LazyFrame:
    shown = pages.filter(~pl.col("kind").is_in(_NOT_IN_GRAPHS))
    nothing = pl.lit(None, pl.String)
    related = pl.col("markdown").str.extract(r"\n## Related pages\n\n(.*)").fill_null("")
    closest_first = (
        (related + pl.col("markdown")).str.extract_all(r"\[\[[^|#\]]+").list.unique(maintain_order=True)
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


def source_specs(view: View) -> pl.DataFrame:
    """Each source's text and where its claims stand, for showing a quote in context."""
    claims = view.scan("claims").filter(pl.col("status").is_in(SHOWN_STATUSES))
    spans = claims.group_by("source_id").agg(
        claims=pl.struct("locator", id="claim_id", start="char_start", end="char_end")
    )
    pages = view.scan("pages").filter(kind="source").select(source_id="about", page=_html("path"))
    return (
        pages.join(view.scan("sources"), on="source_id", maintain_order="left")
        .join(spans, on="source_id", how="left", maintain_order="left")
        .select(
            file="data/" + pl.col("page").str.strip_suffix(".html") + ".js",
            spec=pl.struct("page", "title", "path", "date", "text", "claims").struct.json_encode(),
        )
        .collect()
    )


def titles_script(view: View) -> str:
    aliases = (
        view.scan("entities").drop_nulls("page").select(path="page", aliases=pl.col("aliases").list.join(" "))
    )
    pages = view.scan("pages").join(
        aliases.unique("path", keep="first"), on="path", how="left", maintain_order="left"
    )
    summary = pl.col("summary").fill_null("").str.slice(0, _SUMMARY_CHARACTERS)
    rows = pages.select(_html("path"), "title", pl.col("aliases").fill_null(""), summary).collect().rows()
    return f'wikiData("titles",{msgspec.json.encode(rows).decode()})\n'
