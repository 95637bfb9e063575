"""What `forget` would erase. Working it out changes nothing."""

from collections.abc import Iterator, Sequence
from pathlib import Path, PurePosixPath

import msgspec
import polars as pl

from ...core.decisions import load_decisions
from ...core.ids import make_id
from ...core.workspace import OWNER, Workspace
from ...store.history import History
from ...store.record import Record
from ...store.record.transfer import require_own_record
from .exports import models_trained, traced_exports
from .history import paths_ever
from .record import traced_replies, traced_rows
from .targets import Known
from .traces import Traces, find_traces
from .writings import own_files_with_traces, said_in, traced_decisions, traced_edits

_SHARE_WORTH_TELLING = 0.1
_SOURCES_TOLD = 10


class Preview(msgspec.Struct, frozen=True):
    sources: list[str]  # with former names, and the items in an archive
    files: list[str]  # under raw/
    revisions: int
    claims: int
    pages: list[str]  # that cite it
    replies: int  # at most: those that other sources need too are kept
    rows: dict[str, int]  # in the record's other tables, such as saved answers
    notes: list[str]  # agents' notes that quote it
    decisions: list[str]
    edits: list[str]
    exports: list[str]  # that are deleted and not made again
    stays: list[str]  # what holds its words and is left alone


class Erasure(msgspec.Struct, frozen=True):
    preview: Preview
    traces: Traces
    asked: list[str]  # the sources as the owner named them


def plan_forgetting(workspace: Workspace, wanted: Sequence[str]) -> Erasure:
    require_own_record(workspace)
    with Record.open(workspace) as record:
        known = Known(workspace, record)
        paths, files = known.resolve(wanted)
        claims = known.claims_of(paths)
        traces, shares = _traces(workspace, known, paths, claims)
        quoted, named = traces.quoted(), traces.named()
        replies = len(traced_replies(record, traces.echoed()))
        rows = {table: len(keys) for table, keys in traced_rows(record, named).items() if keys}

    def shown(file: Path) -> str:
        return file.relative_to(workspace.root).as_posix()

    pages = known.views[-1].read("pages", "path", "claim_ids") if known.views else None
    cites = pl.col("claim_ids").list.eval(pl.element().is_in(claims["claim_id"].implode())).list.any()
    generated = {"log.md", *(path for view in known.views for path in view.read("pages", "path")["path"])}
    notes = [path for path, note in known.notes.items() if path in paths or quoted(note.text)]
    similar = sorted((-share, path) for path, share in shares.items() if share >= _SHARE_WORTH_TELLING)
    stays = [
        *(
            f"{path} is another source, with {-share:.0%} of the same text"
            for share, path in similar[:_SOURCES_TOLD]
        ),
        *(
            f"{shown(file)} is yours, and has words from it"
            for file in own_files_with_traces(workspace, generated, named)
        ),
        *(
            f"{path} is an agent's note with a name from it"
            for path, note in known.notes.items()
            if path not in notes and named(note.text)
        ),
        *(
            f"{shown(folder)} is a model that may have been trained on it"
            for folder in models_trained(workspace)
        ),
        *(
            f"{(workspace.raw / file).resolve()} is what raw/{file} links to"
            for file in files
            if (workspace.raw / file).is_symlink()
        ),
    ]
    preview = Preview(
        sources=paths,
        files=files,
        revisions=sum(len(known.hashes.get(path, ())) for path in paths),
        claims=claims.height,
        pages=[] if pages is None else pages.filter(cites)["path"].to_list(),
        replies=replies,
        rows=rows,
        notes=notes,
        decisions=[f"{each.kind} (line {each.lines[0]})" for each in traced_decisions(workspace, named)],
        edits=[shown(file) for file, _ in traced_edits(workspace, named)],
        exports=[shown(file) for file in traced_exports(workspace, named)],
        stays=stays,
    )
    return Erasure(preview, traces, list(wanted))


def _traces(
    workspace: Workspace, known: Known, paths: list[str], claims: pl.DataFrame
) -> tuple[Traces, dict[str, float]]:
    source_ids = [make_id("s", path) for path in paths]
    texts = [text for _, strings in known.texts(set(paths)) for text in strings]
    texts += [known.notes[path].text for path in paths if path in known.notes]
    texts += [*claims["statement"], *(part for path in paths for part in _stem(path).split("/"))]

    own_page = pl.col("about").is_in(source_ids)
    own_pages = (
        page for view in known.views for page in view.read("pages", "path", "about").filter(own_page)["path"]
    )
    keys = [
        *paths,
        *(f"sources/{_stem(path)}" for path in paths),
        *map(_stem, own_pages),
        *source_ids,
        *claims["claim_id"],
    ]
    names = [
        *claims["names"].explode().drop_nulls(),
        *(PurePosixPath(path).stem for path in paths_ever(History(workspace, OWNER))),
        *(text for decision in load_decisions(workspace) for text in said_in(decision)),
    ]

    def others() -> Iterator[tuple[str, str]]:
        remaining = known.paths - set(paths)
        yield "", "\n".join(f"sources/{path}" for path in remaining)
        yield from ((path, "\n".join(strings)) for path, strings in known.texts(remaining))
        for view in known.views[-1:]:
            # A model words the other sources' claims in its own way.
            theirs = ~pl.col("source_id").is_in(source_ids) & (pl.col("model") != "offline")
            documents = view.scan("sources").filter(pl.col("format") != "note").select("source_id")
            statements = (
                view.scan("claims").filter(theirs).join(documents, on="source_id").select("statement")
            )
            yield from (("", "\n".join(part["statement"])) for part in statements.collect().iter_slices())

    return find_traces(texts, keys, names, others())


def _stem(path: str) -> str:
    return path.removesuffix(PurePosixPath(path).suffix)
