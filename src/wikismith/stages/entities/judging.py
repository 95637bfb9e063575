"""A model's verdict on the doubtful pairs that matter most."""

import polars as pl

from ...core.ids import digest
from ...engines.seam import Unfinished
from ...engines.tasks.same_thing import SAME_THING, NameInUse, NamePair
from ..context import Context
from .groups import Groups, Merge

_STATEMENTS_SHOWN = 3


def judge_doubts(
    groups: Groups, uses: pl.DataFrame, hits: pl.DataFrame, claims: pl.DataFrame, context: Context
) -> list[Merge]:
    """Joins the pairs that the model finds to be one thing. Returns those that the cap kept from it."""
    if not context.engines.uses_model("judge"):
        return []
    named = uses.with_columns(groups.roots(pl.col("key")))
    present = set(named["key"])
    doubts = [doubt for doubt in groups.doubtful() if {doubt.long, doubt.short} <= present]
    # In an order that depends on the pair alone, so that an edit elsewhere asks nothing new.
    doubts.sort(key=lambda doubt: digest(doubt.long, doubt.short))
    cap = context.workspace.settings.identity.max_judged
    asked = doubts[:cap]
    shown = _in_use(
        named.filter(pl.col("key").is_in([key for doubt in asked for key in doubt[:2]])), hits, claims
    )
    pairs = [NamePair(shown[doubt.long], shown[doubt.short]) for doubt in asked]
    absorbed: set[str] = set()
    grown: set[str] = set()
    for doubt, pair, outcome in zip(asked, pairs, context.engines.run(SAME_THING, pairs), strict=True):
        if isinstance(outcome, Unfinished):
            context.leave_unfinished("judge", f"{pair.first.name} and {pair.second.name}", outcome)
        elif outcome.result == "different":
            groups.settle(doubt)
        # No chains: each name is joined only to the one that it was judged against.
        elif outcome.result == "same" and doubt.long not in absorbed and doubt.short not in absorbed | grown:
            groups.join(doubt._replace(status="merged", reason=f"judged the same by {outcome.model}"))
            absorbed.add(doubt.short)
            grown.add(doubt.long)
    return doubts[cap:]


def _in_use(uses: pl.DataFrame, hits: pl.DataFrame, claims: pl.DataFrame) -> dict[str, NameInUse]:
    uses = uses.explode("hits")
    said = uses.with_columns(statement=claims["statement"].gather(hits["row"].gather(uses["hits"])))
    found = {}
    for key, texts, statements in said.group_by("key").agg("text", "statement").iter_rows():
        chosen = sorted(set(statements), key=digest)[:_STATEMENTS_SHOWN]
        found[key] = NameInUse(max(sorted(set(texts)), key=len), tuple(chosen))
    return found
