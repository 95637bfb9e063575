"""Weighs proposed merges: each holds everywhere, only in the sources that show it, or is left to a person."""

import polars as pl

from . import likeness
from .groups import Groups, Merge
from .spellings import LEGAL_SUFFIX, numbers_in

_MOST_CLAIMS_SHOWN = 3
_SAID_OUTRIGHT = [likeness.ACRONYM, likeness.STATED, likeness.DECLARED, likeness.SUFFIX, likeness.MIDDLE_NAME]


def merge_names(
    uses: pl.DataFrame, stated: pl.DataFrame, claims: pl.DataFrame, groups: Groups
) -> pl.DataFrame:
    """Joins groups, and returns the meanings that hold in one source only: source, key and meaning."""
    people = likeness.full_names(uses, claims)
    spelled = pl.concat([likeness.legal_suffixes(uses), likeness.middle_names(people)])
    local = [_weigh(spelled, uses, groups), _weigh(stated, uses, groups)]
    root = groups.roots(pl.col("key"))
    short = likeness.short_forms(uses.with_columns(root=root), people.with_columns(root=root), claims)
    local.append(_weigh(short, uses, groups))
    _doubt_near_spellings(uses, groups)
    return pl.concat(local).unique(["source", "key"], keep="first", maintain_order=True)


def _weigh(proposals: pl.DataFrame, uses: pl.DataFrame, groups: Groups) -> pl.DataFrame:
    proposals = proposals.with_columns(groups.roots(pl.col("long")))
    names = uses.group_by("key").agg(
        numbers=numbers_in(pl.col("text").min()), users=pl.col("source").n_unique()
    )
    pairs = (
        proposals.group_by("short", "long")
        .agg(
            pl.col("reason").min(),
            sources=pl.col("source").unique().sort(),
            rows=pl.col("row").drop_nulls().unique().sort().head(_MOST_CLAIMS_SHOWN),
        )
        .join(names, left_on="short", right_on="key", how="left")
        .join(names.select(long="key", long_numbers="numbers"), on="long", how="left")
        .with_columns(support=pl.col("sources").list.len(), users=pl.col("users").fill_null(0))
    )
    support, users, all_support = pl.col("support"), pl.col("users"), pl.col("support").sum().over("short")
    # Two letters, or a part of a name, can mean something else in a source that never explains it.
    is_safe = pl.col("reason").is_in(_SAID_OUTRIGHT) & (pl.col("short").str.len_chars() > 2)
    is_surname = ~pl.col("reason").is_in([likeness.GIVEN_NAME, likeness.SHORTENED])
    is_usual = (support >= users) | (is_surname & (support * 2 > users))
    pairs = pairs.select(
        "long",
        "short",
        "reason",
        "rows",
        "sources",
        renumbered=(pl.col("numbers") != pl.col("long_numbers")).fill_null(False)
        & (pl.col("numbers") != "")
        & (pl.col("long_numbers") != ""),
        everywhere=((support == all_support) & (is_safe | is_usual))
        | (is_safe & (support * 4 >= all_support * 3)),
        unexplained=(users > all_support) & (support == all_support) & is_surname,
    ).sort("short", "everywhere", "long")

    local = []
    for long, short, reason, rows, sources, renumbered, everywhere, unexplained in pairs.iter_rows():
        if renumbered or groups.is_ruled_out(long, short):
            continue
        if everywhere:
            groups.join(Merge(long, short, "merged", reason, rows))
        elif groups.root(long) != groups.root(short):
            local += [(source, short, long) for source in sources]
            groups.merges.append(Merge(long, short, "merged", f"{reason}; only where that holds", rows))
            if unexplained:
                groups.doubt(long, short, "some sources use the short name without the full one", rows)
    return pl.DataFrame(local, {"source": pl.UInt32, "key": pl.String, "meaning": pl.String}, orient="row")


def _doubt_near_spellings(uses: pl.DataFrame, groups: Groups) -> None:
    """Names are blocked by a rough outline, and each is set against its block's most used name only."""
    text = pl.col("text")
    names = uses.group_by("key").agg(text.min(), pl.col("row").min(), users=pl.len())
    names = names.filter(text.str.contains(r"^\p{Lu}\p{Ll}.* \p{Lu}"), numbers_in(text) == "")
    outline = text.str.replace(LEGAL_SUFFIX, "").str.replace_all(r" \p{Lu}\.", "").str.to_lowercase()
    doubled = {letter * 2: letter for letter in "bcdfglmnprstz"} | {"ph": "f", "ck": "k", "y": "i", " ": ""}
    blocks = names.with_columns(outline=outline.str.replace_many(doubled)).filter(
        pl.len().over("outline") > 1
    )
    blocks = blocks.sort("outline", "users", "key", descending=[False, True, False])
    blocks = blocks.with_columns(pl.col("key", "row").first().over("outline").name.prefix("main_"))
    for main, key, main_row, row in blocks.select("main_key", "key", "main_row", "row").iter_rows():
        if main != key:
            groups.doubt(main, key, "the names are spelled almost alike", [main_row, row])
