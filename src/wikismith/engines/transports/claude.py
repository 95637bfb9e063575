"""Claude through Anthropic's SDK: directly, on Bedrock or on Vertex."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import anthropic
import httpx2
from anthropic.types import Message

from ...core.errors import Refused
from ...core.settings.models import ModelSettings
from ..calls import Answer, Call, Fault, Usage
from ..routes import Route
from .statuses import error_outcome, named_key, sendable

_CREDENTIALS = {
    "anthropic": "ANTHROPIC_API_KEY",
    "bedrock": "your AWS credentials",
    "vertex": "your Google Cloud credentials",
}
_STATUS_OF_AN_ERROR_IN_A_STREAM = {"overloaded_error": 529, "rate_limit_error": 429, "billing_error": 402}


class Claude:
    def __init__(self, route: Route, settings: ModelSettings) -> None:
        self._platform = settings.platform
        self._retries = settings.retries
        self._variable = route.api_key_variable or _CREDENTIALS[settings.platform]
        # Retries are ours: each must be reserved, and the SDK would obey any retry-after, however long.
        options: dict[str, Any] = {"base_url": route.base_url or None, "timeout": settings.timeout}
        if route.api_key_variable:
            options["access_token" if self._platform == "vertex" else "api_key"] = named_key(self._variable)
        clients = {"anthropic": "Anthropic", "bedrock": "AnthropicBedrock", "vertex": "AnthropicVertex"}
        try:
            self._client: Any = getattr(anthropic, clients[self._platform])(max_retries=0, **options)
        except (ValueError, ImportError, anthropic.AnthropicError) as error:
            raise self._not_set_up(error) from None
        keys = (getattr(self._client, name, None) for name in ("api_key", "auth_token", "access_token"))
        self._secrets = [sendable(key, self._variable) for key in keys if key]
        if self._platform == "anthropic" and not (self._secrets or self._client.credentials):
            self._client.close()
            raise Refused("The engine claude has no key. Set ANTHROPIC_API_KEY, or use --engine offline.")

    def send(self, call: Call) -> Answer:
        try:
            with self._connection():
                if self._platform == "bedrock":  # its streams need botocore, which a Bedrock key does not
                    return _answer(self._client.messages.create(**_parameters(call)))
                with self._client.messages.stream(**_parameters(call)) as stream:
                    return _answer(stream.get_final_message())
        except anthropic.APIStatusError as error:
            return self._error_outcome(error, call.route.model)

    def submit(self, calls: Sequence[Call]) -> str:
        requests = [{"custom_id": call.key, "params": _parameters(call)} for call in calls]
        try:
            with self._connection():
                return str(self._client.messages.batches.create(requests=requests).id)
        except anthropic.APIStatusError as error:
            self._error_outcome(error, calls[0].route.model)
            raise Fault("lasting", "it is too large") from None

    def results(self, batch_id: str) -> dict[str, Answer] | None:
        """None until the batch has ended. A request that errored, expired or was cancelled is left out."""
        batches = self._client.with_options(max_retries=min(self._retries, 2)).messages.batches
        try:
            with self._connection():
                if batches.retrieve(batch_id).processing_status != "ended":
                    return None
                lines = batches.results(batch_id)
                return {e.custom_id: _answer(e.result.message) for e in lines if e.result.type == "succeeded"}
        except anthropic.NotFoundError:
            return {}  # results are kept only for some weeks
        except anthropic.APIStatusError as error:
            self._error_outcome(error, "")
            return None

    def close(self) -> None:
        self._client.close()

    @contextmanager
    def _connection(self) -> Iterator[None]:
        dropped = Fault("passing", "the connection was dropped", maybe_billed=True)
        try:
            yield
        except (anthropic.APITimeoutError, httpx2.TimeoutException):
            raise Fault("passing", "the request timed out", maybe_billed=True) from None
        except anthropic.APIConnectionError as error:
            if isinstance(error.__cause__, httpx2.ConnectError):
                raise Fault("passing", f"cannot connect to {self._client.base_url.host}") from None
            raise dropped from None
        except (httpx2.RequestError, AssertionError, ValueError):  # the last two: a stream that breaks off
            raise dropped from None
        except (anthropic.APIStatusError, Fault):
            raise
        except Exception as error:
            # Each cloud's credential library has errors of its own.
            if self._platform == "anthropic" and not isinstance(error, anthropic.CredentialsError):
                raise Fault("passing", f"the answer is not a message ({type(error).__name__})") from None
            raise self._not_set_up(error) from None

    def _not_set_up(self, error: Exception) -> Refused:
        cause = " ".join(str(error).split())
        extra = "" if self._platform == "anthropic" else f", and install anthropic[{self._platform}]"
        return Refused(f"Claude is not set up on {self._platform} ({cause}). Check {self._variable}{extra}.")

    def _error_outcome(self, error: anthropic.APIStatusError, model: str) -> Answer:
        status = error.status_code
        if status == 200:
            status = _STATUS_OF_AN_ERROR_IN_A_STREAM.get(error.type or "", 500)
        return error_outcome(
            status,
            f"{error.type} {error.error_code}",
            str(error.api_message or error.message),
            error.response.headers,
            model=model,
            variable=self._variable,
            secrets=self._secrets,
        )


def _parameters(call: Call) -> dict[str, Any]:
    pictures = [
        {
            "type": "image",
            "source": {"type": "base64", "media_type": kind, "data": data},
        }
        for kind, data in call.pictures()
    ]
    return {
        "model": call.route.model,
        "max_tokens": call.max_tokens,
        "system": [{"type": "text", "text": call.system, "cache_control": {"type": "ephemeral"}}],
        "messages": [{"role": "user", "content": [*pictures, {"type": "text", "text": call.content}]}],
        "output_config": {
            "format": {"type": "json_schema", "schema": anthropic.transform_schema(call.schema)}
        },
    }


def _answer(message: Message) -> Answer:
    if message.stop_reason is None:
        raise Fault("passing", "the stream ended before the reply did", maybe_billed=True)
    counts = message.usage
    usage = Usage(
        counts.input_tokens,
        counts.output_tokens,
        counts.cache_read_input_tokens or 0,
        counts.cache_creation_input_tokens or 0,
    )
    text = "".join(block.text for block in message.content if block.type == "text")
    if message.stop_reason in ("max_tokens", "model_context_window_exceeded"):
        return Answer(text, message.model, usage, "cut_off")
    if message.stop_reason == "schema_enforcement_failed":
        text = ""  # so that it is asked again, as any malformed reply is
    return Answer(text, message.model, usage, "refused" if message.stop_reason == "refusal" else "ok")
