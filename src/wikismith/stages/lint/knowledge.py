"""Rules on what the sources say: what conflicts, what is out of date, and what is missing."""

import polars as pl

from ...text.names import name_key
from ...text.references import without_number
from ...text.vocabulary import STATED_AS
from .drafts import ARTICLE_KINDS, Drafts, counted, is_proper_name, shortened

_CLAIMS_THAT_NEED_A_DESCRIPTION = 5
_SOURCES_THAT_MAKE_A_GAP = 2
_SOURCES_THAT_RECOMMEND = 2
_SIDES_NAMED = 4
_LEFT_OPEN = (
    r"(?:^|[ (])TB[DC](?:$|[ .,;)])"
    r"|(?i:^open (?:question|issue)s?:"
    r"|\b(?:remains?|is|are)(?: still)? (?:an open (?:question|issue)|undecided|unresolved)\b"
    r"|\b(?:remains?|yet|still) to be (?:decided|confirmed|agreed|determined)\b"
    r"|\bnot (?:yet (?:been )?(?:decided|agreed|confirmed|settled)|(?:been )?(?:decided|agreed) yet)\b"
    r"|\bno decision (?:was|has been) (?:made|taken|reached)"
    r"|\b(?:nobody|no one) (?:yet )?knows\b"
    r"|\b(?:remains|is still) (?:unclear|unknown|not known)\b)"
)


def contradictions(drafts: Drafts) -> pl.DataFrame:
    sides = drafts.view.read("disputes").with_columns(claim_id=pl.col("claim_ids").list.first())
    sides = sides.join(drafts.cited(sides["claim_id"]).select("claim_id", "path", "page"), on="claim_id")
    disputes = (
        sides.sort("object", "claim_id")
        .group_by("dispute_id")
        .agg(
            pl.col("subject", "subject_id", "predicate").first(),
            source_page=pl.col("page").first(),
            sides=pl.format("{} in {}", shortened("object", 80), "path").head(_SIDES_NAMED),
            claim_ids="claim_id",
        )
        .join(drafts.entities, left_on="subject_id", right_on="entity_id", how="left")
    )
    named = pl.format("{} ({})", "subject", pl.col("predicate").str.replace_all("_", " "))
    matter = pl.when(predicate=STATED_AS).then("subject").otherwise(named)
    return disputes.select(
        "claim_ids",
        page=pl.coalesce("page", "source_page"),
        message=pl.format("{}: {}.", matter, pl.col("sides").list.join(", but ")),
        weight=pl.col("claims").fill_null(0),
    )


def stale_claims(drafts: Drafts) -> pl.DataFrame:
    """One finding for each source that another has overtaken, unless it is known to be replaced."""
    paths = drafts.sources.select("source_id", "path", "page")
    successors = drafts.claims.join(paths, on="source_id").select(superseded_by="claim_id", later="path")
    overtaken = (
        drafts.claims.filter(status="superseded")
        .join(drafts.replaced_sources, on="source_id", how="anti")
        .join(successors, on="superseded_by")
        .join(paths, on="source_id")
        .filter(pl.col("path") != pl.col("later"))
        .sort("char_start", "claim_id")
        .group_by("path", "page", "later")
        .agg(weight=pl.len(), claim_ids=pl.concat_list("claim_id", "superseded_by").first())
    )
    message = pl.format("{} has {} that {} overtakes.", "path", counted("weight", "claim"), "later")
    return overtaken.select("page", "claim_ids", "weight", message=message)


def stale_pages(drafts: Drafts) -> pl.DataFrame:
    """Articles that rest only on documents that are no longer in force."""
    if drafts.replaced_sources.is_empty():
        return pl.DataFrame()
    is_replaced = pl.element().is_in(drafts.replaced_sources["source_id"].implode())
    stale = drafts.articles.filter(pl.col("source_ids").list.eval(is_replaced).list.all())
    message = pl.format("{} rests only on documents that are no longer in force.", "title")
    return stale.select("page", message=message, weight=pl.col("claim_ids").list.len())


def likely_duplicates(drafts: Drafts) -> pl.DataFrame:
    doubtful = drafts.view.read("merges").filter(status="doubtful")
    known = drafts.entities.select("entity_id", "page", "claims")
    return doubtful.join(known, on="entity_id", how="left").select(
        "page",
        "claim_ids",
        message=pl.format("“{}” and “{}” may be one thing: {}.", "name", "alias", "reason"),
        weight=pl.col("claims").fill_null(0),
    )


def gaps(drafts: Drafts) -> pl.DataFrame:
    import wordfreq

    undescribed = drafts.entities.filter(
        pl.col("page_kind") == "entity",
        ~pl.col("described"),
        pl.col("source_id").is_null(),
        is_proper_name(),
        pl.col("claims") >= _CLAIMS_THAT_NEED_A_DESCRIPTION,
        pl.col("prose_sources") >= _SOURCES_THAT_MAKE_A_GAP,
    )
    # Nobody needs to be told what Linux is.
    familiar = wordfreq.get_frequency_dict("en", "small")
    unfamiliar = pl.Series([name.lower() not in familiar for name in undescribed["name"]], dtype=pl.Boolean)
    message = pl.format("{} sources speak of {}, but none describes it.", "prose_sources", "name")
    return undescribed.filter(unfamiliar).select("page", "claim_ids", message=message, weight="prose_sources")


def empty_topics(drafts: Drafts) -> pl.DataFrame:
    empty = drafts.pages.filter(pl.col("kind").is_in(ARTICLE_KINDS), pl.col("claim_ids").list.len() == 0)
    return empty.select(page="path", message=pl.format("No source speaks of the topic {}.", "title"))


def stale_answers(drafts: Drafts) -> pl.DataFrame:
    flagged = pl.col("summary").is_in(["May be out of date.", "Withdrawn."])
    answers = drafts.view.read("draft_pages", "path", "title", "kind", "summary").filter(
        flagged, kind="answer"
    )
    return answers.select(page="path", message=pl.format("The claims behind “{}” have changed.", "title"))


def rejected_prose(drafts: Drafts) -> pl.DataFrame:
    pages = drafts.pages.select(page="path", title="title")
    message = pl.format("In {}, {}.", "title", pl.col("reason").str.strip_suffix("."))
    return drafts.view.read("rejected_prose").join(pages, on="page").select("page", message=message)


def open_questions(drafts: Drafts) -> pl.DataFrame:
    left_open = (
        drafts.view.scan("claims")
        .select("claim_id", "source_id", "statement", "date", "status", "duplicate_of")
        .filter(pl.col("status") == "current", pl.col("duplicate_of").is_null())
        .filter(pl.col("statement").str.contains(_LEFT_OPEN))
        .collect(engine="streaming")
    )
    supposed = pl.col("statement").str.contains(rf"(?i:\b(?:if|when|unless|until)\b)[^.,;]*(?:{_LEFT_OPEN})")
    return (
        left_open.filter(~supposed)
        .join(drafts.sources.select("source_id", "path", "page"), on="source_id")
        .select(
            "page",
            claim_ids=pl.concat_list("claim_id"),
            message=pl.format("{} says: “{}”", "path", shortened("statement", 240)),
            weight=pl.col("date").rank("dense").fill_null(0),  # the newest are the likeliest to be open still
        )
    )


def sources_to_chase(drafts: Drafts) -> pl.DataFrame:
    cited = drafts.entities.filter(
        pl.col("is_document"),
        pl.col("source_id").is_null(),
        pl.col("sources") >= _SOURCES_THAT_RECOMMEND,
    )
    # A title that could not be tied to one source is still no missing document.
    titles = {name_key(without_number(each)) for each in drafts.sources["title"] if each}
    cited = cited.filter(
        pl.Series([name_key(without_number(n)) not in titles for n in cited["name"]], dtype=pl.Boolean)
    )
    message = pl.format("{} sources refer to {}, which is not among them.", "sources", "name")
    return cited.select("page", "claim_ids", message=message, weight="sources")


def skipped_candidates(drafts: Drafts) -> pl.DataFrame:
    """What the caps of earlier stages left unexamined."""
    names = drafts.view.read("merges").filter(status="skipped")
    claims = drafts.view.read("unjudged")
    on_names = pl.format("No model judged whether “{}” and “{}” are one thing.", "name", "alias")
    on_claims = pl.format("{}: no model compared {} with the rest.", "name", counted("pairs", "passage"))
    return pl.concat(
        [
            names.select(message=on_names, weight=pl.lit(1, pl.Int64)),
            claims.select(message=on_claims, weight="pairs"),
        ]
    )
