"""Offline questions along the graph's edges, both ways, in the wordings that each predicate keeps."""

from collections.abc import Iterator

import msgspec
import polars as pl

from ...core.schemas import OUT_OF_FORCE, frame
from ...core.settings import Settings
from ...store.cache import KEY
from ...text.vocabulary import Predicate, Vocabulary
from ..context import Context
from .material import DatasetMaterial
from .pairs import QAPair
from .rows import ROWS, RowWriter
from .wording import wording_for

_MOST_VALUES = 4  # more would make a question a request for a list
_FACTS_AT_ONCE = 50_000


class _Fact(msgspec.Struct):
    subject: str
    predicate: str
    object: str
    claim_id: str
    quote: str
    source_id: str
    path: str
    model: str
    checked_by: str | None


def edge_rows(material: DatasetMaterial, untaught: pl.Series, context: Context) -> pl.LazyFrame:
    """`untaught` holds the claims that are held out, or have a secret in them."""
    settings = context.workspace.settings
    vocabulary = Vocabulary(settings.graph)
    # The wordings are English, and none says that a document is only a draft.
    sources = material.sources.filter(
        ~pl.col("standing").is_in([*OUT_OF_FORCE, "draft", "amended"]), language="en"
    )
    facts = material.view.read("facts").filter(pl.col("valid_to").is_null(), status="current")
    claims = material.claims.filter(pl.col("claim_id").is_in(facts["claim_ids"].explode().implode()))
    claims = claims.filter(~pl.col("claim_id").is_in(untaught.implode()), status="current")
    asked = [each for each in facts["predicate"].unique() if _questions(vocabulary[each], "subject", "")]
    facts = (
        facts.filter(pl.col("predicate").is_in(asked))
        .select("edge_id", "subject", "predicate", "object", "object_id", claim_id="claim_ids")
        .explode("claim_id")
        .join(claims.join(sources.select("source_id"), on="source_id"), on="claim_id")
        .sort("subject", "predicate", "object", pl.col("quote").str.len_chars(), "claim_id")
        .unique(["subject", "predicate", "object"], keep="first", maintain_order=True)
    )
    jobs = pl.concat([_jobs(facts, "subject"), _jobs(facts.drop_nulls("object_id"), "object")])

    def compute(keys: list[str]) -> Iterator[pl.DataFrame]:
        for some in jobs.filter(pl.col(KEY).is_in(keys)).iter_slices(_FACTS_AT_ONCE):
            rows = [
                {KEY: key, **row}
                for key, given, own in some.select(KEY, "given", "facts").iter_rows()
                for row in _rows(given, msgspec.json.decode(own, type=list[_Fact]), vocabulary, settings)
            ]
            yield frame(rows, pl.Schema({KEY: pl.String(), **ROWS}))

    cache = context.cache("dataset/edges", ROWS, repr((settings.dataset, settings.graph)))
    return cache.scan(jobs[KEY], compute)


def _questions(predicate: Predicate, given: str, name: str) -> list[str]:
    if not predicate.asks and (predicate.object, predicate.holds) == ("person", "one"):
        kind = "office" if given == "subject" else "office_back"
        return wording_for("en").questions(kind, label=predicate.label, name=name)
    templates = predicate.asks if given == "subject" else predicate.asks_back
    return [template.format(**{given: name}) for template in templates]


def _jobs(facts: pl.DataFrame, given: str) -> pl.DataFrame:
    own = pl.struct(_Fact.__struct_fields__).struct.json_encode()
    jobs = facts.group_by(given, "predicate", maintain_order=True).agg(facts=own)
    jobs = jobs.filter(pl.col("facts").list.len() <= _MOST_VALUES)
    jobs = jobs.select(given=pl.lit(given), facts="[" + pl.col("facts").list.join(",") + "]")
    return jobs.with_columns((given + pl.col("facts").hash().cast(pl.String)).alias(KEY))


def _rows(
    given: str, facts: list[_Fact], vocabulary: Vocabulary, settings: Settings
) -> Iterator[dict[str, object]]:
    first, predicate = facts[0], vocabulary[facts[0].predicate]
    questions = _questions(predicate, given, getattr(first, given))
    values = [fact.object if given == "subject" else fact.subject for fact in facts]
    # The source's sentence is the answer if it names both ends. A cell or a field gives only the value.
    is_whole = all(
        each.subject in each.quote and each.object in each.quote and each.quote.endswith(".")
        for each in facts
    )
    pair = QAPair(
        "direct" if given == "subject" else "reverse",
        questions,
        " ".join(dict.fromkeys(each.quote for each in facts)) if is_whole else ", ".join(values),
        [each.claim_id for each in facts],
        short_answer=values[0],
        subject=getattr(first, given),
        other_sources=[each.path for each in facts],
        flags=frozenset({"from_graph"}),
        model=", ".join(sorted({each.model for each in facts} - {"offline"})) or "offline",
        checked_by=", ".join(sorted({each.checked_by for each in facts if each.checked_by})),
    )
    writer = RowWriter(settings.dataset, first.source_id, first.path)
    if questions:
        writer.add_pair(pair)
    return map(msgspec.structs.asdict, writer.rows)
