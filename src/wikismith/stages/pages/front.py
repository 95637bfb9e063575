"""The pages that lead a newcomer in: the overview, the guides and the index."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise
from posixpath import dirname
from typing import Any

import polars as pl
from msgspec import structs

from ...engines.tasks.write import Article
from ...text.markdown import (
    code,
    count_of,
    distinct_paths,
    escape,
    file_name,
    natural_order,
)
from . import sections
from .guides import OVERVIEW, TITLES
from .lists import LONGEST_LIST, ON_THE_FRONT_PAGE, Lists, source_details
from .material import Material
from .spec import PageLink, Source
from .writer import Draft, PageWriter

INDEX, GUIDES = "index.md", "guides/"
_LONGEST_INDEX = 300  # entries; above it, each branch of the tree gets a page
_MOST_UNREAD = 100


def front_parts(material: Material, written: Article) -> list[tuple[Material, Article]]:
    """The overview has the lead, the index the lead and the quick answers, and each guide a page."""
    lines = written.lines
    starts = [at for at, line in enumerate(lines) if line.kind == "heading" and line.level == 2]
    starts = starts if starts[1:] else [len(lines)] * 2

    def page(**fields: str) -> Material:
        return replace(material, spec=structs.replace(material.spec, **fields))

    parts = [
        (material, Article(lines[: starts[0]], written.summary)),
        (page(path=INDEX), Article(lines[: starts[1]])),
    ]
    guides = [own for first, stop in pairwise([*starts[1:], len(lines)]) if (own := lines[first:stop])]
    titles = [own[0].sentences[0].plain for own in guides]
    paths = distinct_paths(
        (f"{GUIDES}{file_name(title)}", f"{at} {title}") for at, title in enumerate(titles)
    )
    for at, (path, title, own) in enumerate(zip(paths, titles, guides, strict=True)):
        raised = [structs.replace(line, level=line.level - (line.kind == "heading")) for line in own[1:]]
        parts.append((page(path=path, title=title, about=f"{at:03}"), Article(raised)))
    return parts


@dataclass
class FrontPages:
    lists: Lists
    headings: dict[str, list[str]]  # of the long articles

    def __post_init__(self) -> None:
        self.catalog, self.guides, self.written = self.lists.catalog, self.lists.guides, self.lists.written
        self._children: dict[str | None, list[dict[str, Any]]] = defaultdict(list)
        for row in self.catalog.topics.iter_rows(named=True):
            self._children[row["parent"]].append(row)
        self._lists = self.lists.pages()
        guides = (each for each in self.written.values() if each.path.startswith(GUIDES))
        self._guides = [
            self.lists.finish(self.lists.writer(each.path), each.title, "", [each.body])
            for each in sorted(guides, key=lambda each: each.about or "")
        ]

    def pages(self, notes: list[str], answers: list[PageLink], unread: pl.DataFrame) -> list[Draft]:
        return [self._overview(notes), *self._index(answers, unread), *self._guides, *self._lists]

    def _extent(self) -> str:
        sources = self.catalog.source_rows
        years = sources["date"].drop_nulls().str.slice(0, 4).unique().sort()
        span = "" if years.is_empty() else f", from {years[0]}" + f" to {years[-1]}" * (len(years) > 1)
        return f"This wiki is compiled from {count_of(sources.height, 'source')}{span}."

    def _start(self, writer: PageWriter, *first: str) -> list[str]:
        chosen = self.catalog.topics.filter("is_start")["page"].drop_nulls().to_list()
        pages = (chosen or self._most_linked())[:ON_THE_FRONT_PAGE]
        entries = [*first, *(self.lists.entry(writer, page, self.lists.titles[page]) for page in pages)]
        return sections.titled(writer, "Start here", "\n".join(entries))

    def _most_linked(self) -> list[str]:
        """The articles on the subjects that the most documents speak of."""
        catalog = self.catalog
        named = catalog.view.read("topic_mentions").join(
            catalog.members.select("passage_id", "source_id"), on="passage_id"
        )
        uses = pl.concat(each.select("topic_id", "source_id") for each in (named, catalog.members)).unique()
        counts = dict(uses.join(catalog.topics, on="topic_id").group_by("page").len().iter_rows())
        return sorted(self.guides.main_articles[: 4 * ON_THE_FRONT_PAGE], key=lambda page: -counts[page])

    def _overview(self, notes: list[str]) -> Draft:
        written = self.written.get(OVERVIEW)
        # The model's part has numbered its own footnotes.
        writer = PageWriter(OVERVIEW, self.catalog.sources, notes=[*notes, written.body if written else ""])
        lead, mark, rest = (written.body if written else "").partition("\n\n## ")
        facts = (
            [mark.lstrip() + rest]
            if rest
            else sections.titled(writer, "Key facts", self.guides.key_facts(writer))
        )
        top = self.written.get(INDEX)
        answers = [f"- {writer.heading_link(INDEX, each)}" for each in top.sections] if top else []
        answers += (self.lists.entry(writer, page.path, page.title) for page in self._guides)
        others = [(INDEX, "Full index"), *((page.path, page.title) for page in self._lists)]
        blocks = [
            lead,
            self._extent(),
            *self._start(writer, *answers),
            *facts,
            *sections.titled(writer, "What changed lately", self.lists.lately(writer)),
            *self.lists.in_dispute(writer, ON_THE_FRONT_PAGE),
            *sections.titled(writer, "Notes", *notes),
            *sections.titled(
                writer, "Topics", "\n".join(self._branch(writer, row) for row in self._children[None])
            ),
            sections.link_list(writer, others),
        ]
        return self.lists.finish(
            writer, TITLES[OVERVIEW], written.summary if written else "", blocks, "overview"
        )

    def _branch(self, writer: PageWriter, topic: dict[str, Any]) -> str:
        """A topic at the top of the tree, with those just below it."""
        own, *below = (
            writer.link(each["page"], each["title"]) if each["page"] else f"**{escape(each['title'])}**"
            for each in (topic, *self._children[topic["title"]])
            if each is topic or each["kind"] != "document" or not topic["page"]
        )
        return f"- {own}: {', '.join(below)}" if below else f"- {own}"

    def _index(self, answers: list[PageLink], unread: pl.DataFrame) -> list[Draft]:
        writer, parts = self.lists.writer(INDEX), list[Draft]()
        written = self.written.get(INDEX)
        lead, mark, rest = (written.body if written else "").partition("\n\n## ")
        guides = [
            *(self.lists.entry(writer, page.path, page.title) for page in self._guides),
            self.lists.entry(
                writer,
                OVERVIEW,
                "Overview",
                "What this wiki covers, and what changed lately."
                if self._guides
                else "New here? Read this first.",
            ),
            *(self.lists.entry(writer, page.path, page.title, page.summary) for page in self._lists),
        ]
        blocks = [
            lead,
            self._extent(),
            *(
                sections.titled(writer, "Start here", "\n".join(guides))
                if rest
                else self._start(writer, *guides)
            ),
            mark.lstrip() + rest,
            *self._tree(writer, parts),
            *sections.titled(
                writer, "Saved answers", "\n".join(self.lists.entry(writer, *each) for each in answers)
            ),
            *sections.titled(writer, "Sources", self._source_list(writer, parts)),
            *sections.titled(writer, "Not compiled", "\n".join(_unread(unread))),
        ]
        return [self.lists.finish(writer, "Index", "", blocks), *parts]

    def _tree(self, writer: PageWriter, parts: list[Draft]) -> list[str]:
        groups = self.catalog.topics.filter(pl.col("page").is_null())["title"]
        is_split = self.catalog.topics.height > _LONGEST_INDEX
        paths = dict(zip(groups, distinct_paths((f"index/{file_name(t)}", t) for t in groups), strict=True))

        # A closure that calls itself would keep all the claims in memory until the next collection.
        lines = partial(self._lines, paths if is_split else {}, parts)
        roots = self._children[None]
        headed = [] if is_split else [topic for topic in roots if not topic["page"]]
        blocks = sections.titled(
            writer, "Topics", "\n".join(lines(writer, [t for t in roots if t not in headed]))
        )
        for topic in headed:
            blocks += sections.titled(
                writer, topic["title"], "\n".join(lines(writer, self._children[topic["title"]]))
            )
        return blocks

    def _lines(
        self,
        paths: dict[str, str],
        parts: list[Draft],
        writer: PageWriter,
        topics: list[dict[str, Any]],
        depth: int = 0,
    ) -> Iterator[str]:
        """A group that has one of the `paths` goes on a page of its own, which is added to `parts`."""
        for topic in topics:
            title, below = topic["title"], self._children[topic["title"]]
            if topic["page"]:
                yield "  " * depth + self.lists.entry(writer, topic["page"], title)
                if headings := self.headings.get(topic["page"]):
                    yield f"{'  ' * depth}  - " + " · ".join(
                        writer.heading_link(topic["page"], each) for each in headings
                    )
            elif title in paths:
                own = self.lists.writer(paths[title])
                blocks = [
                    f"Part of the {own.link(INDEX, 'index')}.",
                    "\n".join(self._lines(paths, parts, own, below)),
                ]
                parts.append(self.lists.finish(own, title, "", blocks))
                yield "  " * depth + self.lists.entry(
                    writer, paths[title], title, count_of(len(below), "item")
                )
                continue
            else:
                yield f"{'  ' * depth}- **{escape(title)}**"
            yield from self._lines(paths, parts, writer, below, depth + 1)

    def _source_list(self, writer: PageWriter, parts: list[Draft]) -> str:
        """In their own folders. A large collection's list is cut into pages, by folder and first letter."""
        sources = sorted(
            self.catalog.sources.values(),
            key=lambda s: [natural_order(each) for each in (dirname(s.page), s.page)],
        )
        sources = [source for source in sources if source.page in self.lists.summaries]

        def lines(writer: PageWriter, own: list[Source]) -> Iterator[str]:
            before: list[str] = []
            for source in own:
                folders = source.page.split("/")[1:-1]
                for depth, name in enumerate(folders):
                    if before[: depth + 1] != folders[: depth + 1]:
                        yield f"{'  ' * depth}- **{escape(name)}**"
                link = writer.link(source.page, source.title)
                yield f"{'  ' * len(folders)}- {link}{source_details(source)}"
                before = folders

        if len(sources) <= _LONGEST_INDEX:
            return "\n".join(lines(writer, sources))
        shelves = _shelves(sources)
        paths = distinct_paths((f"index/sources/{file_name(title)}", title) for title in shelves)
        for path, (title, own) in zip(paths, shelves.items(), strict=True):
            part = self.lists.writer(path)
            parts.append(
                self.lists.finish(
                    part,
                    title,
                    "",
                    [f"Part of the {part.link(INDEX, 'index')}.", "\n".join(lines(part, own))],
                )
            )
        return "\n".join(
            self.lists.entry(writer, path, title) for path, title in zip(paths, shelves, strict=True)
        )


def _shelves(sources: list[Source]) -> dict[str, list[Source]]:
    """By the shortest start of their paths that leaves short lists, so a new source changes one."""
    names = [re.sub(r"\.md$", "", source.page.removeprefix("sources/")).lower() for source in sources]
    lengths = [0] * len(names)
    while crowded := [
        at
        for at, count in enumerate(_counts(names, lengths))
        if count > LONGEST_LIST and lengths[at] < len(names[at])
    ]:
        for at in crowded:
            lengths[at] = names[at].find("/", lengths[at]) + 1 or lengths[at] + 1
    shelves: dict[str, list[Source]] = defaultdict(list)
    for source, name, length in zip(sources, names, lengths, strict=True):
        shelves[f"Sources in {name[:length]}…" if length else "All sources"].append(source)
    return shelves


def _counts(names: list[str], lengths: list[int]) -> list[int]:
    starts = [name[:length] for name, length in zip(names, lengths, strict=True)]
    counts = Counter(starts)
    return [counts[start] for start in starts]


def _unread(unread: pl.DataFrame) -> Iterator[str]:
    for path, status, reason in unread.sort("status", "path").head(_MOST_UNREAD).iter_rows():
        yield f"- {code(f'raw/{path}')} — {escape(': '.join(filter(None, [status, reason])))}"
    if unread.height > _MOST_UNREAD:
        yield f"- and {unread.height - _MOST_UNREAD:,} more, which the `sources` table lists"
