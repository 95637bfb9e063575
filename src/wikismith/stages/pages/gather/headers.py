"""What each page is given besides rows of the tables: its names, and the owner's notes."""

from collections import defaultdict

import polars as pl
from msgspec import structs

from ..spec import Header
from .notes import Note, page_key


def source_headers(sources: pl.DataFrame, entities: pl.DataFrame) -> list[Header]:
    documents = entities.drop_nulls("source").unique("source", keep="first", maintain_order=True)
    rows = sources.join(
        documents.select("source", "name", "article", known_as="aliases"),
        on="source",
        how="left",
        maintain_order="left",
    )
    headers = []
    for row in rows.iter_rows(named=True):
        names = [] if row["article"] else [row["name"], *(row["known_as"] or []), *(row["aliases"] or [])]
        headers.append(
            Header(
                row["page"],
                row["title"],
                "source",
                about=row["source_id"],
                aliases=[name for name in dict.fromkeys(names) if name],
                category="note" if row["is_agent_note"] else None,
                article=row["article"],
                url=row["url"],
                keywords=row["tags"] or [],
            )
        )
    return headers


def entity_headers(articles: pl.DataFrame) -> list[Header]:
    rows = articles.select("article", "name", "entity_id", "aliases", "category", "document").iter_rows()
    return [
        Header(
            path,
            name,
            "concept" if category == "concept" else "entity",
            id,
            aliases or [],
            category,
            document,
        )
        for path, name, id, aliases, category, document in rows
    ]


def extent_of(sources: pl.DataFrame) -> str:
    years = sources["date"].drop_nulls().str.extract(r"^(\d+)").unique().sort()
    span = "" if years.is_empty() else f", from {years[0]}" + (f" to {years[-1]}" if len(years) > 1 else "")
    return f"This wiki is compiled from {sources.height:,} source{'' if sources.height == 1 else 's'}{span}."


def attach_notes(headers: list[Header], notes: list[Note], sources: pl.DataFrame) -> list[dict[str, str]]:
    """Adds each note to its page's header, and returns those that name no page."""
    if not notes:
        return []
    numbered = sorted(enumerate(headers), key=lambda pair: pair[1].kind == "source")
    spellings = [
        *((header.path, page) for page, header in numbered),
        *((header.title, page) for page, header in numbered),
        *((header.path.rpartition("/")[2], page) for page, header in numbered),
        *((alias, page) for page, header in numbered for alias in header.aliases),
        *((f"{folder}{path}", page) for page, path in enumerate(sources["path"]) for folder in ("", "raw/")),
    ]
    pages = {page_key(name): page for name, page in reversed(spellings)}
    texts, stray = defaultdict(list), []
    for note in notes:
        if found := [pages[target] for target in note.targets if target in pages]:
            texts[found[0]].append(note.text)
        else:
            stray.append({"path": note.path, "reason": f"no page is called “{note.targets[-1]}”"})
    for page, attached in texts.items():
        headers[page] = structs.replace(headers[page], notes=attached)
    return stray
