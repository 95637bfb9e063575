"""What differs between two snapshots of one audience. `diff`, the log and the digest all use it."""

import difflib
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import msgspec
import polars as pl

from ..core.errors import Refused
from ..core.workspace import OWNER, Workspace
from ..store.generations import held_candidate
from ..store.manifests import all_manifests, snapshot_name
from ..store.tables import View

# "9 sources name X" is not a new finding when it becomes ten.
_COUNT = r"\b\d+(?:%| (?:source|claim|candidate|pair)s?\b)"


@dataclass(frozen=True)
class Changes:
    old: View | None  # None before the first snapshot
    new: View

    @cached_property
    def sources(self) -> pl.DataFrame:
        """`path` and `change`: added, removed or changed."""
        return self._compare("sources", pl.struct("text_hash", "status").hash())

    @cached_property
    def pages(self) -> pl.DataFrame:
        """`path` and `change`: added, removed or changed."""
        return self._compare("pages", pl.col("markdown").hash())

    @cached_property
    def claims(self) -> pl.DataFrame:
        """`claim_id`, `source`, `statement`, and the status `before` and `after`: null where it is absent."""
        before, after = (
            rows.filter(pl.col("status") != "revised").select("claim_id", **{name: "status"})
            for rows, name in zip(self._scans("claims"), ("before", "after"), strict=True)
        )
        differing = (
            before.join(after, on="claim_id", how="full", coalesce=True)
            .filter(pl.col("before").ne_missing(pl.col("after")))
            .collect()
        )
        gone = pl.col("after").is_null()
        described = pl.concat(
            self._described(side, differing.filter(rows)) for side, rows in enumerate((gone, ~gone))
        ).sort("source", "char_start", "claim_id")
        # A renamed source's claims have new ids, but the wiki says what it said.
        said = ("statement", pl.coalesce("before", "after"))
        moved = (gone | pl.col("before").is_null()) & (gone.any() & pl.col("before").is_null().any()).over(
            said
        )
        return described.filter(~moved).select("claim_id", "source", "statement", "before", "after")

    @cached_property
    def new_findings(self) -> pl.DataFrame:
        old, new = self._findings()
        return new.join(old, on="matter", how="anti", maintain_order="left").drop("matter")

    @cached_property
    def resolved_findings(self) -> pl.DataFrame:
        old, new = self._findings()
        return old.join(new, on="matter", how="anti", maintain_order="left").drop("matter")

    def tallies(self) -> dict[str, str]:
        """Such as {"claims": "3 added, 1 superseded"}, for those of the tables that changed."""
        claim_change = (
            pl.when(pl.col("after").is_null())
            .then(pl.lit("removed"))
            .when(pl.col("before").is_null() & (pl.col("after") != "rejected"))
            .then(pl.lit("added"))
            .otherwise(pl.col("after").replace("current", "current again"))
        )
        changes = {
            "sources": self.sources["change"],
            "claims": self.claims.select(claim_change).to_series(),
            "pages": self.pages["change"],
        }
        return {
            table: ", ".join(f"{count:,} {change}" for change, count in sorted(each.value_counts().rows()))
            for table, each in changes.items()
            if len(each)
        }

    def _scans(self, table: str) -> tuple[pl.LazyFrame, pl.LazyFrame]:
        new = self.new.scan(table)
        return self.old.scan(table) if self.old else new.clear(), new

    def _compare(self, table: str, content: pl.Expr) -> pl.DataFrame:
        old, new = self._scans(table)
        both = old.select("path", old=content).join(
            new.select("path", new=content), on="path", how="full", coalesce=True
        )
        change = (
            pl.when(pl.col("old").is_null())
            .then(pl.lit("added"))
            .when(pl.col("new").is_null())
            .then(pl.lit("removed"))
            .otherwise(pl.lit("changed"))
        )
        differing = both.filter(pl.col("old").ne_missing(pl.col("new"))).select("path", change=change)
        return differing.collect(engine="streaming").sort("change", "path")

    def _described(self, side: int, differing: pl.DataFrame) -> pl.DataFrame:
        claims = self._scans("claims")[side].select("claim_id", "source_id", "char_start", "statement")
        sources = self._scans("sources")[side].select("source_id", source="path")
        wanted = claims if differing.height else claims.clear()
        return (
            wanted.join(differing.lazy(), on="claim_id")
            .join(sources, on="source_id")
            .collect(engine="streaming")
        )

    def _findings(self) -> list[pl.DataFrame]:
        matter = pl.col("rule") + pl.col("message").str.replace_all(_COUNT, "")
        return [
            rows.select("rule", "severity", "message", matter=matter).collect()
            for rows in self._scans("findings")
        ]


# `diff`: the claims and pages that changed between two snapshots.


HELD = "held"
_WITHDRAWN = "(withdrawn)"


class PathChange(msgspec.Struct, frozen=True, omit_defaults=True):
    path: str
    change: str  # added, removed or changed
    patch: str | None = None


class ClaimChange(msgspec.Struct, frozen=True):
    claim_id: str
    source: str
    statement: str
    before: str | None  # its status; None if the snapshot lacks it
    after: str | None


class Diff(msgspec.Struct, frozen=True):
    old: str | None  # None before the first snapshot
    new: str
    held: bool
    summary: dict[str, str]
    sources: list[PathChange]
    claims: list[ClaimChange]
    pages: list[PathChange]


class _Snapshot(NamedTuple):
    name: str
    alias: str  # its number, or "held". A shared counter would leak, so only the owner has these.
    view: View


def diff_snapshots(
    workspace: Workspace,
    audience: str = OWNER,
    old: str | None = None,
    new: str | None = None,
    *,
    patch: bool = False,
) -> Diff:
    """By default, the newest snapshot against the one before it. The newest may be held."""
    snapshots = _snapshots(workspace, audience, with_held=audience == OWNER or HELD in (old, new))
    if not snapshots:
        raise Refused(f"Nothing is published in {workspace.root} for this audience. Run `wikismith build`.")
    if old == HELD and new is None:
        old, new = None, HELD
    after = snapshots[-1] if new is None else _named(snapshots, new)
    if old is None:
        earlier = reversed(snapshots[: snapshots.index(after)])
        before = next((snapshot for snapshot in earlier if snapshot.name != after.name), None)
    else:
        before = _named(snapshots, old)
    changes = Changes(before.view if before else None, after.view)
    patches, claims = _patches(changes) if patch else {}, changes.claims
    published = [snapshot for snapshot in snapshots if snapshot.alias != HELD][-1:]
    visible = {snapshot.name for snapshot in (*published, snapshots[-1])}
    if audience != OWNER and not visible >= {after.name, (before or after).name}:
        # What was taken from an audience is not to be read again in an earlier snapshot.
        stands = pl.col("claim_id").is_in(published[0].view.read("claims", "claim_id")["claim_id"].implode())
        patches = {}
        claims = claims.with_columns(
            statement=pl.when(stands).then("statement").otherwise(pl.lit(_WITHDRAWN))
        )
    return Diff(
        old=before.name if before else None,
        new=after.name,
        held=after.alias == HELD,
        summary=changes.tallies(),
        sources=[PathChange(*row) for row in changes.sources.iter_rows()],
        claims=[ClaimChange(*row) for row in claims.iter_rows()],
        pages=[PathChange(path, change, patches.get(path)) for path, change in changes.pages.iter_rows()],
    )


def _snapshots(workspace: Workspace, audience: str, with_held: bool) -> list[_Snapshot]:
    """Oldest first."""
    views = [
        (str(manifest.number) if audience == OWNER else "", manifest.view(workspace, audience))
        for manifest in all_manifests(workspace)
        if manifest.serves(workspace, audience)
    ]
    candidate = held_candidate(workspace) if with_held else None
    if candidate and audience in candidate.views:
        declared = workspace.settings.audiences.get(audience, [])
        if set(candidate.scopes.get(audience, [])) <= set(declared):
            views.append((HELD, candidate.view(workspace, audience)))
    return [_Snapshot(snapshot_name(view), alias, view) for alias, view in views]


def _named(snapshots: list[_Snapshot], wanted: str) -> _Snapshot:
    for snapshot in reversed(snapshots):
        if wanted and wanted in (snapshot.name, snapshot.alias):
            return snapshot
    kept = dict.fromkeys(f"{each.name} ({each.alias})" if each.alias else each.name for each in snapshots)
    raise Refused(f"There is no snapshot {wanted!r}. Those that are kept, oldest first: {', '.join(kept)}.")


def _patches(changes: Changes) -> dict[str, str]:
    wanted = pl.col("path").is_in(changes.pages["path"].implode())
    old, new = (
        dict(view.scan("pages").filter(wanted).select("path", "markdown").collect().rows()) if view else {}
        for view in (changes.old, changes.new)
    )
    return {
        path: "\n".join(
            difflib.unified_diff(
                old.get(path, "").splitlines(), new.get(path, "").splitlines(), path, path, n=1, lineterm=""
            )
        )
        for path in changes.pages["path"]
    }
