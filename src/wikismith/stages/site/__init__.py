"""wiki_site: a published snapshot as a static site that needs no network."""

import shutil
from collections.abc import Iterator
from pathlib import Path

import polars as pl

from ...core.files import write_if_changed
from ...core.ids import code_version, digest, file_digest
from ...core.schemas import PICTURES, columns
from ...store.cache import KEY
from ...store.note_links import own_pictures
from ...store.tables import View
from ...store.written import Receipt, file_state, writing_only
from ..context import Context
from ..declaration import Export
from .full_text import word_specs
from .navigation import health_page, recent_page, spend, titles_spec, tree_spec
from .rendering import SiteFile, fill, render_ahead, static_files, write_file
from .specs import optional, page_specs, source_specs, written_links

_FILES_AT_ONCE = 1000


def export(view: View, folder: Path, context: Context) -> dict[str, int]:
    """Bring `folder` up to a published snapshot. Returns counts."""
    receipt, written = _receipt(view, folder, context), 0
    if not receipt.holds():
        with receipt.renewed():
            written = _write(view, folder, context)
        if context.unfinished().height:
            receipt.file.unlink()
    shutil.rmtree(_rendered_folder(context), ignore_errors=True)
    return {"pages": view.count("pages"), "files written": written}


def prepare(view: View, folder: Path, context: Context) -> None:
    """Renders this shard's changed pages, for `export` to put in place."""
    if _receipt(view, folder, context).holds():
        return
    specs = [page_specs(view, written_links(view, context.workspace.wiki())[0])]
    files = _with_keys(specs, folder)
    files = files.filter(pl.col("file").is_in(context.own(files["file"]).implode()))

    def compute(missing: list[str]) -> pl.DataFrame:
        for some in _batches(specs, files.filter(pl.col(KEY).is_in(missing))):
            context.map("wiki_site", render_ahead, _jobs(some, folder, context), some["file"].to_list())
        return files.clear()

    context.cache("site", columns(), pl.__version__).rows(files[KEY], compute)


def _receipt(view: View, folder: Path, context: Context) -> Receipt:
    workspace = context.workspace
    pictures = own_pictures(workspace.wiki()) if any(workspace.notes.glob("*")) else {}
    inputs = digest(
        code_version(context.code),
        view.fingerprint(*sorted(view.files)),
        repr(spend(view, context)),
        *(f"{path} {file_digest(file)}" for path, file in pictures.items()),
    )
    return Receipt(workspace.cache(context.audience) / "site.receipt", folder, inputs)


def _rendered_folder(context: Context) -> Path:
    return context.workspace.cache(context.audience) / "rendered"


def _write(view: View, folder: Path, context: Context) -> int:
    links, attachments = written_links(view, context.workspace.wiki())
    lists = pl.concat([word_specs(view, context), titles_spec(view), tree_spec(view)])
    specs = [page_specs(view, links), source_specs(view), lists.lazy()]
    pictures = optional(view, "pictures", PICTURES).collect()
    fixed = static_files() | dict(pictures.iter_rows()) | attachments
    fixed |= {
        "health.html": health_page(view, context).encode(),
        "recent.html": recent_page(view).encode(),
        "read.html": fill("read", title="Source text", root="").encode(),
        "search.html": fill("search", title="Search", root="").encode(),
    }
    files = _with_keys(specs, folder)
    with writing_only(folder, {*files["file"], *fixed}):
        written = _write_changed(specs, files, folder, context)
        return written + sum(write_if_changed(folder / path, content) for path, content in fixed.items())


def _write_changed(specs: list[pl.LazyFrame], files: pl.DataFrame, folder: Path, context: Context) -> int:
    written = 0

    def compute(missing: list[str]) -> pl.DataFrame:
        nonlocal written
        done = []
        for some in _batches(specs, files.filter(pl.col(KEY).is_in(missing))):
            outcomes = context.map(
                "wiki_site", write_file, _jobs(some, folder, context), some["file"].to_list()
            )
            for file, spec_hash, has_changed in zip(some["file"], some["hash"], outcomes, strict=True):
                if has_changed is None:  # its old text may rest on a source that has gone
                    (folder / file).unlink(missing_ok=True)
                else:
                    written += has_changed
                    done.append(_key(folder, file, spec_hash))
        return pl.DataFrame({KEY: pl.Series(done, dtype=pl.String)})

    context.cache("site", columns(), pl.__version__).rows(files[KEY], compute)
    return written


def _batches(specs: list[pl.LazyFrame], files: pl.DataFrame) -> Iterator[pl.DataFrame]:
    """These files with their specs as JSON. All of the specs together would be larger than the wiki."""
    for each in specs:
        wanted = each.filter(pl.col("file").is_in(files["file"].implode()))
        if each.collect_schema()["spec"] != pl.String:
            wanted = wanted.with_columns(pl.col("spec").struct.json_encode())
        for some in wanted.collect_batches(chunk_size=_FILES_AT_ONCE):
            yield some.join(files, on="file")


def _jobs(specs: pl.DataFrame, folder: Path, context: Context) -> list[SiteFile]:
    rendered, version = _rendered_folder(context), code_version(context.code)
    return [
        SiteFile(folder, file, spec, f"{rendered}/{version}-{spec_hash}")
        for file, spec, spec_hash in specs.select("file", "spec", "hash").iter_rows()
    ]


def _with_keys(specs: list[pl.LazyFrame], folder: Path) -> pl.DataFrame:
    """Each file, with the hash of its spec and its key."""
    spec_hash = pl.format("{}-{}", pl.col("spec").hash(1), pl.col("spec").hash(2))
    files = pl.concat(each.select("file", hash=spec_hash).collect() for each in specs)
    keys = [_key(folder, *row) for row in files.iter_rows()]
    return files.with_columns(pl.Series(KEY, keys, dtype=pl.String))


def _key(folder: Path, file: str, spec_hash: str) -> str:
    """It names a file's input and its state on disk, so a file that was damaged is written again."""
    return f"{spec_hash} {file_state(folder, file)}"


EXPORT = Export(
    name="wiki_site",
    description="The wiki as a static site with search and a graph: exports/site/.",
    run=export,
    prepare=prepare,
    folder="site",
    inputs=("notes",),
)
