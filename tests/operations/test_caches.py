"""Work that is looked up: what an edit rewrites, and what shards do ahead of a step."""

import polars as pl
import pytest

from tests.promises.corpus import FILES, LATER_FILES, SETTINGS
from tests.support import Sandbox
from wikismith.core.options import BuildOptions
from wikismith.operations.exports import EXPORTS, prepare_export, run_export
from wikismith.operations.publish import publish
from wikismith.operations.steps import STEPS, open_context, plan_step, run_shard, run_step, run_steps
from wikismith.operations.verify import verify
from wikismith.stages.context import Shard
from wikismith.store import cache
from wikismith.store.cache import KEY, RowCache


class Words:
    """A cache with two rows for each key."""

    def __init__(self, folder):
        self.folder, self.computed = folder, []

    def rows(self, keys, **options):
        def compute(missing):
            self.computed += missing
            return pl.DataFrame(
                [(key, f"{key} {n}" * 9) for n in (1, 2) for key in missing], [KEY, "text"], orient="row"
            )

        self.computed = []
        own = RowCache(self.folder, pl.Schema({"text": pl.String}), **options)
        found = own.rows(pl.Series(keys, dtype=pl.String), compute).sort(KEY, maintain_order=True)
        assert found.rows() == [(key, f"{key} {n}" * 9) for key in sorted(keys) for n in (1, 2)]

    def files(self):
        return {file: file.read_bytes() for file in self.folder.iterdir()}

    def keys(self):
        return sorted(pl.read_parquet(list(self.files()))[KEY])


@pytest.fixture
def words(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "_PART_BYTES", 2000)
    return Words(tmp_path)


KEYS = [f"key{number}" for number in range(200)]


def test_an_edit_rewrites_one_part_and_leaves_no_trace_of_the_old_key(words):
    words.rows(KEYS)
    before, edited = words.files(), [*KEYS[:77], "new", *KEYS[78:]]
    words.rows(edited)
    assert words.computed == ["new"]
    assert len(before) > 10 and len(before.keys() - words.files().keys()) == 1
    assert words.keys() == sorted(edited * 2)


def test_many_additions_leave_few_files(words):
    for count in range(1, 41):
        words.rows(KEYS[:count])
    assert len(words.files()) <= 12


def test_a_damaged_part_costs_only_its_keys(words):
    words.rows(KEYS)
    min(words.files()).write_bytes(b"torn")
    words.rows(KEYS)
    assert 0 < len(words.computed) < 20 and words.keys() == sorted(KEYS * 2)


def test_a_key_that_a_crash_left_in_two_parts_comes_back_once(words):
    words.rows(KEYS)
    old = words.files()
    words.rows(KEYS[1:])
    for file, content in old.items():
        file.write_bytes(content)
    words.rows(KEYS[1:])
    assert (words.computed, words.keys()) == ([], sorted(KEYS[1:] * 2))


def test_shards_add_to_one_cache_and_remove_nothing(words):
    words.rows(KEYS[:50], add_only=True)
    words.rows(KEYS[50:], add_only=True)
    words.rows(KEYS)
    assert words.computed == []


def test_batches_are_kept_although_a_later_one_fails(words):
    def compute(missing):
        yield pl.DataFrame(
            [(key, f"{key} {n}" * 9) for key in missing[:100] for n in (1, 2)], [KEY, "text"], orient="row"
        )
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        RowCache(words.folder, pl.Schema({"text": pl.String})).rows(pl.Series(KEYS), compute)
    words.rows(KEYS)
    assert words.computed == KEYS[100:]


def test_unfinished_rows_come_back_and_are_not_stored(words):
    def compute(missing):
        return (pl.DataFrame({KEY: key, "text": "waiting" if key == "b" else "done"}) for key in missing)

    own = RowCache(words.folder, pl.Schema({"text": pl.String}))
    found = own.rows(pl.Series(["a", "b", "c"]), compute, keep=pl.col("text") == "done")
    assert (sorted(found[KEY]), words.keys()) == (["a", "b", "c"], ["a", "c"])


@pytest.mark.parametrize(
    ("name", "work"),
    [
        ("sft_dataset", "wikismith.stages.dataset.source_rows"),
        ("wiki_site", "wikismith.stages.site.rendering._page"),
    ],
)
def test_after_its_shards_an_export_only_puts_their_work_in_place(
    tmp_path, still_clock, monkeypatch, name, work
):
    whole, sharded = (Sandbox(tmp_path / each).add(FILES | LATER_FILES).configure(SETTINGS) for each in "ab")
    whole.build(exports=[name])
    with open_context(sharded.build().workspace, BuildOptions()) as context:
        for shard in Shard.all(3):
            prepare_export(context, name, shard)
        assert not (sharded.root / "exports" / EXPORTS[name].folder).exists()
        monkeypatch.setattr(work, lambda *_: 1 / 0)
        run_export(context, name)
    assert (sharded.outputs(), sharded.outputs("crew")) == (whole.outputs(), whole.outputs("crew"))


def test_shards_share_the_writing_and_leave_none_to_the_step(sandbox, scripted):
    sandbox.add(FILES | LATER_FILES).configure(f"{SETTINGS}[run]\nshards = 3\n")
    with open_context(sandbox.workspace, BuildOptions(engine="claude")) as context:
        for step in STEPS[: STEPS.index("wiki_pages")]:
            run_step(context, step)
        plan, asked = plan_step(context, "wiki_pages"), [len(scripted.requests)]
        for shard in plan.shards:
            run_shard(context, plan, shard)
            asked.append(len(scripted.requests))
        assert len(set(asked)) > 2  # more than one shard asked
        run_steps(context)
        publish(context)
    later = {each.prompt for each in scripted.requests[asked[-1] :]}
    assert not any(prompt.startswith(("write", "connect", "supervise")) for prompt in later)
    assert verify(sandbox.workspace) == []


def test_with_no_change_the_site_is_not_planned_again_unless_a_file_of_it_has_gone(sandbox, monkeypatch):
    outputs = sandbox.add(FILES).build(exports=["wiki_site"]).outputs()
    with monkeypatch.context() as patch:
        patch.setattr("wikismith.stages.site.page_specs", lambda *_: 1 / 0)
        patch.setattr("wikismith.operations.rollout._write_pages", lambda *_: 1 / 0)
        sandbox.build(exports=["wiki_site"])
    for path in ("exports/site/index.html", "wiki/index.md"):
        (sandbox.root / path).unlink()
    assert sandbox.build(exports=["wiki_site"]).outputs() == outputs
