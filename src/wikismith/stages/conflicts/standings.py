"""Each document's standing, from its own notices, those of other documents, its path and the owner's word."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

import msgspec
import polars as pl

from ...core.documents import decode_document
from ...core.schemas import OUT_OF_FORCE, STANDINGS, TRIPLES, columns, frame
from ...store.cache import KEY
from ...store.decisions import load_decisions
from ...store.tables import View
from ...text.dates import is_before
from ...text.references import Citable, DocumentId, Library, document_id, without_number
from ..context import Context
from .notices import Notice, find_notices

# Where a document gives several, the first of these holds: "Accepted" stays when "Superseded" is added.
_STRONGEST_FIRST = ("superseded", "withdrawn", "rejected", "amended", "current", "draft")
_FOLDERS = {
    "superseded": "superseded",
    "withdrawn": "deprecated|archived?|archives|archiv|obsolete|outdated|retired|withdrawn",
    "rejected": "rejected|declined",
    "draft": "drafts?|proposed|entwürfe",
}
_IN_A_FOLDER = re.compile(
    "|".join(rf"(?:^|/)[\d_. -]*(?P<{name}>{words})/" for name, words in _FOLDERS.items()), re.IGNORECASE
)
_VERSION = re.compile(r"(?i)(?:^|[-_ ./(]+)(?:v|version[-_ ]?|rev[-_ .]*)(\d+(?:\.\d+)*)\)?(?=$|[-_ /])")
# Each of these tells of its own version, and stays true of it.
_OF_ONE_VERSION = re.compile(r"(?i)release|change-?log|changes|migrat|upgrad|whats.?new|announc|(?:^|/)$")
_MESSAGES = ("mail", "mbox", "mail thread", "slack", "note")
_NOTES = {
    "draft": "This document is a draft or a proposal, and is not known to have been adopted.",
    "amended": "Parts of this document have been amended or superseded{by}.",
    "superseded": "This document has been superseded{by}.",
    "withdrawn": "This document has been withdrawn, deprecated or archived, and is no longer in force.",
    "rejected": "This proposal was rejected, and never came into force.",
}
REPLACEMENTS = columns(old=str, new=str, predicate=str, source_id=str, char_start=int, char_end=int)


class Standings(NamedTuple):
    table: pl.DataFrame
    replacements: pl.DataFrame  # each place in a source that says that one supersedes or amends another


@dataclass(eq=False)
class _RankedSource:
    source_id: str
    path: str
    title: str
    date: str | None
    rank: int
    format: str
    id: DocumentId | None
    notices: list[Notice]
    said: list[tuple[str, "_RankedSource | None"]] = field(
        default_factory=list
    )  # standings, each with its successor

    @property
    def standing(self) -> str | None:
        return min((standing for standing, _ in self.said), key=_STRONGEST_FIRST.index, default=None)

    @property
    def successor(self) -> "_RankedSource | None":
        successors = [
            successor for standing, successor in self.said if successor and standing == self.standing
        ]
        return max(
            successors,
            key=lambda successor: (successor.date or "", successor.title, successor.path),
            default=None,
        )

    @property
    def name(self) -> str:
        if self.id and self.id.series and not self.id.stated:
            return f"{self.id.name}, “{without_number(self.title)}”"
        return f"“{self.title}”"


def find_standings(view: View, context: Context, ranks: pl.DataFrame) -> Standings:
    """`ranks` has the trust in each source."""
    sources = _read_sources(view, context, ranks)
    library = Library([Citable(source.path, source.title, source.id) for source in sources])
    stated = []
    for place, source in enumerate(sources):
        for notice in source.notices:
            others = [sources[other] for other in _named_by(notice, place, library)]
            stated += [(source, notice, other) for other in others]
            if not notice.of_another and not notice.needs_another and not others:
                source.said.append((notice.standing, None))
    _add_folders(sources)

    # What a document says of itself comes first, since a mere proposal replaces nothing.
    rows = []
    for source, notice, other in sorted(stated, key=lambda each: each[1].of_another):
        old, new = (other, source) if notice.of_another else (source, other)
        standing = "amended" if notice.standing == "amended" else "superseded"
        if notice.of_another and (standing, new) not in old.said and not _can_replace(new, old):
            continue
        old.said.append((standing, new))
        predicate = "amends" if standing == "amended" else "supersedes"
        rows.append((old, new, predicate, source.source_id, notice.start, notice.end))
    for old, new in _versions(sources):
        if _can_replace(new, old):
            old.said.append(("superseded", new))
    _apply_decisions(sources, context)

    kept = [
        (old.source_id, new.source_id, *rest)
        for old, new, *rest in rows
        if any(successor is new for _, successor in old.said)
    ]
    return Standings(
        frame([_row(source) for source in sources if source.said], STANDINGS).sort("source_id"),
        pl.DataFrame(kept, REPLACEMENTS, orient="row"),
    )


def _read_sources(view: View, context: Context, ranks: pl.DataFrame) -> list[_RankedSource]:
    def read(hashes: list[str]) -> pl.DataFrame:
        wanted = view.scan("documents").filter(pl.col("document_hash").is_in(hashes)).unique("document_hash")
        rows = [
            (key, msgspec.json.encode(find_notices(decode_document(document))).decode())
            for key, document in wanted.select("document_hash", "document").collect().iter_rows()
        ]
        return pl.DataFrame(rows, columns(**{KEY: str}, notices=str), orient="row")

    documents = view.read("documents", "source_id", "document_hash")
    notices = context.cache("notices", columns(notices=str)).rows(documents["document_hash"], read)
    sources = (
        view.scan("sources")
        .select("source_id", "path", "title", "titled", "date", "format", pl.col("text").str.head(6000))
        .collect()
        .join(documents, on="source_id")
        .join(notices, left_on="document_hash", right_on=KEY)
        .join(ranks, on="source_id")
        .filter(pl.col("rank") >= 0)
        .sort("path")
    )
    return [
        _RankedSource(
            *(
                row["source_id"],
                row["path"],
                row["title"] or row["path"],
                row["date"],
                row["rank"],
                row["format"],
            ),
            document_id(row["path"], row["title"] if row["titled"] else "", row["text"] or ""),
            msgspec.json.decode(row["notices"], type=list[Notice]),
        )
        for row in sources.iter_rows(named=True)
    ]


def _named_by(notice: Notice, place: int, library: Library) -> list[int]:
    linked = [other for target in notice.targets if (other := library.linked(place, target)) is not None]
    if not notice.named:  # "Deprecated, see ..." names its successor only if it links to no other
        return linked if len(linked) == 1 else []
    return list(dict.fromkeys(linked)) or library.cited(place, notice.named, bare_numbers=notice.is_listed)


def _can_replace(new: _RankedSource, old: _RankedSource) -> bool:
    is_adopted = not any(standing == "rejected" for standing, _ in new.said) and new.standing != "draft"
    # One that was withdrawn may never have been in force, so the old one must agree that it is over.
    is_credible = new.standing != "withdrawn" or old.standing in OUT_OF_FORCE
    return is_adopted and is_credible and new.rank >= old.rank and new.successor is not old


def _add_folders(sources: list[_RankedSource]) -> None:
    folders = [None if source.format in _MESSAGES else _IN_A_FOLDER.search(source.path) for source in sources]
    # A folder that holds everything sets nothing apart.
    if all(folders):
        return
    for source, folder in zip(sources, folders, strict=True):
        if folder and folder.lastgroup:
            source.said.append((folder.lastgroup, None))


def _versions(sources: list[_RankedSource]) -> Iterator[tuple[_RankedSource, _RankedSource]]:
    """Each file with the next one whose path differs only by a higher version."""
    series: dict[str, list[tuple[tuple[int, ...], str, _RankedSource]]] = defaultdict(list)
    for source in sources:
        stem = posixpath.splitext(source.path)[0].lower()
        found, rest = _VERSION.search(stem), _VERSION.sub("", stem, 1)
        if not _OF_ONE_VERSION.search(rest) and not re.fullmatch(r".*(?:^|/)v[\d.]+", stem):
            version = tuple(map(int, found[1].split("."))) if found else ()
            series[rest].append((version, source.path, source))
    for versions in series.values():
        adopted = [each for each in sorted(versions) if each[2].standing not in ("draft", "rejected")]
        for (low, _, old), (high, _, new) in pairwise(adopted):
            # A file without a version is the first, unless it is a later copy.
            if low < high and (low or (high >= (2,) and not is_before(new.date, old.date))):
                yield old, new


def _apply_decisions(sources: list[_RankedSource], context: Context) -> None:
    by_path = {source.path: source for source in sources}
    for decision in load_decisions(context.workspace, "standing"):
        path, *successor = decision.documents
        if path in by_path:
            by_path[path].said = [(decision.standing, by_path.get(successor[0]) if successor else None)]


def _row(source: _RankedSource) -> dict[str, str | None]:
    successor = source.successor
    note = _NOTES.get(source.standing or "")
    return {
        "source_id": source.source_id,
        "standing": source.standing,
        "successor_id": successor.source_id if successor else None,
        "note": note and note.format(by=f" by {successor.name}" if successor else ""),
    }


# What a document's standing means for its claims, and which document replaces which.


_REASONS = {
    "superseded": "its document has been superseded",
    "withdrawn": "its document has been withdrawn",
    "rejected": "its document was rejected",
}


def with_standings(claims: pl.DataFrame, standings: Standings) -> pl.DataFrame:
    """Adds `standing` and `lapsed`. A lapsed claim gets `lapse` (why), `successor_claim` and `lapsed_on`.

    `successor_claim` is the claim in which the successor says what it replaces, or else its first in prose.
    """
    stating = _stating_claims(claims, standings).filter(pl.col("source_id") == pl.col("new"))
    openings = (
        claims.filter(pl.col("source_id").is_in(standings.table["successor_id"].implode()))
        .sort(pl.col("block_kind") == "field", "char_start", "row")
        .unique("source_id", keep="first")
    )
    dates = openings.select(successor_id="source_id", opening="claim_id", lapsed_on="date")
    documents = (
        standings.table.join(dates, on="successor_id", how="left")
        .join(
            stating.unique(["old", "new"], keep="first").select(
                "claim_id", source_id="old", successor_id="new"
            ),
            on=["source_id", "successor_id"],
            how="left",
        )
        .select(
            "source_id",
            "standing",
            "successor_id",
            "lapsed_on",
            successor_claim=pl.coalesce("claim_id", "opening"),
            lapse=pl.col("standing").replace_strict(_REASONS, default=None),
        )
    )
    lapsed = pl.col("standing").is_in(OUT_OF_FORCE).fill_null(False)
    # A successor that is dated earlier was revised in place, at a time that is not known.
    in_order = (pl.col("lapsed_on") >= pl.col("date")).fill_null(True)
    return claims.join(documents, on="source_id", how="left", maintain_order="left").with_columns(
        lapsed=lapsed,
        successor_claim=pl.when(lapsed).then("successor_claim"),
        lapsed_on=pl.when(lapsed & in_order).then("lapsed_on"),
    )


def replacement_triples(view: View, claims: pl.DataFrame, standings: Standings) -> pl.DataFrame:
    """`supersedes` and `amends`, from the new document to the old."""
    entities = view.read("resolved_entities", "source_id", "entity_id", "name")
    nothing = pl.lit(None, pl.String)
    return (
        _stating_claims(claims, standings)
        .join(entities.select(new="source_id", subject="name", subject_id="entity_id"), on="new")
        .join(entities.select(old="source_id", object="name", object_id="entity_id"), on="old")
        .with_columns(valid_from=nothing, valid_to=nothing, replaces=nothing, replaces_id=nothing)
        .sort("row", "subject", "object")
        .select(TRIPLES.names())
    )


def _stating_claims(claims: pl.DataFrame, standings: Standings) -> pl.DataFrame:
    spans = claims.select("source_id", "claim_id", "row", start="char_start", end="char_end")
    overlaps = (pl.col("start") < pl.col("char_end")) & (pl.col("char_start") < pl.col("end"))
    return standings.replacements.join(spans, on="source_id").filter(overlaps).sort("row", "old", "new")
