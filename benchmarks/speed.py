"""Prints the speed and memory figures beside their targets.

python -m benchmarks.speed DATA_FOLDER [PART...]

The parts are peps, multihop, unstructured, scale, models and company; the default is all but company.
"""

import json
import shutil
import sys
import tempfile
from functools import cache
from pathlib import Path

from benchmarks import search_latency, throughput
from benchmarks.corpus import generate
from benchmarks.measuring import measure, measure_build

STOCK_UNSTRUCTURED = """
import pathlib, sys
from unstructured.chunking.title import chunk_by_title
from unstructured.partition.auto import partition
for file in pathlib.Path(sys.argv[1]).rglob("*.md"):
    chunk_by_title(partition(str(file)))
"""


def row(what, figure, target):
    print(f"| {what} | {figure} | {target} |", flush=True)


@cache
def start_up_seconds():
    with tempfile.TemporaryDirectory() as folder:
        generate(Path(folder) / "raw", 3, words=20)
        seconds = min([measure_build(folder).seconds for _ in range(4)][1:])
    row("Start-up: no change to three tiny files", f"{seconds:.1f} s", "about 5 s")
    return seconds


def share(cost, cold):
    return (cost.seconds - start_up_seconds()) / (cold.seconds - start_up_seconds())


def cold_warm_and_edited(name, workspace, gigabytes, unchanged_target, edit_target):
    start_up_seconds()
    cold = measure_build(workspace)
    row(f"{name}: cold", cold, f"{gigabytes} GB")
    unchanged = measure_build(workspace)
    row(f"{name}: no change", f"{share(unchanged, cold):.1%} of cold ({unchanged})", unchanged_target)
    file = sorted((workspace / "raw").rglob("*.md"))[7]
    file.write_text(f"{file.read_text()}\nThe review was postponed by 12 days because of a late shipment.\n")
    edited = measure_build(workspace)
    row(f"{name}: one edit", f"{share(edited, cold):.1%} of cold ({edited})", edit_target)
    return cold


def peps(data, workspace):
    shutil.copytree(data / "peps" / "raw", workspace / "raw")
    row("100 PEPs: cold", measure_build(workspace), "about 30 s, 1 GB")


def write_multihop(data, workspace):
    (workspace / "raw").mkdir()
    for number, line in enumerate(
        (data / "qa" / "multihop_rag" / "corpus.jsonl").read_text().split("\n")[:-1]
    ):
        article = json.loads(line)
        (workspace / "raw" / f"{number}.md").write_text(f"# {article['title']}\n\n{article['text']}\n")


def multihop(data, workspace):
    write_multihop(data, workspace)
    cold_warm_and_edited("multihop_rag", workspace, 2, "15%", "40%")


def unstructured(data, workspace):
    """Stock unstructured needs the package `markdown`, and spaCy's en_core_web_sm."""
    write_multihop(data, workspace)
    ours = measure_build(workspace)
    stock = measure([sys.executable, "-c", f"import wikismith\n{STOCK_UNSTRUCTURED}", workspace / "raw"])
    row("multihop_rag: cold, against stock unstructured alone", f"{ours} against {stock}", "faster")


def scale(data, workspace):
    for count in (1000, 10_000):
        generate(workspace / str(count) / "raw", count)
    start_up_seconds()
    small = measure_build(workspace / "1000")
    row("1,000 documents: cold", small, "")
    large = cold_warm_and_edited("10,000 documents", workspace / "10000", 4, "5%", "15%")
    row("Ten times the documents", f"{share(large, small):.1f} times the time", "11 times")
    search = search_latency.measure(workspace / "10000")
    figure = f"{search['search_median_ms']} ms against {search['plain_median_ms']} ms"
    row("10,000 documents: a warm search, against plain FTS5", figure, "5 times; about 50 ms")
    site = measure_build(workspace / "10000", "wiki_site")
    pages = sum(1 for _ in (workspace / "10000" / "exports" / "site").rglob("*.html"))
    row(f"10,000 documents: the site, {pages:,} pages", site, "")


def models(data, workspace):
    row("Model calls, against what the concurrency allows", throughput.share_of_the_limit([]), "90%")


def company(data, workspace):
    generate(workspace / "raw", 15_210, words=80_000_000 // 15_210)
    cost = measure_build(workspace)
    disk = sum(
        file.stat().st_size
        for top in (".wikismith", "wiki", "exports")
        for file in (workspace / top).rglob("*")
    )
    row("15,210 documents, 80 million words: cold", f"{cost}, {disk / 1e9:.1f} GB on disk", "16 GB")


PARTS = {part.__name__: part for part in (peps, multihop, unstructured, scale, models, company)}

if __name__ == "__main__":
    row("measure", "figure", "target")
    row("---", "---", "---")
    for name in sys.argv[2:] or [name for name in PARTS if name != "company"]:
        with tempfile.TemporaryDirectory() as folder:
            PARTS[name](Path(sys.argv[1]), Path(folder))
