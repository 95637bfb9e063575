"""The dataset card, its plot, and ready settings for three trainers."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import polars as pl

from ...core.settings import Settings
from ...text.markdown import escape
from .folder import CARD, StagingFolder
from .material import DatasetMaterial
from .rows import CLOSED_BOOK, OPEN_BOOK, ROW_KEY, TRAIN

_USUAL_RATE = 2e-4  # for recipes, which are written without loading the model
_MOST_LISTED = 100
_ORDER = ("default", "text", "preference", TRAIN, CLOSED_BOOK, OPEN_BOOK)
_RECIPES = ("trl.yaml", "axolotl.yaml", "llama_factory.yaml", "dataset_info.json")
# These rows rest on their near misses too, which they do not ask about.
_NOT_ASKING = ("open_book", "unanswerable")
_DATE = r"\b(?:1[5-9]|20)\d\d\b"
_FIGURE = r"(?:^|[\s(])[$€£]?\d[\d.,]*(?:$|[\s%€)])"


class Coverage(NamedTuple):
    what: str
    asked: int  # claims that the answer of some training chat rests on
    claims: int


@dataclass(frozen=True)
class Tally:
    rows: Counter[tuple[str, str]]  # by config and split
    tasks: Counter[str]
    sources: Counter[str]
    models: Counter[str]
    flags: Counter[str]
    reasons: Counter[str]
    coverage: list[Coverage]  # of all claims first, and then of each kind that matters most
    topics: list[Coverage]  # the least covered first
    has_teacher: bool
    by_teacher: int

    def counts(self) -> dict[str, int]:
        return {
            "rows": self.rows["default", TRAIN],
            "rows by a teacher": self.by_teacher,
            "test rows": self.rows["default", CLOSED_BOOK] + self.rows["default", OPEN_BOOK],
            "text rows": self.rows["text", TRAIN],
            "preference pairs": self.rows["preference", TRAIN],
            "dropped": self.reasons.total(),
            "current claims": self.coverage[0].claims,
            "claims asked about": self.coverage[0].asked,
        }


def claims_to_cover(material: DatasetMaterial) -> pl.DataFrame:
    """Each current claim with its passage, and whether it is of each kind that the card reports on."""
    prose, quote = pl.col("block_kind") != "field", pl.col("quote")
    kinds = {
        "All current claims": pl.lit(True),
        "Figures": prose & quote.str.replace_all(_DATE, "").str.contains(_FIGURE),
        "Dates": prose & quote.str.contains(_DATE),
        "Steps of procedures": pl.col("block_kind") == "step",
    }
    return material.claims.lazy().filter(status="current").select("claim_id", "passage_id", **kinds).collect()


def tally(
    rows: pl.DataFrame, made: pl.LazyFrame, claims: pl.DataFrame, topics: pl.DataFrame, *, has_teacher: bool
) -> Tally:
    """`rows` were selected from `made`. `claims` are those to cover, and `topics` has their passages."""

    def counted(values: pl.Series) -> Counter[str]:
        return Counter(dict(values.drop_nulls().value_counts().rows()))

    kept = rows.filter(pl.col("reason").is_null())
    chats = kept.filter(config="default", split=TRAIN)
    asking = chats.lazy().remove(pl.col("task").is_in(_NOT_ASKING)).select(ROW_KEY)
    asked = made.join(asking, on=ROW_KEY, how="semi").select(pl.col("claim_ids").explode().unique()).collect()
    kinds = claims.drop("claim_id", "passage_id")
    claims = claims.select("passage_id", asked=pl.col("claim_id").is_in(asked.to_series().implode()))
    topics = (
        topics.join(claims, on="passage_id")
        .group_by("topic_id")
        .agg(pl.col("title").first(), pl.col("asked").sum(), claims=pl.len())
        .sort(pl.col("asked") / pl.col("claims"), "title", "claims")
    )
    return Tally(
        Counter({(config, split): n for config, split, n in kept.group_by("config", "split").len().rows()}),
        tasks=counted(chats["task"]),
        sources=counted(kept["sources"].explode()),
        models=counted(kept["model"]),
        flags=counted(chats["flags"].explode()),
        reasons=counted(rows["reason"].str.replace(r"(?s):.*", "")),
        coverage=[
            Coverage(what, int((where & claims["asked"]).sum()), int(where.sum()))
            for what, where in kinds.to_dict().items()
        ],
        topics=[Coverage(*row) for row in topics.drop("topic_id").rows()],
        has_teacher=has_teacher,
        by_teacher=chats.filter(
            pl.col("model") != "offline", ~pl.col("flags").list.contains("from_graph")
        ).height,
    )


def why_empty(total: Tally) -> str:
    if not total.coverage[0].claims:
        return "The wiki has no current claims to teach. Add sources, and check `wikismith status`."
    if dropped := ", ".join(f"{reason} ({count})" for reason, count in _ranked(total.reasons)):
        return f"No question is left after dropping these: {dropped}. See [dataset] in docs/settings.md."
    if total.has_teacher:
        return (
            "The teacher wrote no question. Check `wikismith status`, or try another with `--refresh teach`."
        )
    return "No section is long enough to ask about. `build --teacher` lets a model write questions."


def _ranked(counts: Counter[str]) -> list[tuple[str, int]]:
    return sorted(counts.items(), key=lambda pair: (-pair[1], pair[0]))


def write_card(
    total: Tally, files: pl.DataFrame, draft: StagingFolder, location: str, settings: Settings
) -> list[str]:
    import jinja2

    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        undefined=jinja2.StrictUndefined,
    )
    templates.filters |= {"text": escape, "number": "{:,}".format}
    configs: dict[str, dict[str, list[str]]] = {}
    for config, split in sorted(total.rows, key=lambda place: tuple(map(_ORDER.index, place))):
        configs.setdefault(config, {})[split] = files.filter(config=config, split=split)["file"].to_list()
    values: dict[str, Any] = {
        name: _ranked(getattr(total, name)) for name in ("tasks", "sources", "models", "flags", "reasons")
    }
    values |= {
        "total": total,
        "configs": configs,
        "location": location,
        "most": _MOST_LISTED,
        "why_empty": "" if total.tasks else why_empty(total),
        "training": settings.training,
        "learning_rate": settings.training.learning_rate or _USUAL_RATE,
        "base_model": settings.training.base_model or "HuggingFaceTB/SmolLM2-135M-Instruct",
        "max_tokens": settings.dataset.max_tokens,
    }
    written = [CARD, "tasks.svg", *(f"recipes/{name}" for name in _RECIPES)] if total.tasks else [CARD]
    for file in written:
        content = templates.get_template(f"{Path(file).name}.j2").render(values)
        draft.new_file(file).write_bytes(content.encode())
    return written
