"""What other passages add to a topic, and the names of which the sources say enough for a page."""

import re
from collections.abc import Iterator

import polars as pl

from ...core.schemas import SHOWN_STATUSES, columns
from ...store.tables import View
from ...text.headings import heading_key, listed
from ...text.words import is_unspaced, stop_words
from .labels import parts_of, subject_of
from .plan import PAGE_WORDS, Collection, Plan, Topic, is_rare_word, title_key

REAL_THINGS = ("person", "organisation", "system")
# All between two words, unless it is one space already: leaving those alone is three times as quick.
_NOT_WORDS = r"[^\p{L}\p{N} ][^\p{L}\p{N}]*| [^\p{L}\p{N}]+"
_FEWEST_WORDS = 12  # a shorter passage only points elsewhere
_MOST_RELATED = 12
_MOST_FOR_A_NAME = 16
_MOST_BESIDES_A_MODELS = 3
_FEWEST_FOR_EVERYWHERE = 8
_POINTS_ELSEWHERE = r"(?i)\b(?:the|as|see|noted|listed|described|mentioned) (?:above|below)\b"
_LONGEST_NAME = 6  # words
_RARE, _COMMON = 3.6, 4.7  # on the Zipf scale
_PATTERNS = columns(pattern=str, topic=int, name=str, is_plain=bool)


def known_names(view: View) -> dict[str, str]:
    """The systems and organisations, by the key of each of their spellings."""
    entities = view.read("resolved_entities", "name", "aliases", "category")
    rows = entities.filter(pl.col("category").is_in(["system", "organisation"])).sort("name").iter_rows()
    return {title_key(each): name for name, aliases, _ in rows for each in (*aliases, name)}


def defined_terms(view: View) -> frozenset[str]:
    """The keys of the names and terms that some source defines."""
    definitions = view.scan("gated_claims").filter(pl.col("status").is_in(SHOWN_STATUSES), kind="definition")
    subjects = view.scan("mentions").filter("is_subject").join(definitions, on="claim_id", how="semi")
    entities = view.scan("resolved_entities").join(subjects, on="entity_id", how="semi")
    rows = entities.select("name", "aliases").collect().iter_rows()
    return frozenset(title_key(each) for name, aliases in rows for each in (name, *aliases))


def add_names(plan: Plan, collection: Collection, view: View, min_claims: int) -> None:
    """Ties topics to the entities that they are about, and adds the entities that deserve a page."""
    claims = (
        view.scan("gated_claims")
        .filter(pl.col("status").is_in(SHOWN_STATUSES), pl.col("block_kind") != "field")
        .select(
            "claim_id",
            "passage_id",
            opening=pl.col("statement").str.extract(r"^([^:]{1,60}):"),
            defines=pl.col("kind") == "definition",
            said=pl.col("statement").hash(),
        )
    )
    entities = view.scan("resolved_entities").filter(
        pl.col("source_id").is_null() | (pl.col("category") != "document")
    )
    # In "Ann: the budget is late", Ann only speaks.
    speaks = pl.col("opening").str.contains(pl.col("surface"), literal=True)
    is_subject = pl.col("is_subject").fill_null(False) & ~speaks.fill_null(False)
    named = (
        view.scan("mentions")
        .drop_nulls("surface")
        .join(claims, on="claim_id")
        .join(collection.passages.lazy().select("passage_id", "row", "source"), on="passage_id")
        .with_columns(defines=pl.col("defines") & is_subject, is_subject=is_subject)
        .sort("defines", "is_subject", "row", descending=[True, True, False])
        .group_by("entity_id")
        .agg(
            pl.any("defines"),
            claims=pl.col("said").n_unique(),
            about=pl.col("said").filter("is_subject").n_unique(),
            sources=pl.col("source").n_unique(),
            rows=pl.col("row").filter("is_subject").unique(maintain_order=True).head(_MOST_FOR_A_NAME),
        )
        .join(entities, on="entity_id")
        .sort("claims", "name", descending=[True, False])
        .collect()
    )
    triples = view.scan("triples").filter(pl.col("predicate") != "attendee")
    described = set(
        triples.select(pl.concat_list("subject_id", "object_id").explode()).unique().collect().to_series()
    )
    is_modelled = any(topic.by_model for topic in plan.topics)
    in_documents = {row for topic in plan.topics if topic.kind == "document" for row in topic.home}
    # In a large collection most names come up a few times.
    scale = max(1, round(len(collection.sources) ** 0.25))
    for each in named.iter_rows(named=True):
        is_real = each["category"] in REAL_THINGS
        is_introduced = (
            each["defines"] and not each["name"].islower() and each["category"] not in ("concept", "document")
        )
        is_discussed = is_real and each["about"] >= min_claims + scale - 1 and each["sources"] > 1
        # Of a name that is everywhere, such as the organisation's own, a page would hold leftovers.
        is_discussed &= each["sources"] <= max(len(collection.sources) // 2, _FEWEST_FOR_EVERYWHERE)
        # That someone did this and that at meetings does not say who they are.
        is_discussed &= each["category"] != "person" or each["entity_id"] in described
        deserves = is_discussed or (
            is_introduced
            and each["claims"] >= min_claims * (1 if is_real else scale)
            and each["about"] >= scale - 1
        )
        # What a record or two explain is read there, and may be only an option that they turned down.
        deserves &= each["sources"] > 2 or not in_documents.issuperset(each["rows"])
        # A model has already made a topic of each system or organisation that the documents dwell on.
        deserves &= (
            not is_modelled
            or (bool(is_introduced) and each["category"] != "system")
            or each["category"] == "person"
        )
        topic = plan.find(each["name"], *each["aliases"])
        if (topic and not topic.entity_id) or (deserves and not topic):
            topic = topic or Topic(
                each["name"], "name", aliases=[*each["aliases"]], purpose=each["category"] or ""
            )
            topic = plan.add(topic) if topic not in plan.topics else topic
            topic.entity_id = each["entity_id"]
            topic.aliases = [
                name
                for name in dict.fromkeys([*topic.aliases, each["name"], *each["aliases"]])
                if name != topic.title
            ]
            if not topic.by_model:
                first = each["rows"][: each["defines"]]
                topic.related = dict.fromkeys(first, False) | topic.related
                topic.related |= {row: False for row in each["rows"] if row not in topic.related}


def find_mentions(collection: Collection, topics: list[Topic]) -> pl.DataFrame:
    """A row for each passage and topic that it names. A name `is_plain` if it can mean nothing else."""
    patterns = pl.DataFrame(
        [
            (pattern, number, name, is_plain)
            for number, topic in enumerate(topics)
            if topic.kind not in ("document", "group") and not (topic.is_part or topic.is_loose)
            for pattern, name, is_plain in _patterns(topic, collection)
        ],
        _PATTERNS,
        orient="row",
    ).unique(["pattern", "topic"], keep="first", maintain_order=True)
    wanted = patterns["pattern"].unique().to_list()

    def found(text: pl.Expr, in_heading: bool) -> pl.LazyFrame:
        plain = pl.format(" {} ", text.str.to_lowercase().str.replace_all(_NOT_WORDS, " "))
        matches = (
            plain.str.extract_many(wanted, overlapping=True) if wanted else pl.lit([], pl.List(pl.String))
        )
        rows = collection.passages.lazy().select("row", pattern=matches, in_heading=pl.lit(in_heading))
        return rows.explode("pattern").join(patterns.lazy(), on="pattern")

    both = pl.concat([found(pl.col("text"), False), found(pl.col("headings").list.join(" "), True)])
    return (
        both.collect()
        .sort("is_plain", "name", descending=[True, False])
        .group_by("row", "topic")
        .agg(pl.first("name", "is_plain"), pl.any("in_heading"), count=(~pl.col("in_heading")).sum())
        .sort("row", "topic")
    )


def _patterns(topic: Topic, collection: Collection) -> Iterator[tuple[str, str, bool]]:
    rows = topic.home or list(topic.related)
    language = collection.sources[collection.source_of[rows[0]]].language if rows else "en"
    parts = [] if topic.entity_id or topic.by_model else [*parts_of(topic.title), subject_of(topic.title)]
    for name in dict.fromkeys([*topic.names, *topic.sides, *parts]):
        found = re.sub(r"[\W_]+", " ", name.lower()).split()
        if not 0 < len(found) <= _LONGEST_NAME or len(text := " ".join(found)) < 2:
            continue
        key = heading_key(text)
        if text in stop_words(language) or key in listed("aspects") or key in listed("filler"):
            continue
        if (
            name not in (*topic.names, *topic.sides)
            and " " not in text
            and not is_rare_word(text, language, _COMMON)
        ):
            continue  # one everyday word of a title says little
        is_rare = is_rare_word(text, language, _RARE)
        is_plain = len(found) > 1 or is_rare or name.isupper() or bool(topic.entity_id)
        if is_unspaced(text):
            yield text, name, True
        elif language != "en" and len(text) > 4:
            yield f" {text}", name, is_plain  # it may be inflected, or begin a compound
        else:
            singular = text.removesuffix("s") if len(text) > 4 else text
            yield from ((f" {each} ", name, is_plain) for each in (text, singular, f"{singular}s"))


def place_loose(plan: Plan, collection: Collection) -> None:
    """A passage with no heading of its own goes to the subject that it names most, if it dwells on one."""
    loose = [topic for topic in plan.topics if topic.is_loose]
    if not loose:
        return
    subjects = [topic for topic in plan.topics if topic.kind == "subject" and not topic.by_model]
    mentions = find_mentions(collection, subjects).with_columns(spread=pl.len().over("topic"))
    mentions = mentions.filter(
        pl.col("count") + pl.col("is_plain") > 1, pl.col("spread") * 8 < max(len(collection.words), 80)
    )
    best = mentions.sort("count", "spread", "topic", descending=[True, False, False]).unique(
        "row", keep="first"
    )
    homes = dict(best.select("row", "topic").iter_rows())
    for topic in loose:
        for row in filter(homes.__contains__, topic.home):
            subjects[homes[row]].home.append(row)
        topic.home = [row for row in topic.home if row not in homes]
        if not topic.home and not topic.related:
            plan.remove(topic)


def add_related(collection: Collection, topics: list[Topic], mentions: pl.DataFrame) -> None:
    """A passage adds to a topic if a heading names it, or its text does so plainly or more than once."""
    count, words = pl.col("count").cast(pl.Int64), pl.col("words")
    passages = collection.passages.remove(pl.col("text").str.contains(_POINTS_ELSEWHERE)).select(
        "row", "words"
    )
    candidates = (
        mentions.join(passages, on="row")
        .filter(words >= _FEWEST_WORDS, pl.col("in_heading") | pl.col("is_plain") | (count > 1))
        .with_columns(
            score=3 * pl.col("in_heading") + pl.col("is_plain") + count.clip(0, 4) + 20 * count / (words + 20)
        )
        .sort("topic", "score", "row", descending=[False, True, False])
        .group_by("topic", maintain_order=True)
        .agg(pl.col("row", "in_heading").head(200))
    )
    for number, rows, in_heading in candidates.iter_rows():
        topic = topics[number]
        if topic.kind == "name" and len(topic.related) >= _MOST_FOR_A_NAME // 2:
            continue
        # A part of the same document is a click away.
        own = {collection.source_of[row] for row in topic.home} if len(topic.home) else set()
        home = set(topic.home)
        others = [
            (row, whole)
            for row, whole in zip(rows, in_heading, strict=True)
            if row not in home
            and row not in topic.related
            and (len(own) != 1 or collection.source_of[row] not in own or whole)
        ]
        planned = list(topic.related.items())
        # The gist of each record comes first, and a telling mention before the rest of a long record.
        first = _within(collection, planned, PAGE_WORDS * 2 // 3)
        topic.related = dict(
            [
                *planned[:first],
                *others[: _MOST_BESIDES_A_MODELS if topic.by_model else _MOST_RELATED],
                *planned[first:],
            ]
        )


def _within(collection: Collection, rows: list[tuple[int, bool]], budget: int) -> int:
    for count, (row, _) in enumerate(rows):
        if (budget := budget - collection.words[row]) < 0:
            return count
    return len(rows)
