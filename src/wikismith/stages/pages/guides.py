"""The pages that draw on every article: the overview with its guides, the glossary, whom to ask.

Code picks the sentences. A writer makes each page from those, and without one they are listed as they stand.
"""

import re
from functools import cached_property

import polars as pl
from msgspec import structs

from ...core.documents import Link
from ...text.markdown import escape, natural_order
from .anthology import is_minutes
from .catalog import Catalog, as_claims
from .spec import Quoted, Source, Spec
from .writer import PageWriter

OVERVIEW, GLOSSARY, CONTACTS = "overview.md", "glossary.md", "contacts.md"
DECISIONS = "decision-log.md"
TITLES = {OVERVIEW: "Overview", DECISIONS: "Decision log", GLOSSARY: "Glossary", CONTACTS: "Whom to ask"}
_PURPOSES = {
    GLOSSARY: "A glossary: the abbreviations, systems and terms of art that a newcomer will meet, in "
    "alphabetical order. Columns: the term; what it stands for and what it is here; the article.",
    CONTACTS: "Whom to ask or write to, with one row for each need, the urgent ones first, and every role, "
    "address, number and channel. Columns: what you need; whom to contact, and how; the article.",
}
_AMOUNT = r"[$€£] ?\d|\d ?(?:%|€|[Ee]uro|-?(?:\w+ )?(?:hour|day|week|month|year)s?\b)"
_RULE = (
    r"(?i)\b(?:must|required?|mandatory|before|first|never|only|immediately|within|do not|don.t|forfeit)\b"
)
_WHOM = r"(?i)\b(?:contact|ask|e-?mail|call|reach out|questions?|report|notify|help|send|wende|kontakt)"
_WHERE = r"[\w.+-]@[\w-]+\.\w|(?:^|\s)#[a-z][\w-]+|\d{3}\)?[ .-]\d{3}[ .-]\d{4}|\+\d\d[\d ]{7}"
_ROLE = (
    r"\b(?:[Cc]ontact|[Rr]each out to|[Tt]alk (?:to|with)|[Aa]sk|[Ww]ork with|[Rr]eport(?: \S+){0,5} to)"
    r" (?:(?:your|the|an?) \p{Lu}|(?:your|an?) (?:supervisor|manager))"
)
_SETTLES = r"(?i)\b(?:conclusion|decided|decision:|approved|agreed|resolved|voted?|beschl(?:uss|ossen))"
_LEANS = r"^(?:It|This|That|These|They|Those|He|She|However|But|So|Also|Otherwise|Then|For example)\b"
_ABBREVIATION = r"[A-Z][A-Z&]{1,7}"
_TOPICS_ON_THE_FRONT_PAGE = 24
_OVERVIEW_CHARACTERS = 60_000
_FEWEST_RECORDS = 3
_MOST_KEY_FACTS = 10
_MOST_WRITTEN_ENTRIES = 120
_MOST_ENTRIES = 500
_MOST_CONTACTS_OF_A_TOPIC = 4
_LONGEST_SENTENCE = 300
_TEXT = pl.col("statement")


class Guides:
    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        articles = catalog.homes.lazy().select("passage_id", "page", "title")
        current = catalog.claims.lazy().with_row_index("row").filter(status="current")
        self._told = current.join(articles, on="passage_id", maintain_order="left")

    @cached_property
    def main_articles(self) -> list[str]:
        """The pages of the topics on which the sources say most."""
        length = (pl.col("char_end") - pl.col("body_start")) * (1 + 2 * pl.col("home"))
        topics = self._catalog.topics.filter(pl.col("kind").is_in(["subject", "declared"]), "is_titled")
        # Sizes are rounded, so that an edit seldom changes the choice.
        sizes = self._catalog.members.group_by("topic_id").agg(size=length.sum().log(2).round())
        ranked = sizes.join(topics, on="topic_id").sort(
            "is_start", "size", "title", descending=[True, True, False]
        )
        return ranked["page"].to_list()

    def specs(self, articles: list[Spec]) -> list[Spec]:
        """What a writer needs for each guide. The overview comes last."""
        is_settled = all(spec.is_settled for spec in articles)
        homes = {
            each.passage_id: (spec, each)
            for spec in articles
            if spec.is_titled
            for each in spec.passages
            if each.home
        }
        specs = []
        for path, rows in ((GLOSSARY, self._for_a_glossary()), (CONTACTS, self._contacts)):
            wanted = rows.filter(pl.col("passage_id").is_in(list(homes))).head(_MOST_WRITTEN_ENTRIES)
            starts = (
                wanted.sort("title", "statement")
                .group_by("passage_id", maintain_order=True)
                .agg("char_start")
            )
            picked = (
                [(*homes[id], sorted(only)) for id, only in starts.iter_rows()] if wanted.height > 2 else []
            )
            passages = [structs.replace(each, topic=spec.title, only=only) for spec, each, only in picked]
            names = list({spec.path: spec.title for spec, *_ in picked}.items())
            specs.append(
                Spec(path, TITLES[path], "index", purpose=_PURPOSES[path], names=names, passages=passages)
            )
        specs.append(self._overview({spec.path: spec for spec in articles}))
        return [structs.replace(spec, is_settled=is_settled) for spec in specs]

    @cached_property
    def records(self) -> list[Source]:
        """The documents that state a standing, such as decision records and proposals. The oldest first."""
        found = [source for source in self._catalog.sources.values() if source.standing and source.date]
        found.sort(key=lambda source: (source.date, natural_order(source.title * source.titled)))
        return found if len(found) >= _FEWEST_RECORDS else []

    def _overview(self, articles: dict[str, Spec]) -> Spec:
        """From each main article, its opening and the passages with most amounts, rules and decisions."""
        chosen = [articles[path] for path in sorted(self.main_articles[:_TOPICS_ON_THE_FRONT_PAGE])]
        theirs = pl.col("passage_id").is_in([each.passage_id for spec in chosen for each in spec.passages])
        decides = pl.col("section").str.contains("(?i)^decision").fill_null(False)
        helps = _TEXT.str.contains(_WHERE) | _TEXT.str.contains(_ROLE)
        weight = (
            2 * (_TEXT.str.contains(_AMOUNT) | helps).sum()
            + _TEXT.str.contains(_RULE).sum()
            + 6 * decides.any()
        )
        weight /= _TEXT.str.len_chars().sum().sqrt() + 1  # or the longest passages would take all the room
        weights = dict(self._catalog.shown(theirs).group_by("passage_id").agg(weight).iter_rows())
        settling = set(self._catalog.shown(theirs, _TEXT.str.contains(_SETTLES))["passage_id"])
        sources = self._catalog.sources
        passages: list[Quoted] = []
        share = _share([sum(p.char_end - p.body_start for p in spec.passages if p.home) for spec in chosen])
        for spec in chosen:
            own = [each for each in spec.passages if each.passage_id in weights and each.form != "fields"]
            own = [each for each in own if each.home] or own
            picked, room = set(), share
            ranked = [*own[:1], *sorted(own[1:], key=lambda each: -weights[each.passage_id])]
            if own and all(is_minutes(sources[each.source_id]) for each in own):
                # A matter stands as it was last left, and by what was settled before.
                ranked.sort(key=lambda each: sources[each.source_id].date or "", reverse=True)
                ranked[1:] = sorted(ranked[1:], key=lambda each: each.passage_id not in settling)
            for each in ranked:
                if room > 0:
                    picked.add(each.passage_id)
                    room -= each.char_end - each.body_start
            passages += [structs.replace(each, topic=spec.title) for each in own if each.passage_id in picked]
        names = [(spec.path, spec.title) for spec in chosen]
        return Spec(OVERVIEW, TITLES[OVERVIEW], "overview", names=names, passages=passages)

    def key_facts(self, writer: PageWriter) -> str:
        """For each main topic, its first sentence that names it, gives an amount and can be read alone."""
        main = pl.col("page").is_in(self.main_articles[: 4 * _MOST_KEY_FACTS])
        candidates = self._told.filter(main, kind="fact", block_kind="paragraph").collect()
        rows = candidates.filter(
            _TEXT.str.contains(_AMOUNT),
            ~_TEXT.str.contains(_LEANS),
            _TEXT.str.len_chars() <= _LONGEST_SENTENCE,
            _TEXT.str.to_lowercase().str.contains(pl.col("title").str.to_lowercase(), literal=True),
        )
        rows = rows.unique("page", keep="first", maintain_order=True).sort("title").head(_MOST_KEY_FACTS)
        facts = zip(rows["page"], rows["title"], as_claims(rows), strict=True)
        return "\n".join(
            f"- {writer.link(page, title)}: {writer.statement(claim)}" for page, title, claim in facts
        )

    def _for_a_glossary(self) -> pl.DataFrame:
        """Each term's best claim, one from its own article, and the definitions that name no known term."""
        names = pl.concat_list("name", "aliases").list.eval(pl.element().str.to_lowercase())
        terms = self._terms.head(_MOST_WRITTEN_ENTRIES)
        own = (
            self._uses.filter(pl.col("entity_id").is_in(terms["entity_id"].implode()))
            .filter(names.list.contains(pl.col("title").str.to_lowercase()))
            .unique("entity_id", keep="first", maintain_order=True)
        )
        defined = self._told.filter(_TEXT.str.len_chars() <= _LONGEST_SENTENCE, kind="definition").collect()
        columns = ["passage_id", "char_start", "title", "statement"]
        rows = [terms.filter("is_explained"), own, defined.sort("title", "statement"), terms]
        return pl.concat(each.select(columns) for each in rows).unique(keep="first", maintain_order=True)

    @cached_property
    def _terms(self) -> pl.DataFrame:
        """For each name or term, the claim that defines it or spells it out. The commonest come first."""
        return self._uses.unique("entity_id", keep="first", maintain_order=True).head(_MOST_ENTRIES)

    @cached_property
    def _uses(self) -> pl.DataFrame:
        view = self._catalog.view
        entities = view.read("resolved_entities").filter(
            pl.col("source_id").is_null(), pl.col("category").ne_missing("person")
        )
        is_short = pl.element().str.contains(f"^{_ABBREVIATION}$")
        short = pl.concat_list("name", "aliases").list.eval(pl.element().filter(is_short)).list.first()
        entities = entities.select("entity_id", "name", "aliases", "category", short=short)
        chosen = self._best_uses(entities).join(entities, on="entity_id")
        claims = self._catalog.claims[chosen["row"]].drop("claim_id")
        return chosen.hstack(claims).sort(
            *("rarity", "name", ~pl.col("defines"), ~pl.col("is_explained"), ~pl.col("is_subject")),
            *("statement", "title", "char_start", "claim_id"),
        )

    def _best_uses(self, entities: pl.DataFrame) -> pl.DataFrame:
        """The most telling mentions of the commonest. Mentions are many, so they carry little text."""
        named = self._catalog.view.scan("mentions").drop_nulls("surface")
        rarities = named.group_by("entity_id").agg(rarity=-pl.len().log(2).round()).collect()
        terms = entities.join(rarities, on="entity_id").select(
            "entity_id",
            "rarity",
            long_form=pl.when(pl.col("aliases").list.len() > 0).then("(" + pl.col("short") + ")"),
            # A writer can also tell what a much-named thing is from how it is used.
            is_common=(pl.col("rarity") <= -2) & (pl.col("category") != "place"),
            place=pl.struct("rarity", "name").rank("dense"),
        )
        told = self._told.select(
            *("row", "claim_id", "page", "title"),
            can_define=(pl.col("kind") == "definition") & (_TEXT.str.len_chars() <= _LONGEST_SENTENCE),
            bracketed=pl.when(_TEXT.str.contains("(", literal=True)).then(_TEXT),
        )
        spells_out = pl.col("bracketed").str.contains(pl.col("long_form"), literal=True)
        standing = 4 * pl.col("defines") + 2 * pl.col("is_explained") + pl.col("is_subject").fill_null(False)
        return (
            named.join(terms.lazy(), on="entity_id")
            .join(told, on="claim_id")
            .with_columns(defines=(pl.col("can_define") & pl.col("is_subject")).fill_null(False))
            .with_columns(is_explained=(pl.col("defines") | spells_out).fill_null(False))
            .filter(pl.col("is_explained") | pl.col("is_common"))
            .drop("surface", "long_form", "bracketed", "can_define", "is_common")
            .collect()
            .filter(pl.col("place").rank("dense") <= _MOST_ENTRIES)
            .filter(standing == standing.max().over("entity_id"))
        )

    def glossary(self, writer: PageWriter) -> str:
        topics = self._catalog.topics.drop_nulls("entity_id")
        articles = {
            id: (page, title) for id, page, title in topics.select("entity_id", "page", "title").rows()
        }
        entries = {}
        for title, aliases, page in (
            self._catalog.topics.drop_nulls("page").select("title", "aliases", "page").rows()
        ):
            for short in (alias for alias in aliases if re.fullmatch(_ABBREVIATION, alias) and " " in title):
                entries[short] = f"- **{escape(short)}**: see {writer.link(page, title)}."
        explained = self._terms.filter("is_explained")
        for row, claim in zip(explained.iter_rows(named=True), as_claims(explained), strict=True):
            term, longest = row["short"] or row["name"], max([row["name"], *row["aliases"]], key=len)
            meaning = writer.statement(claim) if row["defines"] else f"{escape(longest)}.{writer.cite(claim)}"
            article = writer.link(*articles.get(row["entity_id"], (row["page"], row["title"])))
            entries[term] = f"- **{escape(term)}**: {meaning} See {article}."
        return (
            "\n".join(entries[term] for term in sorted(entries, key=natural_order))
            if len(entries) > 2
            else ""
        )

    @cached_property
    def _contacts(self) -> pl.DataFrame:
        """The claims that give an address, number, channel or role, with their passages' `links`."""
        passages = self._catalog.view.scan("passages").select("passage_id", "links")
        links = passages.filter(pl.col("links").list.len() > 0).collect()
        mailed = links.explode("links").unnest("links").filter(pl.col("target").str.starts_with("mailto:"))
        by_mail = (
            self._told.join(mailed.lazy(), on="passage_id")
            .filter(_TEXT.str.contains(pl.col("label"), literal=True))
            .collect()
        )
        is_mailed = pl.col("claim_id").is_in(by_mail["claim_id"].implode())
        # A header's "From" or "Author" is nobody to ask.
        is_given = is_mailed | _TEXT.str.contains(_WHERE)
        is_offered = _TEXT.str.contains(_WHOM) | (is_given & (pl.col("block_kind") != "field"))
        return (
            self._told.filter(
                is_given | _TEXT.str.contains(_ROLE),
                is_offered | _TEXT.str.contains(_ROLE),
            )
            .collect()
            .sort(~_TEXT.str.contains(_WHOM), "title", "statement", "char_start")
            .unique("statement", keep="first", maintain_order=True)
            .join(links, on="passage_id", how="left", maintain_order="left")
        )

    def contacts(self, writer: PageWriter) -> str:
        rows = (
            self._contacts.filter(_TEXT.str.len_chars() <= _LONGEST_SENTENCE, _TEXT.str.contains(_WHOM))
            .remove(block_kind="field")
            .filter(pl.int_range(pl.len()).over("page") < _MOST_CONTACTS_OF_A_TOPIC)
            .head(_MOST_ENTRIES)
        )
        lines, before = [], None
        for row, claim in zip(rows.iter_rows(named=True), as_claims(rows), strict=True):
            lines += [f"- {writer.link(row['page'], row['title'])}"] * (row["page"] != before)
            lines.append(f"  - {writer.statement(claim, [Link(**each) for each in row['links'] or ()])}")
            before = row["page"]
        return "\n".join(lines) if rows.height > 1 else ""


def _share(lengths: list[int]) -> int:
    """How much of each article the overview's writer gets. What short ones leave goes to the long ones."""
    shares = range(_OVERVIEW_CHARACTERS // 5, 0, -1000)
    return next((each for each in shares if sum(min(each, n) for n in lengths) <= _OVERVIEW_CHARACTERS), 1000)
