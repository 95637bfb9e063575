"""Real local models. They need minutes, a program or an extra."""

import os
import shutil
import socket
import subprocess
import time
from contextlib import suppress

import httpx
import pytest

from tests.engines.support import MILL, calls, gate

pytestmark = pytest.mark.slow
SOURCES = {
    "mill.md": "The Tide Mill grinds oats.\n",
    "light.md": "The Harbour Light was built in 1887.\n",
    "pier.md": "Edda Marsh owns the Old Pier.\n",
}
SHORT_PROMPT = """Copy the user's sentence into `statement`. For "[1] Cats purr." the answer is:
{"claims":[{"sentences":[1],"statement":"Cats purr.","kind":"fact",
"attributed_to":null,"names":[],"triples":[]}]}"""


@pytest.fixture
def llama_server():
    """Needs llama-server on the PATH, and LLAMA_MODEL to name a GGUF file."""
    if not (shutil.which("llama-server") and os.environ.get("LLAMA_MODEL")):
        pytest.skip("needs llama-server, and a GGUF file in LLAMA_MODEL")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = f"llama-server --host 127.0.0.1 --port {port} -c 4096 -np 1 -t 1 --temp 0 --api-key made-up -m"
    server = subprocess.Popen([*command.split(), os.environ["LLAMA_MODEL"]])
    try:
        while server.poll() is None:
            with suppress(httpx.TransportError):
                if httpx.get(f"http://127.0.0.1:{port}/health").is_success:
                    break
            time.sleep(0.5)
        yield f"http://127.0.0.1:{port}/v1"
    finally:
        server.terminate()
        server.wait()


def test_llama_cpp_compiles_a_few_documents(monkeypatch, sandbox, llama_server):
    monkeypatch.setenv("OPENAI_API_KEY", "made-up")
    sandbox.add(SOURCES).configure(
        f'engine = "openai"\n[models]\nmodel = "local"\nbase_url = "{llama_server}"\n'
        "concurrency = 1\ntimeout = 1800\nmax_reply_tokens = 200\n"
        + "".join(f'tasks.{task}.engine = "offline"\n' for task in ("supervise", "judge", "write", "lint"))
    )
    # A model small enough for a test loses its way in the real prompt.
    for prompt in ("extract", "extract_missed"):
        sandbox.write(f"prompts/{prompt}.md", SHORT_PROMPT)
    sandbox.build()
    print(calls(sandbox), sandbox.table("claims").select("statement", "status"), sandbox.table("unfinished"))
    assert set(sandbox.table("sources")["status"]) <= {"ok", "failed"}
    pages = "".join(sandbox.pages().values())
    claims = sandbox.table("claims").filter(status="current").select("statement", "quote").rows()
    faithful = [quote for statement, quote in claims if statement.strip(".") in quote]
    assert len(faithful) >= 2
    assert "grinds oats" in pages or "1887" in pages
    assert calls(sandbox)["output_tokens"].min() > 0
    assert sandbox.cli("verify").exit_code == 0


def test_the_cross_encoder_stops_what_code_cannot(sandbox, scripted):
    pytest.importorskip("transformers")
    statements = ["The Tide Mill mills oats.", "The Tide Mill grinds stones for roads."]
    scripted.replies["extract"] = lambda _: {
        "claims": [{"sentences": [1, 2], "statement": s} for s in statements]
    }
    sandbox.configure('engine = "claude"\n[models.tasks.supervise]\nengine = "nli"').add({"mill.md": MILL})
    assert gate(sandbox).claims["status"].to_list() == ["current", "rejected"]
    assert scripted.asked("supervise") == []
