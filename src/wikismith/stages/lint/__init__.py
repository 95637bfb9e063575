"""lint_reports: findings on the drafts, and lint.md."""

from collections.abc import Iterator
from typing import Any

import polars as pl

from ...core.schemas import FINDINGS, LINT_RULES, PAGES, SHOWN_STATUSES, frame
from ...core.workspace import OWNER
from ...store.decisions import fold, folded, load_decisions
from ...store.tables import View
from ...text.markdown import WIKILINK, count_of, escape, escape_with_links, front_matter, link, one_line
from ..context import Context, Outputs
from ..declaration import Stage
from .drafts import LISTING_KINDS, Drafts, shortened
from .proposals import propose
from .rules import RULES, Rule, coverage_table

_UNSTATED = {"page": pl.lit(None), "claim_ids": pl.lit([], pl.List(pl.String)), "weight": pl.lit(0)}


def run(view: View, context: Context) -> Outputs:
    drafts = Drafts(view, context)
    drafts.made |= {"coverage": coverage_table(drafts), "proposals": propose(drafts)}
    rules = [rule for rule in RULES if view.audience == OWNER or not rule.owner_only]
    findings = pl.concat(_findings(rule, drafts) for rule in rules)
    if view.audience == OWNER and (dismissals := load_decisions(context.workspace, "dismiss")):
        dismissed = folded(pl.col("message")).is_in([fold(decision.item) for decision in dismissals])
        findings = findings.filter(~dismissed | (pl.col("severity") == "error"))
    others, place = view.scan("draft_pages"), int((drafts.pages["path"] < LINT_PAGE).sum())
    pages = pl.concat([others.head(place), lint_page(findings, drafts).lazy(), others.slice(place)])
    return {**drafts.made, "findings": findings, "lint_rules": _described(rules), "pages": pages}


def _described(rules: list[Rule]) -> pl.DataFrame:
    rows = [(rule.name, rule.severity, rule.heading, rule.advice) for rule in rules]
    return pl.DataFrame(rows, LINT_RULES, orient="row")


def _findings(rule: Rule, drafts: Drafts) -> pl.DataFrame:
    found = rule.find(drafts)
    if found.is_empty():
        return pl.DataFrame(schema=FINDINGS)
    return (
        found.with_columns(
            rule=pl.lit(rule.name),
            severity=pl.lit(rule.severity),
            **{column: value for column, value in _UNSTATED.items() if column not in found.columns},
        )
        .cast(FINDINGS)
        .sort("weight", "message", "page", pl.col("claim_ids").list.first(), descending=[True, *[False] * 3])
        .unique(["message", "page"], keep="first", maintain_order=True)
        .select(FINDINGS.names())
    )


STAGE = Stage(
    name="lint_reports",
    description="Findings on the drafts, and the finished pages with lint.md among them.",
    run=run,
    reads=(
        "sources",
        "claims",
        "entities",
        "names",
        "mentions",
        "merges",
        "standings",
        "topics",
        "disputes",
        "unjudged",
        "draft_pages",
        "pictures",
        "stray_notes",
        "stray_wishes",
        "rejected_prose",
    ),
    writes=("findings", "lint_rules", "coverage", "proposals", "pages"),
    settings=("review.lint_requests",),
    inputs=("schema", "notes"),
    tasks=("lint",),
)


# lint.md: the few findings of each rule that matter most. The `findings` table has them all.


LINT_PAGE = "lint.md"
_LISTED = {"error": 10, "warning": 5, "info": 3}
_QUOTED = 3
_SEVERITY_NOUNS = {"error": "error", "warning": "warning", "info": "suggestion"}


def lint_page(findings: pl.DataFrame, drafts: Drafts) -> pl.DataFrame:
    """lint.md, as a row of `pages`."""
    listed = findings.filter(
        pl.int_range(pl.len()).over("rule")
        < pl.col("severity").replace_strict(_LISTED, return_dtype=pl.Int64)
    ).join(drafts.pages.select(page="path", title="title"), on="page", how="left", maintain_order="left")
    claims = drafts.cited(listed["claim_ids"].list.head(_QUOTED).explode().drop_nulls())
    claims = claims.filter(pl.col("status").is_in(SHOWN_STATUSES), pl.col("page").is_not_null())
    by_id = claims.with_columns(shortened("statement", 240)).rows_by_key("claim_id", named=True, unique=True)

    severities = dict(findings["severity"].value_counts().iter_rows())
    tally = [count_of(severities[name], noun) for name, noun in _SEVERITY_NOUNS.items() if name in severities]
    summary = f"{', '.join(tally)}, the most pressing first." if tally else "Nothing needs attention."
    blocks = [front_matter({"title": "Lint", "kind": "lint"}), "# Lint", summary]
    totals = dict(findings["rule"].value_counts().iter_rows())
    for rule in (rule for rule in RULES if rule.name in totals):
        rows = listed.filter(rule=rule.name).to_dicts()
        lines = [line for row in rows for line in _lines(row, by_id if rule.quotes else {})]
        if more := totals[rule.name] - len(rows):
            lines.append(f"- And {more:,} more: `wikismith lint --rule {rule.name}`")
        blocks += [f"## {rule.heading}", rule.advice, "\n".join(lines)]
    if healed := list(_healed(drafts)):
        blocks += ["## Healed", "The build has already done this.", "\n".join(f"- {line}" for line in healed)]

    markdown = "\n\n".join(blocks) + "\n"
    links = WIKILINK.findall(markdown)
    row = {
        "path": LINT_PAGE,
        "title": "Lint",
        "kind": "lint",
        "claim_ids": sorted({anchor[1:] for _, anchor, _ in links if anchor.startswith("^")}),
        "summary": summary,
        "links": sorted({f"{path}.md" for path, _, _ in links} & set(drafts.pages["path"])),
        "model": "offline",
        "markdown": markdown,
    }
    return frame([row], PAGES)


def _lines(finding: dict[str, Any], claims: dict[str, Any]) -> Iterator[str]:
    message, title, page = one_line(finding["message"]), finding["title"], finding["page"]
    quoted = [claims[key] for key in finding["claim_ids"][:_QUOTED] if key in claims]
    if title and (start := message.find(title)) >= 0 and not page.startswith("sources/"):
        yield f"- {escape_with_links(message, [(start, start + len(title), page)])}"
    elif title and not quoted:
        yield f"- {escape(message)} See {link(page, title)}."
    else:
        yield f"- {escape(message)}"
    for claim in quoted:
        date = f", {claim['date']}" if claim["date"] else ""
        source = link(claim["page"], claim["title"], claim["anchor"] or "")
        yield f"  - {escape(claim['statement'])} ({source}{date})"


def _healed(drafts: Drafts) -> Iterator[str]:
    view = drafts.view
    merged = view.read("merges", "name", "alias", "status").filter(status="merged").sort("name", "alias")
    if merged.height:
        name, alias, _ = merged.row(0)
        example = escape(f"“{alias}” into “{name}”")
        yield f"Merged {count_of(merged.height, 'name')}, such as {example}. The table `merges` says why."
    repeats = view.scan("claims").select(pl.col("duplicate_of").count()).collect().item()
    if repeats:
        yield f"Folded {count_of(repeats, 'repeated claim')} into the first to say the same."
    if superseded := drafts.claims.filter(status="superseded").height:
        yield f"Marked {count_of(superseded, 'claim')} as superseded."
    if drafts.articles.height:
        links = drafts.links.filter(~pl.col("kind").is_in(LISTING_KINDS)).height
        yield f"Wrote {count_of(drafts.articles.height, 'article')}, and made {count_of(links, 'link')}."
