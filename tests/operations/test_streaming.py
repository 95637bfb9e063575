"""A large build works in batches and passes. Their sizes must change nothing in its output."""

import random

import polars as pl
import pytest

from tests.promises.corpus import FILES, LATER_FILES, SETTINGS
from tests.support import Sandbox
from wikismith.store import tables
from wikismith.store.tables import TableStore, sort_in_passes

BATCH_SIZES = {
    "store.tables._ROWS_SORTED_AT_ONCE": 7,
    "store.cache._PART_BYTES": 3000,
    "stages.context._SOURCES_AT_ONCE": 2,
    "stages.chunks._DOCUMENTS_AT_ONCE": 2,
    "stages.claims._DOCUMENTS_AT_ONCE": 2,
    "stages.pages._PAGES_AT_ONCE": 3,
    "stages.pages.gather._CLAIMS_IN_A_BATCH": 5,
    "stages.dataset.material._CLAIMS_AT_ONCE": 5,
    "stages.dataset.parts._PARTS_AT_ONCE": 2,
    "stages.site._FILES_AT_ONCE": 3,
}


def test_small_batches_give_the_same_wiki_dataset_and_site(tmp_path, still_clock, monkeypatch):
    monkeypatch.setattr("wikismith.stages.dataset.parts._ROWS_IN_A_PART", 5)
    whole, parted = (Sandbox(tmp_path / each).add(FILES | LATER_FILES).configure(SETTINGS) for each in "ab")
    whole.build(exports=True)
    for name, size in BATCH_SIZES.items():
        monkeypatch.setattr(f"wikismith.{name}", size)
    parted.build(exports=True)
    assert parted.tables() == whole.tables()
    assert (parted.outputs(), parted.outputs("crew")) == (whole.outputs(), whole.outputs("crew"))


@pytest.mark.parametrize("distinct", [1, 3, 500])
def test_a_sort_in_passes_is_stable_and_loses_no_row(monkeypatch, distinct):
    monkeypatch.setattr(tables, "_ROWS_SORTED_AT_ONCE", 40)
    rows = pl.DataFrame({"place": random.Random(1).choices(range(distinct), k=300)}).with_row_index()
    assert sort_in_passes(rows.lazy(), "place").collect().equals(rows.sort("place", "index"))


def test_equal_tables_get_one_name_however_they_were_put_together(sandbox):
    store, number = TableStore(sandbox.workspace), pl.int_range(50_000)
    table = pl.select(number=number, words=pl.concat_list(pl.format("word {}", number % 977)))
    name = store.write(table)
    assert store.write(pl.concat([table[:777], table[777:30_001], table[30_001:]], rechunk=False)) == name
    longer = store.write(pl.concat([table.with_columns(number=-1 - pl.col("number"))[:333], table]))
    assert store.write(pl.scan_parquet(store.path(longer)).filter(pl.col("number") >= 0)) == name
