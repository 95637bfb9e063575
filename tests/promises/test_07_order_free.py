import os
import subprocess

from tests.support import Sandbox


def test_file_order_shards_workers_and_hash_seed_change_nothing(tmp_path):
    files = {
        f"depots/{number}.md": f"# Depot {number}\n\nDepot {number} is managed by Ada Voss. "
        f"Orla Freight keeps {number + 2} trucks at Depot {number}, near Depot {number + 1}.\n"
        for number in range(45)
    }
    results = []
    for seed, shards, workers, order in (("1", 1, 1, 1), ("2", 5, 2, -1)):
        sandbox = Sandbox(tmp_path / seed).add(dict(list(files.items())[::order])).add_sample()
        sandbox.configure(f"[run]\nshards = {shards}\nworkers = {workers}\n")
        subprocess.run(sandbox.command("build"), env=os.environ | {"PYTHONHASHSEED": seed}, check=True)
        tables = sandbox.tables() | {
            "learned": None,
            "edges": sandbox.table("edges").drop("learned_at").rows(),
        }
        results.append(
            (tables, {path: content for path, content in sandbox.outputs().items() if "graph/" not in path})
        )
    assert results[0][0] == results[1][0]
    assert results[0][1] == results[1][1]
