"""Splits topics that are too large for a page, and arranges all of them in a tree that can be browsed."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from posixpath import basename, commonpath, commonprefix, dirname, join, splitext

import numpy as np

from ...engines.seam import Unfinished
from ...engines.tasks.outline import ARRANGE
from ...text.dates import find_dates, spoken_date
from ...text.embeddings import Vectors, embed, stable_groups, unit_rows
from ...text.headings import heading_key, listed
from ...text.markdown import listing
from ...text.words import spelled_words, stop_words
from ..context import Context
from .labels import cleaned
from .plan import LONGEST_PAGE, Collection, Plan, Topic, title_key

MOST_CHILDREN = 20
_SMALL_WIKI = 150  # topics; in one, a longer list is easier to scan than groups that no author named
_FEWEST_TO_ARRANGE = 8
_TITLES_IN_A_REQUEST = 80
_WRITTEN_PAGE_WORDS = 2400  # a writer says it in fewer
_CLUSTER_SIZE = 11
_MOST_CLUSTERS = 14
_ROUNDS = 12
_NAME_GROUPS = {"person": "People", "organisation": "Organisations", "system": "Systems", "place": "Places"}


def split_large(plan: Plan, collection: Collection) -> None:
    for topic in list(plan.topics):
        if topic.is_leftover:
            plan.leave_in_document(topic.home, collection)
            plan.remove(topic)
            continue
        limit = _WRITTEN_PAGE_WORDS if topic.by_model else LONGEST_PAGE
        if topic.kind == "document" or collection.size(topic.home) <= limit:
            continue
        kept: list[int] = []
        room = limit
        for title, rows, is_period in _parts(topic, collection, limit):
            if (room := room - collection.size(rows)) >= 0 or not kept:
                kept += rows
            elif (
                is_period and not topic.by_model
            ):  # quoted, a slice of the past is no better than its minutes
                plan.leave_in_document(rows, collection)
                topic.earlier += rows
            else:
                part = Topic(title, home=rows, parent=topic, is_part=True, by_model=topic.by_model)
                part.position = len(plan.topics)
                part.is_titled, part.is_settled = topic.is_titled, topic.is_settled
                plan.add(part)
        topic.home = kept


def _parts(topic: Topic, collection: Collection, limit: int) -> Iterator[tuple[str, list[int], bool]]:
    """What matters most comes first: a document that has the topic for its title, and then the newest.

    Each part comes with whether it is a period of time.
    """
    periods: dict[str, list[int]] = defaultdict(list)
    documents = []
    for number, rows in collection.by_source(topic.home).items():
        source = collection.sources[number]
        is_mostly_this = 2 * collection.size(rows) > collection.size(source.rows)
        has_a_name = source.titled and cleaned(source.title)[0] and not find_dates(source.title)
        if source.date and not (is_mostly_this and has_a_name):
            periods[source.date] += rows
        else:
            documents.append(
                (title_key(cleaned(source.title)[0]) == title_key(topic.title), source.date, number, rows)
            )
    for is_main, _, number, rows in sorted(documents, reverse=True):
        source = collection.sources[number]
        title = topic.title if is_main or not source.titled else cleaned(source.title)[0] or topic.title
        yield from ((each, own, False) for each, own in _by_heading(title, rows, collection, limit))
    for title, rows in _by_period(topic.title, periods, collection, limit):
        yield from ((each, own, True) for each, own in _by_heading(title, rows, collection, limit))


def _by_period(
    title: str, dated: dict[str, list[int]], collection: Collection, limit: int
) -> list[tuple[str, list[int]]]:
    """The newest days that fit a page, and then earlier ones. Those are packed from the oldest, so that a new
    document renames no part."""
    dates, newest, room = sorted(dated), [], limit
    while dates and (room := room - collection.size(dated[dates[-1]])) >= 0:
        newest.append(dates.pop())
    earlier: list[tuple[str, list[int]]] = []
    for date in dates:
        if not earlier or collection.size([*earlier[-1][1], *dated[date]]) > limit:
            earlier.append((date, []))
        earlier[-1][1].extend(dated[date])
    latest = [(newest[-1], [row for date in newest for row in dated[date]])] if newest else []
    return [(f"{title}, from {spoken_date(date)}", rows) for date, rows in (*latest, *reversed(earlier))]


def _by_heading(
    title: str, rows: list[int], collection: Collection, limit: int
) -> list[tuple[str, list[int]]]:
    """Cut at the outermost heading near the middle, so that an edit seldom moves a cut."""
    if collection.size(rows) <= limit or len(rows) == 1:
        return [(title, rows)]

    def depth(at: int) -> int:
        before, after = collection.headings[rows[at - 1]], collection.headings[rows[at]]
        return next((n for n, each in enumerate(after) if before[n : n + 1] != (each,)), 9)

    inner = range(max(1, len(rows) // 4), max(2, len(rows) - len(rows) // 4))
    best = min(inner, key=lambda at: (depth(at), abs(2 * at - len(rows))))
    heading = (collection.headings[rows[best]][depth(best) :] or ("continued",))[0]
    later = f"{title.partition(': ')[0]}: {cleaned(heading)[0][:60] or 'continued'}"
    return [
        *_by_heading(title, rows[:best], collection, limit),
        *_by_heading(later, rows[best:], collection, limit),
    ]


def arrange(plan: Plan, collection: Collection, context: Context) -> None:
    roots = [topic for topic in plan.topics if not (topic.parent or topic.is_by_date)]
    if len(roots) < _FEWEST_TO_ARRANGE:
        return
    names = [topic for topic in roots if topic.kind == "name"]
    for topic in names if len(names) > 2 else ():
        title = _NAME_GROUPS.get(topic.purpose, "Other names")
        topic.parent = plan.add(Topic(title, "group", position=10_000))
    subjects = [topic for topic in roots if not topic.parent]
    if context.engines.uses_model("outline") and any(topic.by_model for topic in subjects):
        if all(topic.is_settled for topic in subjects):
            _by_model(plan, [topic for topic in subjects if topic.is_titled], context)
    else:
        _by_folder(plan, subjects, collection)


def _by_model(plan: Plan, topics: list[Topic], context: Context) -> None:
    topics = sorted(topics, key=lambda topic: topic.title)
    batches = [
        [topics[at] for at in group]
        for group in stable_groups([t.title for t in topics], _TITLES_IN_A_REQUEST)
    ]
    outcomes = context.engines.run(ARRANGE, [[topic.title for topic in batch] for batch in batches])
    groups: dict[str, Topic] = {}
    for batch, outcome in zip(batches, outcomes, strict=True):
        if isinstance(outcome, Unfinished):
            context.leave_unfinished("outline", f"the tree near “{batch[0].title}”", outcome)
            continue
        for number in outcome.result.start:
            batch[number - 1].is_start = batch[number - 1].kind != "group"
        for section in outcome.result.sections:
            group = groups.setdefault(
                title_key(section.title), Topic(section.title, "group", position=len(groups))
            )
            for position, number in enumerate(section.topics):
                batch[number - 1].parent, batch[number - 1].position = group, position
    for group in groups.values():
        plan.topics.setdefault(group)  # not `add`, which would take it for a section of its title below it
    if MOST_CHILDREN < len(groups) < len(topics) // 2 and all(topic.parent for topic in topics):
        _by_model(plan, list(groups.values()), context)


def _by_folder(plan: Plan, topics: list[Topic], collection: Collection) -> None:
    """The collection's own shape. A topic stands in the folder that holds most of what it says."""
    folders, shelves = {}, _shelves(collection)
    for topic in topics:
        # One that gathers what several documents say stands at the top.
        rows = (
            []
            if topic.kind == "subject"
            and len(collection.by_source(topic.related)) > 1
            and 2 * len(topic.home) < len(topic.related)
            else topic.home
        )
        paths = [shelves[collection.source_of[row]] for row in rows]
        folder, count = Counter(sorted(paths)).most_common(1)[0] if paths else ("", 0)
        folders[topic] = folder if 2 * count > len(paths) or not paths else commonpath(paths)
    counts = Counter(
        "/".join(each.split("/")[:n])
        for each in folders.values()
        if each
        for n in range(1, each.count("/") + 2)
    )
    order = {folder: position for position, folder in enumerate(sorted(counts))}
    placed = sum(map(bool, folders.values()))
    groups: dict[str, Topic] = {}

    namesakes = {(folder, title_key(cleaned(topic.title)[0])): topic for topic, folder in folders.items()}

    def group_of(folder: str) -> Topic | None:
        title = cleaned(re.sub(r"^\d+[-_ ]+| [0-9a-f]{32}$|\.\w{2,4}$", "", folder.rpartition("/")[2]))[0]
        if not folder:
            return None
        adds_nothing = counts[folder] in (counts[dirname(folder)], placed if placed == len(topics) else 0)
        # In Notion and elsewhere, a page has the name of the folder that holds its subpages.
        namesake = namesakes.get((dirname(folder), title_key(title))) or namesakes.get(
            (folder, title_key(title))
        )
        if folder not in groups and namesake and namesake not in groups.values():
            groups[folder] = namesake
            namesake.parent = group_of(dirname(folder))
        elif folder not in groups and (not title or adds_nothing or (counts[folder] == 1 and "/" in folder)):
            return group_of(dirname(folder))
        elif folder not in groups:
            group = Topic(title[0].upper() + title[1:], "group", parent=group_of(dirname(folder)))
            group.position = 1 + order[folder]
            groups[folder] = plan.add(group)
        return groups[folder]

    for topic, folder in folders.items():
        group = group_of(folder)
        if group is not topic and not (group and topic in group.ancestors()):
            topic.parent = group


def _shelves(collection: Collection) -> list[str]:
    """Each source's folder. In a crowded one, files whose names begin with the same words form another."""
    folders = [dirname(source.path) for source in collection.sources]
    prefixes = [re.match(r"[^\W\d_]{4,}(?=_)|", basename(source.path)) for source in collection.sources]
    inner = [
        join(folder, found[0]) if found and found[0] else folder
        for folder, found in zip(folders, prefixes, strict=True)
    ]
    crowds, counts = Counter(folders), Counter(inner)
    names: dict[str, list[list[str]]] = defaultdict(list)
    for shelf, source in zip(inner, collection.sources, strict=True):
        names[shelf].append(splitext(basename(source.path))[0].split("_"))
    shared = {shelf: "_".join(commonprefix(own)) for shelf, own in names.items()}
    return [
        join(folder, shared[shelf])
        if shelf != folder and crowds[folder] > MOST_CHILDREN and 2 < counts[shelf] < crowds[folder]
        else folder
        for folder, shelf in zip(folders, inner, strict=True)
    ]


def bound_levels(plan: Plan, collection: Collection) -> None:
    """Gathers similar siblings into groups wherever there are too many to take in."""
    children: dict[Topic | None, list[Topic]] = defaultdict(list)
    for topic in plan.topics:
        children[topic.parent].append(topic)
    most = MOST_CHILDREN * (1 + (len(plan.topics) <= _SMALL_WIKI))
    crowded = [(parent, own) for parent, own in children.items() if len(own) > most]
    weights = Counter(ancestor for topic in plan.topics for ancestor in topic.ancestors())

    meanings: dict[Topic, Vectors] = {}  # a topic is clustered once for each level above it
    while crowded:
        parent, own = crowded.pop()
        if parent and parent.is_by_date and all(each.kind == "document" for each in own):
            crowded += [each for each in _by_date(plan, parent, own, collection) if len(each[1]) > most]
            continue
        groups = [topic for topic in own if topic.kind == "group"]
        groups = groups if len(groups) <= MOST_CHILDREN // 2 else []
        own = sorted((topic for topic in own if topic not in groups), key=lambda topic: topic.title)
        meanings |= _meanings([topic for topic in own if topic not in meanings], collection)
        vectors = unit_rows(np.stack([meanings[topic] for topic in own]))
        count = min(_MOST_CLUSTERS, MOST_CHILDREN - len(groups), len(own) // _CLUSTER_SIZE + 2)
        for members in _clusters(vectors, count):
            topics = [own[at] for at in members]
            group = Topic(_group_title(topics, weights), "group", parent=parent) if topics[1:] else parent
            if group:
                plan.topics.setdefault(group)  # not `add`, which would join two of one title
            for topic in topics:
                topic.parent = group
            if len(topics) > most:
                crowded.append((group, topics))


def _meanings(topics: list[Topic], collection: Collection) -> dict[Topic, Vectors]:
    """From each one's title, and the opening of its first passage."""
    texts = collection.passages["text"]
    firsts = (next(iter(topic.home or topic.related), None) for topic in topics)
    openings = ["" if row is None else texts[row][:300] for row in firsts]
    return dict(zip(topics, embed([topic.title for topic in topics]) + embed(openings), strict=True))


def _by_date(
    plan: Plan, parent: Topic, own: list[Topic], collection: Collection
) -> list[tuple[Topic, list[Topic]]]:
    """By year, or within one by month."""
    dates = {topic: collection.sources[collection.source_of[topic.home[0]]].date for topic in own}
    length = len("2024") if len({date[:4] for date in dates.values()}) > 1 else len("2024-01")
    periods: dict[str, list[Topic]] = defaultdict(list)
    for topic, date in dates.items():
        periods[date[:length]].append(topic)
    parent.is_by_date = len(periods) > 1
    if not parent.is_by_date:
        return [(parent, own)]
    groups = []
    for position, period in enumerate(sorted(periods, reverse=True)):
        group = plan.add(
            Topic(
                spoken_date(period) or "Undated", "group", parent=parent, position=position, is_by_date=True
            )
        )
        for topic in periods[period]:
            topic.parent = group
        groups.append((group, periods[period]))
    return groups


def _clusters(vectors: Vectors, count: int) -> list[list[int]]:
    """Spherical k-means from evenly spaced seeds. Each cluster has its most typical member first."""
    centres = vectors[np.linspace(0, len(vectors) - 1, count).astype(int)]
    for _ in range(_ROUNDS):
        similar = (vectors @ centres.T).round(4)
        nearest = similar.argmax(axis=1)
        centres = unit_rows(np.stack([vectors[nearest == at].sum(axis=0) for at in range(count)]))
    members = [
        sorted(np.flatnonzero(nearest == at).tolist(), key=lambda row: -similar[row, at])
        for at in range(count)
    ]
    if max(map(len, members)) > 0.9 * len(vectors):  # they are all alike
        return [part.tolist() for part in np.array_split(np.arange(len(vectors)), count)]
    return [each for each in members if each]


def _group_title(topics: list[Topic], weights: Counter[Topic]) -> str:
    """Its leading members' titles if they are short, or else the words that most of its titles have."""
    short = [topic for topic in topics if len(topic.title.split()) <= 3 and topic.kind != "document"]
    if len(short) > 1:
        titles = [topic.title for topic in sorted(short, key=lambda topic: -weights[topic])[:3]]
    else:
        found = (word for topic in topics for word in dict.fromkeys(spelled_words(topic.title)))
        telling = (
            w
            for w in found
            if w[1:].isalpha() and w.lower() not in stop_words() and heading_key(w) not in listed("filler")
        )
        titles = [word for word, _ in Counter(telling).most_common(3)] or [topics[0].title]
    title = listing([*titles, "more"] if len(topics) > len(titles) else titles)
    return title[0].upper() + title[1:]
