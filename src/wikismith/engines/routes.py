"""Which engine, model and server the settings choose for a task."""

from dataclasses import dataclass

from ..core.settings import Settings
from ..core.settings.models import ModelChoice
from .seam import TaskName

MODEL_ENGINES = ("claude", "openai", "exchange")
MEDIATOR_SEAT = -1
_SMALL, _MEDIUM, _LARGE = "claude-haiku-5-5", "claude-sonnet-5-6", "claude-opus-5-6"
_CROSS_ENCODER = "cross-encoder/nli-deberta-v3-xsmall"


@dataclass(frozen=True)
class Route:
    engine: str
    model: str = ""
    base_url: str = ""
    api_key_variable: str = ""


def choose_route(settings: Settings, flag: str | None, task: TaskName, seat: int = 0) -> Route:
    """`flag` is `--engine`. It replaces the workspace's engine, and `offline` replaces the tasks' too."""
    models = settings.models
    choice = models.tasks.get(task, ModelChoice())
    if flag == "offline" or (task == "teach" and not (choice.engine or choice.model)):
        return Route("offline")
    mediates = task == "supervise" and seat == MEDIATOR_SEAT
    if task == "supervise" and models.voters:
        choice = models.mediator if mediates else models.voters[seat]
    engine = choice.engine or flag or settings.engine
    if engine == "offline":
        return Route("offline")
    if engine == "nli":
        return Route("nli", choice.model or _CROSS_ENCODER)

    # The shared model and server were written for the workspace's own engine.
    shared = engine == settings.engine or (settings.engine == "offline" and engine == (flag or engine))
    model = choice.model or (models.model if shared else "")
    if engine == "claude" and not model:
        model = _LARGE if mediates else _SMALL if task in ("supervise", "judge") else _MEDIUM
    return Route(
        engine, model, choice.base_url or (models.base_url if shared else ""), choice.api_key_variable
    )
