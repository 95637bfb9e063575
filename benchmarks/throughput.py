"""How near extraction comes to what the concurrency limit allows, through the real SDK on loopback.

python -m benchmarks.throughput [--documents 320] [--latency 1.0] [--concurrency 8]
"""

import argparse
import os
import subprocess
import sys
import tempfile

from tests.scripted import ScriptedModel
from tests.support import Sandbox


def share_of_the_limit(words=None):
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--documents", type=int, default=320)
    parser.add_argument("--latency", type=float, default=1.0, help="seconds for each reply")
    parser.add_argument("--concurrency", type=int, default=8)
    arguments = parser.parse_args(words)
    files = {f"{n}.md": f"# Buoy {n}\n\nBuoy {n} lies off Gull Point.\n" for n in range(arguments.documents)}
    with tempfile.TemporaryDirectory() as folder, ScriptedModel(arguments.latency) as model:
        Sandbox(folder).add(files).configure(
            f'engine = "claude"\n[models]\nconcurrency = {arguments.concurrency}'
        )
        command = [sys.executable, "-m", "wikismith", "build", "--until", "gated_claims", "-w", folder]
        subprocess.run(command, env=os.environ | model.environment, check=True, stdout=subprocess.DEVNULL)
    shares = {}
    for prompt in ("extract", "supervise"):
        arrivals = [each.at for each in model.asked(prompt)]
        seconds = max(arrivals) - min(arrivals) + arguments.latency
        shares[prompt] = len(arrivals) * arguments.latency / arguments.concurrency / seconds
    return ", ".join(f"{prompt} {share:.0%}" for prompt, share in shares.items())


if __name__ == "__main__":
    print(share_of_the_limit())
