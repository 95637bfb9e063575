"""A scripted model on loopback, which the real SDK and HTTP client talk to.

    with ScriptedModel(latency=0.05) as model:
        subprocess.run([...], env=os.environ | model.environment)

`python -m tests.scripted` serves one until it is interrupted.
"""

from .model import Asked, ScriptedModel

__all__ = ["Asked", "ScriptedModel"]
