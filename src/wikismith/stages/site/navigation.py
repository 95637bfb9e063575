"""The site's own pages and lists: the tree, the titles, the newest documents and the health page.

The first two are data files that every page loads, so that a new page rewrites none of the others.
"""

from typing import Any

import msgspec
import polars as pl

from ...core.schemas import COVERAGE, LEARNED, LINT_RULES, STANDINGS, TOPICS
from ...core.workspace import OWNER
from ...store.record.calls import calls_table
from ...store.tables import View
from ...text.dates import spoken_date
from ...text.markdown import natural_order, shortened
from ..context import Context
from .rendering import fill
from .specs import SPECS, html_file, optional, shown_claims, source_pages

_SUMMARY_CHARACTERS = 180
_NEWEST = 60
_NEWEST_EDITS = 20
_FRONT_PAGES = (
    "overview.md",
    "index.md",
    "decision-log.md",
    "changes.md",
    "open-questions.md",
    "glossary.md",
    "contacts.md",
)


class _Node(msgspec.Struct, array_like=True):
    title: str
    file: str | None = None
    children: "list[_Node]" = []


def _spec(file: str, data: Any) -> pl.DataFrame:
    return pl.DataFrame([(file, msgspec.json.encode(data).decode())], SPECS, orient="row")


def tree_spec(view: View) -> pl.DataFrame:
    pages = view.read("pages", "path", "title", "kind", "about").with_columns(file=html_file("path"))
    front = pages.filter(pl.col("path").is_in(_FRONT_PAGES)).rows_by_key("path", named=True, unique=True)
    answers = [_Node(*row) for row in pages.filter(kind="answer").select("title", "file").iter_rows()]
    guides = pages.filter(pl.col("path").str.starts_with("guides/")).select("title", "file")
    others = [
        _Node("Guides", None, [_Node(*row) for row in guides.iter_rows()]),
        _Node("Saved answers", None, answers),
        _Node("All documents", None, _folders(view, pages)),
    ]
    return _spec(
        "data/tree.js",
        {
            "front": [
                _Node(front[path]["title"], front[path]["file"]) for path in _FRONT_PAGES if path in front
            ],
            "topics": _topics(view),
            "others": [node for node in others if node.children],
        },
    )


def _topics(view: View) -> list[_Node]:
    topics = (
        optional(view, "topics", TOPICS).select("title", "parent", "kind", file=html_file("page")).collect()
    )
    nodes = [(_Node(title, file), parent, kind) for title, parent, kind, file in topics.iter_rows()]
    # A document may have the title of the topic that it stands under.
    parents = {node.title: node for node, _, kind in sorted(nodes, key=lambda each: each[2] != "document")}
    top: list[_Node] = []
    for node, parent, _ in nodes:
        above = parents.get(parent)
        (top if above is None or above is node else above.children).append(node)
    return top


def _folders(view: View, pages: pl.DataFrame) -> list[_Node]:
    documents = view.read("sources", "source_id", "path").join(
        pages.select("title", "file", source_id="about"), on="source_id"
    )
    folders = {"": _Node("")}

    def folder(path: str) -> _Node:
        if path not in folders:
            parent, _, name = path.rpartition("/")
            folders[path] = _Node(name)
            folder(parent).children.append(folders[path])
        return folders[path]

    for _, path, title, file in sorted(documents.rows(), key=lambda row: (natural_order(row[1]), row[1])):
        folder(path.rpartition("/")[0]).children.append(_Node(title, file))
    return folders[""].children


def titles_spec(view: View) -> pl.DataFrame:
    tables = (view.scan("entities"), optional(view, "topics", TOPICS))
    aliases = (
        pl.concat(table.select("aliases", path="page") for table in tables)
        .explode("aliases")
        .drop_nulls()
        .group_by("path")
        .agg(pl.col("aliases").unique().sort().str.join(" | "))
    )
    pages = view.scan("pages").join(aliases, on="path", how="left", maintain_order="left")
    summary = pl.col("summary").fill_null("").str.slice(0, _SUMMARY_CHARACTERS)
    rows = pages.select(html_file("path"), "title", pl.col("aliases").fill_null(""), summary).collect().rows()
    return _spec("data/titles.js", rows)


def recent_page(view: View) -> str:
    """By the documents' own dates and the record's: a page holds no build's time."""
    pages = (
        view.scan("pages")
        .filter(kind="source")
        .select("summary", "links", source_id="about", file=html_file("path"))
    )
    newest = (
        view.scan("sources")
        .select("source_id", "title", "date")
        .drop_nulls("date")
        .join(pages, on="source_id")
        .join(optional(view, "standings", STANDINGS).select("source_id", "note"), on="source_id", how="left")
        .sort("date", "file", descending=[True, False])
        .head(_NEWEST)
        .collect()
    )
    articles = view.read("pages", "path", "title", "kind").filter(kind="topic")
    titles = dict(articles.select("path", "title").iter_rows())
    days: dict[str, list[dict[str, Any]]] = {}
    for row in newest.to_dicts():
        row["topics"] = [(f"{path[:-3]}.html", titles[path]) for path in row["links"] if path in titles]
        days.setdefault(spoken_date(row["date"][:10]), []).append(row)
    has_changes = "changes.md" in view.read("pages", "path")["path"]
    return fill(
        "recent", title="Recent changes", root="", days=days, edited=_edited(view), has_changes=has_changes
    )


def _edited(view: View) -> list[dict[str, Any]]:
    """The documents that brought new claims after the wiki's first ones, each with its latest."""
    when = pl.col("learned_at")
    later = optional(view, "learned", LEARNED).filter(when > when.min()).collect()
    latest = (
        shown_claims(view)
        .filter(pl.col("claim_id").is_in(later["claim_id"].implode()))
        .join(later.lazy(), on="claim_id")
        .filter(when == when.max().over("source_id"))
        .group_by("source_id")
        .agg(
            when.first(),
            pl.col("anchor", "statement").sort_by("char_start", "claim_id").first(),
            count=pl.len(),
        )
        .join(source_pages(view), on="source_id")
        .join(view.scan("sources").select("source_id", "title"), on="source_id")
        .sort("learned_at", "page", descending=[True, False])
        .head(_NEWEST_EDITS)
    )
    return [
        row | {"day": spoken_date(row["learned_at"][:10]), "statement": shortened(row["statement"])}
        for row in latest.collect().to_dicts()
    ]


# The health page: what could not be read, lint, coverage and, for the owner, spend.


_LEAST_COVERED = 10
_LISTED = 100  # of a rule's findings, and of the files of one status
_CLAIMS_LINKED = 3


def health_page(view: View, context: Context) -> str:
    sources = view.read("sources", "path", "status", "reason")
    coverage = (
        optional(view, "coverage", COVERAGE)
        .join(source_pages(view), on="source_id")
        .with_columns(share=pl.col("covered") / pl.col("characters").clip(1))
        .collect()
    )
    covered, length = coverage.select("covered", "characters").sum().row(0)
    failed = sources.filter(pl.col("status").is_in(["failed", "pending"])).sort("status", "path")
    skipped = sources.filter(status="skipped")
    return fill(
        "health",
        title="Health",
        root="",
        totals={
            "documents": f"{sources.filter(status='ok').height:,}",
            "claims": f"{shown_claims(view).select(pl.len()).collect().item():,}",
            "pages": f"{view.count('pages'):,}",
            "of the text is quoted": f"{covered / max(length, 1):.0%}",
        },
        failed={"count": failed.height, "files": failed.head(_LISTED).to_dicts()},
        skipped={"count": skipped.height, "files": skipped.head(_LISTED).to_dicts()},
        rules=_findings(view),
        least_covered=coverage.sort("share", "path").head(_LEAST_COVERED).to_dicts(),
        spend=spend(view, context),
    )


def _findings(view: View) -> list[dict[str, Any]]:
    """By rule, each with the page and the quotes that it is about."""
    from .markup import to_html

    titles = view.scan("pages").select("title", page="path", file=html_file("path"))
    listed = (
        view.scan("findings")
        .with_columns(pl.col("claim_ids").list.head(_CLAIMS_LINKED), count=pl.len().over("rule"))
        .filter(pl.int_range(pl.len()).over("rule") < _LISTED)
        .join(titles, on="page", how="left", maintain_order="left")
        .collect()
    )
    quotes = (
        shown_claims(view)
        .filter(pl.col("claim_id").is_in(listed["claim_ids"].explode().implode()))
        .select("claim_id", "anchor", "source_id")
        .join(source_pages(view), on="source_id")
        .join(view.scan("sources").select("source_id", "title"), on="source_id")
        .collect()
        .rows_by_key("claim_id", named=True, unique=True)
    )
    described = (
        optional(view, "lint_rules", LINT_RULES).collect().rows_by_key("rule", named=True, unique=True)
    )
    rules: dict[str, dict[str, Any]] = {}
    for finding in listed.to_dicts():
        if (name := finding["rule"]) not in rules:
            about = described.get(name, {"heading": name, "advice": ""})
            rules[name] = finding | {
                "heading": about["heading"],
                "advice": to_html(about["advice"], ""),
                "findings": [],
            }
        cited = [quotes[claim_id] for claim_id in finding["claim_ids"] if claim_id in quotes]
        links = {each["page"]: (each["anchor"], each["title"]) for each in reversed(cited)}
        own = {finding["file"]: ("", finding["title"])} if finding["file"] else {}
        rules[name]["findings"].append(
            {"message": finding["message"], "links": own | dict(sorted(links.items()))}
        )
    return list(rules.values())


def spend(view: View, context: Context) -> list[dict[str, object]] | None:
    if view.audience != OWNER:
        return None
    by_task = calls_table(context.record).group_by("task", "model")
    totals = by_task.agg(pl.col("input_tokens", "output_tokens", "cost_usd").sum(), requests=pl.len())
    return totals.sort("task", "model").to_dicts()
