"""Does tuning on the export teach a model the wiki? Needs the extra `train`.

    python benchmarks/learning.py FOLDER [base] [raw] [tuned]

Compiles benchmarks/data/invented_facts offline, and asks its questions of the base model, of one
tuned on the export, and of one tuned for as many tokens on the raw text. Each part's replies are
kept in FOLDER, so the parts can run apart.
"""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import datasets
import msgspec

from wikismith.core.settings.training import TrainingSettings
from wikismith.stages.training.answering import answer_all
from wikismith.stages.training.questions import general_knowledge, read_questions
from wikismith.stages.training.tuning import tune

DATA = Path(__file__).parent / "data" / "invented_facts"
MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
TOKENS = 180_000
RATE = 0.001
# Every fact is asked about, so none is held out. The model's own system prompt would take a third
# of the tokens.
SETTINGS = f"""
[dataset]
held_out = 0

[training]
base_model = "{MODEL}"
tokens = {TOKENS}
learning_rate = {RATE}
system_prompt = ""
"""
QUESTIONS = [*read_questions(DATA / "questions.jsonl"), *general_knowledge()]


def base(folder):
    return None


def raw(folder):
    texts = [{"text": file.read_text(encoding="utf-8")} for file in sorted(DATA.glob("raw/*"))]
    # Three documents hold about as many tokens as eight rows, so both runs take as many steps.
    settings = TrainingSettings(tokens=TOKENS, learning_rate=RATE, batch_size=3)
    tune(datasets.Dataset.from_list(texts), MODEL, settings, folder / "raw-model")
    return folder / "raw-model"


def tuned(folder):
    workspace = folder / "workspace"
    shutil.copytree(DATA / "raw", workspace / "raw", dirs_exist_ok=True)
    (workspace / "wikismith.toml").write_text(SETTINGS)
    for command in ("build", "train"):
        subprocess.run([sys.executable, "-m", "wikismith", command, "-w", workspace], check=True)
    return workspace / "exports" / "model"


def run(part, folder):
    adapter = part(folder)
    replies = answer_all(MODEL, adapter, "", [each.question for each in QUESTIONS])
    training = json.loads((adapter / "training.json").read_text()) if adapter else None
    result = {"training": training, "replies": replies}
    (folder / f"{part.__name__}.json").write_bytes(msgspec.json.encode(result))


def show(file):
    result = json.loads(file.read_text())
    marks = {}
    for question, reply in zip(QUESTIONS, result["replies"], strict=True):
        marks.setdefault(question.direction or "general", []).append(question.is_answered_by(reply))
    scores = ", ".join(f"{name} {sum(right)}/{len(right)}" for name, right in marks.items())
    print(f"{file.stem}: {scores}; training: {result['training']}")


def main():
    folder = Path(sys.argv[1])
    folder.mkdir(parents=True, exist_ok=True)
    parts = {part.__name__: part for part in (base, raw, tuned)}
    for name in sys.argv[2:] or parts:
        run(parts[name], folder)
    for name in parts:
        if (file := folder / f"{name}.json").exists():
            show(file)


if __name__ == "__main__":
    main()
