import argparse
import contextlib
import threading

from . import ScriptedModel

parser = argparse.ArgumentParser(
    description="Serve the scripted model, and print the variables that reach it."
)
parser.add_argument("--latency", type=float, default=0.0, help="seconds for each reply")
with ScriptedModel(parser.parse_args().latency) as model, contextlib.suppress(KeyboardInterrupt):
    print("\n".join(f"export {name}={value}" for name, value in model.environment.items()), flush=True)
    threading.Event().wait()
