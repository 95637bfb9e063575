"""Records sample-replies.jsonl: python -m tests.recording FOLDER MODEL

Replays the sample from the replies there are, and writes what is still asked to FOLDER/requests.txt.
Answer in FOLDER/*.json, each an object from request ids to replies, and run it again. Once nothing is
asked, sample-replies.jsonl is rewritten with just the replies that the build used.
"""

import json
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

from tests.support import REPOSITORY, Sandbox

RECORDING = REPOSITORY / "sample-replies.jsonl"
SHORT_ID = 8


def read_lines(file):
    return [json.loads(line) for line in file.read_text().split("\n") if line] if file.exists() else []


def write_lines(file, lines):
    file.write_text("".join(f"{json.dumps(line, ensure_ascii=False)}\n" for line in lines))


def known_responses(folder, model):
    known = {line["custom_id"][:SHORT_ID]: line["response"] for line in read_lines(RECORDING)}
    for file in sorted(folder.glob("*.json"), key=lambda file: file.stat().st_mtime):
        for short_id, reply in json.loads(file.read_text()).items():
            choices = [{"message": {"content": json.dumps(reply, ensure_ascii=False)}}]
            known[short_id] = {"body": {"model": f"{model} (model-written)", "choices": choices}}
    return known


def replay(sandbox, known):
    """The replies used, and the requests that have none or rejected theirs."""
    used, exchanged = {}, sandbox.root / "exchanged.jsonl"
    while sandbox.cli("build", "--engine", "exchange", "--until", "live_wiki").exit_code:
        exchanged.unlink(missing_ok=True)
        sandbox.cli("exchange", "export", exchanged)
        asked = read_lines(exchanged)
        assert asked, "the build fails, but asks for nothing"
        keys = [each["custom_id"] for each in asked if each["custom_id"] not in used]
        answered = {
            key: {"custom_id": key, "response": known[key[:SHORT_ID]]}
            for key in keys
            if key[:SHORT_ID] in known
        }
        if len(answered) < len(asked):
            return used, [each for each in asked if each["custom_id"] not in answered]
        used |= answered
        write_lines(exchanged, answered.values())
        sandbox.cli("exchange", "import", exchanged)
    return used, []


def as_text(requests):
    """Instructions and schema stand once, above the requests that share them."""
    groups = defaultdict(list)
    for request in requests:
        system, *turns = request["body"]["messages"]
        schema = json.dumps(request["body"]["response_format"]["json_schema"]["schema"])
        text = "\n\n".join(f"[{turn['role']}]\n{turn['content']}" for turn in turns)
        groups[f"===== INSTRUCTIONS\n{system['content']}\n\n===== SCHEMA\n{schema}"].append(
            f"----- REQUEST {request['custom_id'][:SHORT_ID]}\n{text}"
        )
    return "\n\n".join(part for head, texts in groups.items() for part in (head, *texts))


if __name__ == "__main__":
    folder, model = Path(sys.argv[1]), sys.argv[2]
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as root:
        used, asked = replay(Sandbox(root).add_sample(), known_responses(folder, model))
    (folder / "requests.txt").write_text(as_text(asked))
    if asked:
        raise SystemExit(f"{len(asked)} requests wait in {folder / 'requests.txt'}")
    write_lines(RECORDING, [used[key] for key in sorted(used)])
    print(f"Nothing is asked. {RECORDING.name} holds {len(used)} replies.")
