"""Prints the time and memory of whole default builds, the dataset and the site included.

python -m benchmarks.speed DATA_FOLDER [PART...] [--beside PYTHON] [--documents 10000]

The parts are peps, multihop, scale, audience, models and company; the default is all but company.
`audience` goes on from `scale`, and adds a second audience to its workspace.
`--beside` names the Python of another install, such as the last release. The two take turns at each build,
so that they meet the same load on the machine. Each build prints the time and memory of its steps on
standard error.
"""

import argparse
import json
import shutil
import sys
import tempfile
from itertools import zip_longest
from pathlib import Path

from benchmarks import throughput
from benchmarks.corpus import generate
from benchmarks.measuring import measure

EDITS = 2
OPEN_FOLDERS = "".join(f'team-{number:02} = "public"\n' for number in range(4, 40))
TWO_AUDIENCES = f'[scopes]\n{OPEN_FOLDERS}[audiences]\neveryone = ["public"]\n'


def build(python, workspace):
    return measure([python, "-m", "wikismith", "build", "-w", workspace])


def edit(workspace, place=-7):
    file = sorted((workspace / "raw").rglob("*.md"))[place]
    file.write_text(f"{file.read_text()}\nThe review was postponed by 12 days because of a late shipment.\n")


def cold_warm_and_edited(name, python, workspace):
    yield f"{name}, cold", build(python, workspace)
    yield f"{name}, no change", build(python, workspace)
    for place in range(EDITS):
        edit(workspace, -7 - 100 * place)
        yield f"{name}, one edit", build(python, workspace)


def peps(given, python, workspace):
    shutil.copytree(given.data / "peps" / "raw", workspace / "raw")
    yield "100 PEPs, cold", build(python, workspace)


def write_multihop(data, workspace):
    (workspace / "raw").mkdir()
    lines = (data / "qa" / "multihop_rag" / "corpus.jsonl").read_text().split("\n")[:-1]
    for number, article in enumerate(map(json.loads, lines)):
        (workspace / "raw" / f"{number}.md").write_text(f"# {article['title']}\n\n{article['text']}\n")


def multihop(given, python, workspace):
    write_multihop(given.data, workspace)
    yield from cold_warm_and_edited("609 news articles", python, workspace)


def scale(given, python, workspace):
    generate(workspace / "raw", given.documents)
    yield from cold_warm_and_edited(f"{given.documents:,} documents", python, workspace)
    if "audience" in given.parts and python == sys.executable:
        (workspace / "wikismith.toml").write_text(TWO_AUDIENCES)
        yield "The same, adding an audience that sees nine tenths", build(python, workspace)
        for place in range(EDITS):
            edit(workspace, -8 - 100 * place)
            yield "The same, one edit with that audience", build(python, workspace)


def models(given, python, workspace):
    if python == sys.executable:
        yield "Model calls, against what the concurrency allows", throughput.share_of_the_limit([])


def company(given, python, workspace):
    generate(workspace / "raw", 15_210, words=80_000_000 // 15_210)
    yield "15,210 documents of 80 million words, cold", build(python, workspace)


PARTS = {part.__name__: part for part in (peps, multihop, scale, models, company)}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("parts", nargs="*", default=["peps", "multihop", "scale", "audience", "models"])
    parser.add_argument("--beside")
    parser.add_argument("--documents", type=int, default=10_000)
    given = parser.parse_args()
    pythons = {"this": sys.executable} | ({"beside": given.beside} if given.beside else {})
    for name in dict.fromkeys("scale" if part == "audience" else part for part in given.parts):
        with tempfile.TemporaryDirectory() as folder:
            runs = []
            for label, python in pythons.items():
                (workspace := Path(folder) / label).mkdir()
                runs.append(PARTS[name](given, python, workspace))
            for turn in zip_longest(*runs):
                for label, result in zip(pythons, turn, strict=True):
                    if result:
                        print(f"| {result[0]} | {result[1]} | {label} |", flush=True)


if __name__ == "__main__":
    main()
