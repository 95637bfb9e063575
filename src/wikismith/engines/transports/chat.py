"""OpenAI's chat completion format, for the engines `openai` and `exchange`."""

from typing import Annotated, Any

import msgspec

from ..calls import Answer, Call, Usage

_Count = Annotated[int, msgspec.Meta(ge=0, le=2**30)]


class _Message(msgspec.Struct):
    content: str | None = None
    refusal: str | None = None


class _Choice(msgspec.Struct):
    message: _Message
    finish_reason: str | None = None


class _Usage(msgspec.Struct):
    prompt_tokens: _Count | None = None
    completion_tokens: _Count | None = None


class _Completion(msgspec.Struct):
    choices: Annotated[list[_Choice], msgspec.Meta(min_length=1)]
    model: str | None = None
    usage: _Usage | None = None


def chat_body(call: Call) -> dict[str, Any]:
    pictures = [
        {"type": "image_url", "image_url": {"url": f"data:{kind};base64,{data}"}}
        for kind, data in call.pictures()
    ]
    content = [*pictures, {"type": "text", "text": call.content}] if pictures else call.content
    return {
        "model": call.route.model,
        "messages": [{"role": "system", "content": call.system}, {"role": "user", "content": content}],
        "max_tokens": call.max_tokens,
        "response_format": {
            "type": "json_schema",
            "json_schema": {"name": call.request.prompt, "strict": True, "schema": call.schema},
        },
    }


def chat_answer(body: Any, model: str) -> Answer:
    """Raises msgspec.ValidationError if `body` is not a chat completion."""
    completion = msgspec.convert(body, _Completion)
    choice, counts = completion.choices[0], completion.usage or _Usage()
    usage = Usage(counts.prompt_tokens or 0, counts.completion_tokens or 0)
    text, model = choice.message.content or "", completion.model or model
    if choice.message.refusal or choice.finish_reason == "content_filter":
        return Answer(text, model, usage, "refused")
    return Answer(text, model, usage, "cut_off" if choice.finish_reason == "length" else "ok")
