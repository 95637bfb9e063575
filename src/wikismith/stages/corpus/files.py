"""Finds and reads the files in raw/, and stops when too many have gone."""

import time
from collections.abc import Collection, Container, Iterator
from contextlib import suppress
from pathlib import PurePosixPath

import msgspec
import polars as pl

from ...core.errors import Refused
from ...core.files import write_atomically
from ...core.ids import digest, file_digest
from ...core.progress import report
from ...core.schemas import frame
from ...core.settings import folded_parts, readings
from ...core.workspace import Workspace
from ...readers import ocr, slack_export
from ...readers.commit_dates import commit_dates
from ...readers.items import CHANGED, Job, Row, failure, row_of
from ...readers.legacy_office import libreoffice
from ...readers.listing import Listed, Listing, is_ignored, list_raw
from ...readers.registry import plugins_fingerprint, suffix_of
from ...readers.workers import run_jobs
from ...store.cache import KEY
from ...store.manifests import latest_manifest
from ...text.markdown import count_of
from ..context import Context, Shard
from .collection import with_pictures
from .items import ITEMS, PARSED, with_names, without_forgotten

# The hash of each file's content, without reading those whose size and times are as they were.


# A file written twice within one tick of its clock looks unchanged, so recent ones are always read.
_SETTLED_AFTER_NS = 2_000_000_000
_FEWEST_WORTH_SAVING, _SMALLEST_WORTH_SAVING = 100, 10_000_000  # files, bytes


def file_digests(workspace: Workspace, files: dict[str, Listed]) -> dict[str, str]:
    """By path; "" for a file that cannot be opened."""
    store = workspace.derived / "cache" / "file-digests.json"
    known: dict[str, str] = {}
    with suppress(OSError, msgspec.DecodeError):
        known = msgspec.json.decode(store.read_bytes(), type=dict[str, str])
    settled_before = time.time_ns() - _SETTLED_AFTER_NS
    digests, remembered, newly_read = {}, {}, []
    for path, (file, status) in files.items():
        signature = (
            f"{status.st_dev} {status.st_ino} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
        )
        try:
            digests[path] = known.get(signature) or file_digest(file)
        except OSError:
            digests[path] = ""
            continue
        if status.st_ino and max(status.st_mtime_ns, status.st_ctime_ns) < settled_before:
            remembered[signature] = digests[path]
            newly_read += [] if signature in known else [status.st_size]
    if workspace.derived.is_dir() and (
        len(newly_read) >= _FEWEST_WORTH_SAVING or sum(newly_read) >= _SMALLEST_WORTH_SAVING
    ):
        with suppress(OSError):  # a workspace may be read-only to whoever asks for its status
            write_atomically(store, msgspec.json.encode(remembered))
    return digests


_CHARACTERS_PER_BATCH = 16_000_000  # rows are Python objects only this many at a time
_TRIES = 3
_KEYED = pl.Schema({KEY: pl.String(), **PARSED})


def corpus_fingerprint(workspace: Workspace) -> str:
    """Changes whenever reading raw/ could give another result."""
    listing = list_raw(workspace)
    digests = file_digests(workspace, listing.files)
    dates = commit_dates(workspace.raw, digests)
    contents = "\0".join(f"{path}\0{content}{dates.get(path, '')}" for path, content in digests.items())
    refused = sorted(failure(path, "", error) for path, error in listing.refused.items())
    rules = [
        (each.folder, [getattr(line, "pattern", "") for line in each.patterns.patterns])
        for each in listing.rules
    ]
    return digest(contents, repr(refused), repr(rules), _readers_version(workspace))


def read_files(context: Context, shard: Shard) -> pl.DataFrame:
    """A file that is saved between being hashed and being parsed is hashed again."""
    for _ in range(_TRIES):
        items = _read_once(context, shard)
        if CHANGED not in items["reason"]:
            break
    return items


def _read_once(context: Context, shard: Shard) -> pl.DataFrame:
    workspace = context.workspace
    listing = list_raw(workspace)
    digests = file_digests(workspace, listing.files)
    layout = slack_export.lay_out(listing.files, workspace.settings.scope_of)
    planned = [each for each in _plan(workspace, listing, layout, digests) if shard.holds(each[1])]
    jobs = {key: job for key, base, job in planned}
    bases = {key: base for key, base, job in planned}

    def compute(keys: list[str]) -> Iterator[pl.DataFrame]:
        rows: list[Row] = []
        characters = 0
        for done, results in enumerate(run_jobs([jobs[key] for key in keys], workspace.settings)):
            key = keys[done]
            rows += (row | {KEY: key, "path": row["path"].removeprefix(bases[key])} for row in results)
            if (characters := characters + sum(len(row["text"]) for row in results)) > _CHARACTERS_PER_BATCH:
                yield frame(rows, _KEYED)
                rows, characters = [], 0
            report("read", done + 1, len(keys))
        yield frame(rows, _KEYED)

    places = pl.DataFrame(
        [each[:2] for each in planned], schema={KEY: pl.String, "base": pl.String}, orient="row"
    )
    cache = context.cache(f"items/{shard}", PARSED, _readers_version(workspace))
    parsed = places.join(cache.rows(places[KEY], compute, keep=~pl.col("is_passing")), on=KEY)
    parsed = parsed.with_columns(path=pl.col("base") + pl.col("path"))
    if listing.rules:
        hidden = [
            path for path in parsed["path"] if path not in listing.files and is_ignored(path, listing.rules)
        ]
        parsed = parsed.filter(~pl.col("path").is_in(hidden))
    parsed = with_pictures(
        parsed, digests, workspace.settings.scope_of, context.engines.uses_model("extract")
    )

    unread = listing.refused | dict.fromkeys(layout.bookkeeping, slack_export.BOOKKEEPING)
    others = [row_of(failure(path, "", error)) for path, error in unread.items() if shard.holds(path)]
    read = without_forgotten(context.record, parsed.select(ITEMS.names()))
    items = pl.concat([read, frame(others, ITEMS)]).sort("path")
    items = with_names(items, workspace.settings.reading.date_order)
    committed = pl.Series(map(commit_dates(workspace.raw, digests).get, items["path"]), dtype=pl.String)
    return items.with_columns(pl.col("date").fill_null(committed))


def read_paths(workspace: Workspace, paths: Collection[str]) -> Iterator[Row]:
    """The items of these files as they are now, past every cache."""
    listing = list_raw(workspace)
    listing.files = {path: file for path, file in listing.files.items() if path in paths}
    layout = slack_export.lay_out(listing.files, workspace.settings.scope_of)
    digests = file_digests(workspace, listing.files)
    jobs = [job for _, _, job in _plan(workspace, listing, layout, digests)]
    return (row for rows in run_jobs(jobs, workspace.settings) for row in rows)


def _plan(
    workspace: Workspace, listing: Listing, layout: slack_export.Layout, digests: dict[str, str]
) -> Iterator[tuple[str, str, Job]]:
    """For each job: its key, which no rename changes, and the path that its items' paths start with."""
    scopes = [(parts, scope) for key, scope in workspace.settings.scopes.items() for parts in readings(key)]
    for path in layout.others:
        file, status = listing.files[path]
        # Scopes that cut through an archive decide which of its files may be read together.
        own = folded_parts(path)
        inner = sorted((parts[len(own) :], scope) for parts, scope in scopes if parts[:-1][: len(own)] == own)
        suffixes = suffix_of(path), suffix_of(path.rpartition(".")[0])
        cut = inner and (inner, workspace.settings.scope_of(path))
        job = Job({path: file}, status.st_size, digests=(digests[path],))
        yield f"{digests[path] or path} {suffixes} {cut}", path, job
    for days, directories in layout.channels:
        folder = days[0].rpartition("/")[0]
        named = (f"{day.rpartition('/')[2]} {digests[day]}" for day in days)
        key = digest(folder.rpartition("/")[2], *(digests[path] for path in directories), *named)
        files = {day: listing.files[day].path for day in days}
        size = sum(listing.files[day].status.st_size for day in days)
        hashed = tuple(digests[path] for path in (*days, *directories))
        yield (
            key,
            folder,
            Job(files, size, True, tuple(listing.files[path].path for path in directories), hashed),
        )


def _readers_version(workspace: Workspace) -> str:
    programs = ocr.is_installed(), bool(libreoffice())
    return digest(repr(workspace.settings.reading), plugins_fingerprint(), *programs)


# An unmounted drive looks just like an owner who deleted everything, so the owner has to say which.


_FEWEST_TO_GUARD = 20
_IF_MEANT = "If this is meant, build with --allow-removals."


def refuse_mass_removal(workspace: Workspace) -> None:
    if not workspace.raw.is_dir():
        raise Refused(
            f"{workspace.raw} is missing. Name the workspace with -w, or run `wikismith init`. {_IF_MEANT}"
        )
    manifest = latest_manifest(workspace)
    if not manifest or not (view := manifest.view(workspace)).store.is_whole(view.files["sources"]):
        return
    before = view.read("sources", "path", "format").remove(format="note")["path"].to_list()
    listing = list_raw(workspace)
    files = {*listing.files, *listing.refused}
    if before and not files:
        raise Refused(f"{workspace.raw} is empty, but it had {count_of(len(before), 'source')}. {_IF_MEANT}")
    folders = {path.rpartition("/")[0] for path in files}
    above = {str(place) for folder in folders for place in PurePosixPath(folder).parents}
    present = (files | folders | above) - {".", ""}
    holders = [_holder(path, files, present) for path in before]
    vanished = holders.count(None)
    # Files under new names count against those that vanished, so that moving a folder is no loss.
    arrived = len(files - set(holders))
    if len(before) >= _FEWEST_TO_GUARD and vanished - arrived > len(before) / 2:
        raise Refused(f"{vanished} of {len(before)} sources have vanished from {workspace.raw}. {_IF_MEANT}")


def _holder(path: str, files: Container[str], present: Container[str]) -> str | None:
    """The file or folder that a source was read from, if it is still there."""
    if path in present:
        return path
    return next((str(parent) for parent in PurePosixPath(path).parents if str(parent) in files), None)
