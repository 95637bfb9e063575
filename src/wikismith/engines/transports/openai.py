"""Any server that speaks OpenAI's chat completions: Ollama, vLLM, llama.cpp and others."""

import os

import httpx
import msgspec

from ...core.errors import Refused
from ...core.settings.models import ModelSettings
from ..calls import Answer, Call, Fault
from ..routes import Route
from .chat import chat_answer, chat_body
from .statuses import error_outcome, named_key, sendable

_USUAL_VARIABLE = "OPENAI_API_KEY"


class OpenAiCompatible:
    def __init__(self, route: Route, settings: ModelSettings) -> None:
        base_url = route.base_url or os.environ.get("OPENAI_BASE_URL", "")
        if not base_url.startswith(("http://", "https://")) or not route.model:
            raise Refused(
                "The engine openai needs a server and a model. Under [models] in wikismith.toml, "
                'set base_url (such as "http://localhost:11434/v1") and model.'
            )
        self._variable = route.api_key_variable or _USUAL_VARIABLE
        usual = os.environ.get(_USUAL_VARIABLE, "").strip()  # a local server needs no key
        self._key = named_key(self._variable) if route.api_key_variable else sendable(usual, self._variable)
        try:
            self._client = httpx.Client(
                base_url=base_url,
                headers={"Authorization": f"Bearer {self._key}"} if self._key else {},
                timeout=settings.timeout,
                limits=httpx.Limits(max_connections=None, max_keepalive_connections=settings.concurrency),
            )
        except httpx.InvalidURL as error:
            raise Refused(f"The base_url in wikismith.toml is not valid: {error}") from None

    def send(self, call: Call) -> Answer:
        body = chat_body(call)
        if self._client.base_url.host == "api.openai.com":
            body["max_completion_tokens"] = body.pop("max_tokens")  # its newer models refuse the usual name
        try:
            response = self._client.post("chat/completions", json=body)
        except (httpx.ConnectError, httpx.ConnectTimeout):
            raise Fault("passing", f"cannot connect to {self._client.base_url.netloc.decode()}") from None
        except httpx.TimeoutException:
            raise Fault("passing", "the request timed out", maybe_billed=True) from None
        except httpx.RequestError:
            raise Fault("passing", "the connection was dropped", maybe_billed=True) from None
        if not response.is_success:
            return error_outcome(
                response.status_code,
                "",
                response.text,
                response.headers,
                model=call.route.model,
                variable=self._variable,
                secrets=[self._key],
            )
        try:
            return chat_answer(msgspec.json.decode(response.content), call.route.model)
        except msgspec.DecodeError as error:
            raise Fault("passing", f"the answer is no chat completion: {error}", maybe_billed=True) from None

    def close(self) -> None:
        self._client.close()
