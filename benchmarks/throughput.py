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


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--documents", type=int, default=320)
    parser.add_argument("--latency", type=float, default=1.0, help="seconds for each reply")
    parser.add_argument("--concurrency", type=int, default=8)
    arguments = parser.parse_args()
    files = {f"{n}.md": f"# Buoy {n}\n\nBuoy {n} lies off Gull Point.\n" for n in range(arguments.documents)}
    with tempfile.TemporaryDirectory() as folder, ScriptedModel(arguments.latency) as model:
        Sandbox(folder).add(files).configure(
            f'engine = "claude"\n[models]\nconcurrency = {arguments.concurrency}'
        )
        command = [sys.executable, "-m", "wikismith", "build", "--until", "gated_claims", "-w", folder]
        subprocess.run(command, env=os.environ | model.environment, check=True, stdout=subprocess.DEVNULL)
    for prompt in ("extract", "supervise"):
        arrivals = [each.at for each in model.asked(prompt)]
        seconds = max(arrivals) - min(arrivals) + arguments.latency
        share = len(arrivals) * arguments.latency / arguments.concurrency / seconds
        print(f"{prompt}: {len(arrivals)} requests in {seconds:.1f} s, {share:.1%} of the limit")
    print(f"most in flight: {model.most_in_flight}")


if __name__ == "__main__":
    main()
