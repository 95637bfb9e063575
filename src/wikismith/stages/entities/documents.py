"""Each document as an entity, known by its id ("RFC 2119") and its title."""

from pathlib import PurePosixPath

import polars as pl

from ...core.documents import BLOCK_SEPARATOR
from ...engines.offline.labels import id_in_file_name, stated_id
from ...store.tables import View
from .spellings import key_of

_HEADER_LENGTH = 400
_QUALIFIER = r" \([^()]+\)$"
_TITLE = pl.col("title")


def read_sources(view: View) -> pl.DataFrame:
    """In an order that no rename changes, numbered by the column `source`."""
    columns = ("source_id", "path", "title", "titled", "date", "aliases", "text_hash")
    sources = view.scan("sources").filter(pl.col("text").is_not_null(), pl.col("status") != "skipped")
    sources = sources.filter((pl.col("status") == "ok") | (pl.col("text") != ""))
    found = sources.select(*columns, head=pl.col("text").str.head(_HEADER_LENGTH)).collect()
    newest_first = found.sort("date", "text_hash", "path", descending=[True, False, False], nulls_last=True)
    return newest_first.with_columns(_TITLE.fill_null(pl.col("path"))).with_row_index("source")


def identify_documents(sources: pl.DataFrame, spellings: pl.DataFrame) -> pl.DataFrame:
    """Columns: source, source_id, title, titled, aliases, label, key, and `base`, the key of a title
    without its qualifier: that of "Mercury" for "Mercury (planet)"."""
    stated = [_stated_id(*row) for row in sources.select("title", "titled", "head").iter_rows()]
    filed = [id_in_file_name(PurePosixPath(path).stem) for path in sources["path"]]
    in_use = spellings["key"].implode()
    documents = sources.with_columns(
        stated=pl.Series(stated, dtype=pl.String), filed=pl.Series(filed, dtype=pl.String)
    ).with_columns(
        # A file's name counts only if the text cites it, so that renaming a file changes nothing else.
        label=pl.coalesce("stated", pl.when(key_of(pl.col("filed")).is_in(in_use)).then("filed")),
        title_key=key_of(_TITLE),
    )
    own_title = pl.col("text_hash").n_unique().over("title_key") == 1
    is_named = own_title & (pl.col("titled") | pl.col("title_key").is_in(in_use))
    wanted = pl.coalesce(key_of(pl.col("label")), pl.when(is_named).then("title_key"))
    # Where copies or versions want one name, the newest has it.
    documents = documents.with_columns(key=pl.when(wanted.is_first_distinct()).then(wanted))
    by_title = pl.concat_str("title", pl.col("date").fill_null(""), separator="\n")
    anonymous = "document\n" + pl.when("titled").then(by_title).otherwise("text_hash")
    documents = documents.with_columns(anonymous=pl.when(pl.col("key").is_null()).then(anonymous))
    place = pl.int_range(pl.len()).over("anonymous").cast(pl.String)
    base = key_of(_TITLE.str.replace(_QUALIFIER, ""))
    return documents.select(
        "source",
        "source_id",
        "title",
        "titled",
        "title_key",
        "aliases",
        "label",
        key=pl.coalesce("key", pl.col("anonymous") + "\n" + place),
        base=pl.when(pl.col("label").is_null() & base.is_in(in_use)).then(base),
    )


def _stated_id(title: str, titled: bool, head: str) -> str | None:
    lines = [block.partition(": ") for block in head.split(BLOCK_SEPARATOR)[:8]]
    return stated_id(title if titled else "", [(key, value) for key, colon, value in lines if colon])


def document_spellings(documents: pl.DataFrame, spellings: pl.DataFrame) -> pl.DataFrame:
    """The chosen spellings, and the ids, titles and declared aliases that are safe to look for."""
    named = documents.filter(~pl.col("key").str.starts_with("document\n"))
    is_free = ~pl.col("title_key").is_in(spellings["key"].implode()) & pl.col("title_key").is_unique()
    is_distinctive = _TITLE.str.contains(r" .* | \p{Lu}|^[^\p{Latin}]{2,}$")
    aliases = named.select("aliases").explode("aliases").select(text="aliases", key=key_of(pl.col("aliases")))
    more = [
        named.select(text="label", key="key"),
        named.filter("titled", is_free, is_distinctive).select(text="title", key="key"),
        aliases.filter(pl.col("text").str.len_chars() > 1),
    ]
    found = pl.concat(more).drop_nulls().with_columns(everyday=False)
    return pl.concat([spellings, found]).unique("text", keep="first", maintain_order=True)


def titles_of_things(documents: pl.DataFrame, uses: pl.DataFrame) -> pl.Series:
    """The keys of documents that are named after what they are about, as an encyclopedia's articles are."""
    unlabelled = documents.filter(pl.col("label").is_null())
    about_itself = unlabelled.join(uses.filter("is_subject"), on=["source", "key"], how="semi")
    # A thing stays what it is when a file is given its name.
    named_by_file = unlabelled.filter(~pl.col("titled"), pl.col("key").is_in(uses["key"].implode()))
    return pl.concat([about_itself["key"], named_by_file["key"]])
