"""A request made ready to send, and what can come back: the same for every transport."""

import base64
import threading
from dataclasses import dataclass, replace
from typing import Any, Literal, Protocol

from ..core.ids import digest
from .prompting import Prompts, reply_schema
from .routes import Route
from .seam import Request, TaskName

_FEWEST_OUTPUT_TOKENS = 4096  # thinking counts toward the limit
_TOKENS_FOR_A_PICTURE = 4096
_LONGEST_OBJECTION = 600
# The second pass is billed apart, so that `plan` can give the exact number of requests for `extract`.
_BILLED_APART = {"extract_missed": "second_pass"}
_LOADING = threading.Lock()  # the PDF library is not safe in threads


@dataclass(frozen=True)
class Call:
    key: str
    task: str
    route: Route
    request: Request[Any]
    system: str
    max_tokens: int
    objection: str = ""  # why the last reply was not accepted; no part of the key

    @classmethod
    def prepare(
        cls, task: TaskName, request: Request[Any], route: Route, prompts: Prompts, most_tokens: int
    ) -> "Call":
        prompt = prompts.text(request.prompt)
        pictures = (image.hash for image in request.images)
        key = digest(task, prompt, request.preamble, request.content, request.seat, *pictures)
        system = f"{prompt}\n\n{request.preamble}".strip()
        max_tokens = min(
            _FEWEST_OUTPUT_TOKENS + len(request.content) + _TOKENS_FOR_A_PICTURE * len(request.images),
            most_tokens,
        )
        return cls(key, _BILLED_APART.get(request.prompt, task), route, request, system, max_tokens)

    @property
    def content(self) -> str:
        if not self.objection:
            return self.request.content
        correction = f"Your last reply was not accepted: {self.objection}"
        return f"{self.request.content}\n\n<correction>{correction}</correction>"

    @property
    def schema(self) -> dict[str, Any]:
        reply: type = self.request.reply
        return reply_schema(reply, self.request.prompt)

    def pictures(self) -> list[tuple[str, str]]:
        """Each one's media type, and its content in base64."""
        with _LOADING:
            loaded = [image.load() for image in self.request.images]
        return [(kind, base64.b64encode(content).decode()) for kind, content in filter(None, loaded)]

    def objecting(self, objection: str) -> "Call":
        return replace(self, objection=objection[:_LONGEST_OBJECTION])


@dataclass(frozen=True)
class Usage:
    input_tokens: int = 0  # neither read from the cache nor written to it
    output_tokens: int = 0
    cache_read_tokens: int = 0
    cache_write_tokens: int = 0

    @property
    def all_input_tokens(self) -> int:
        return self.input_tokens + self.cache_read_tokens + self.cache_write_tokens


@dataclass(frozen=True)
class Answer:
    text: str
    model: str
    usage: Usage
    ending: Literal["ok", "cut_off", "refused"] = "ok"


class Fault(Exception):
    """No answer came.

    busy: slow down and try again. passing: try again. lasting: this request will never do.
    exhausted: the account can spend no more.
    """

    def __init__(
        self,
        kind: Literal["busy", "passing", "lasting", "exhausted"],
        reason: str,
        *,
        retry_after: float | None = None,
        maybe_billed: bool = False,
    ) -> None:
        super().__init__(reason)
        self.kind, self.retry_after, self.maybe_billed = kind, retry_after, maybe_billed


class Transport(Protocol):
    def send(self, call: Call) -> Answer:
        """Raises `Fault`, or `Refused` if no request can succeed until the user changes something."""
        ...

    def close(self) -> None: ...
