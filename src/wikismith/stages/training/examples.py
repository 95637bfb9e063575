"""Rows as token ids, with a loss only on what the model should learn to say."""

import itertools
import random
from collections.abc import Sequence
from typing import Any

Messages = list[dict[str, str]]
NO_LOSS = -100


def opened_with(system_prompt: str | None, messages: Messages) -> Messages:
    return messages if system_prompt is None else [{"role": "system", "content": system_prompt}, *messages]


def encode_row(row: dict[str, Any], tokenizer: Any, system_prompt: str | None) -> dict[str, Any]:
    if "messages" in row:
        ids, labels = _encode_chat(opened_with(system_prompt, row["messages"]), tokenizer)
    else:
        ids = labels = [*tokenizer(row["text"])["input_ids"], tokenizer.eos_token_id]
    return {"input_ids": ids, "labels": labels, "length": len(ids)}


def _encode_chat(messages: Messages, tokenizer: Any) -> tuple[list[int], list[int]]:
    # TRL's own assistant-only loss needs marks in the chat template, and most templates have none.
    def encode(turns: Messages, **options: bool) -> list[int]:
        return list(tokenizer.apply_chat_template(turns, return_dict=True, **options)["input_ids"])

    ids = encode(messages)
    labels = [NO_LOSS] * len(ids)
    for turn, message in enumerate(messages):
        if message["role"] == "assistant":
            start = len(encode(messages[:turn], add_generation_prompt=True))
            end = len(encode(messages[: turn + 1]))
            labels[start:end] = ids[start:end]
    return ids, labels


def answer_loss(model: Any, batch: Any) -> Any:
    """The mean loss on a batch's labelled tokens. Logits are made only where some row has one."""
    from torch.nn.functional import cross_entropy

    targets = batch["labels"][:, 1:]
    places = (targets != NO_LOSS).any(dim=0).nonzero().flatten()
    logits = model(
        input_ids=batch["input_ids"],
        attention_mask=batch["attention_mask"],
        logits_to_keep=places,
        use_cache=False,
    ).logits
    targets = targets[:, places]
    return cross_entropy(logits[targets != NO_LOSS].float(), targets[targets != NO_LOSS])


def schedule(lengths: Sequence[int], tokens: int, batch_size: int) -> list[int]:
    """The rows' numbers in training order: shuffled passes that add up to `tokens`.

    Rows of one length share a batch, so that little is spent on padding.
    """
    chance = random.Random(0)
    order: list[int] = []
    while tokens > 0:
        chosen = []
        for number in chance.sample(range(len(lengths)), len(lengths)):
            if tokens > 0:
                chosen.append(number)
                tokens -= lengths[number]
        chosen.sort(key=lambda number: -lengths[number])
        # The rows that do not fill a batch go last, so that no later batch straddles two lengths.
        head = -len(order) % batch_size
        rest = chosen[: max(0, len(chosen) - head)]
        order += chosen[len(rest) :]
        batches = [rest[at : at + batch_size] for at in range(0, len(rest), batch_size)]
        full, short = batches[:-1], batches[-1:]
        chance.shuffle(full)
        order += itertools.chain(*full, *short)
    return order
