"""A model's greedy answers."""

from collections.abc import Sequence
from pathlib import Path

from ...core.progress import report
from .examples import opened_with
from .models import load_model

_BATCH_SIZE = 32
_LONGEST_ANSWER = 64  # tokens


def answer_all(
    base_model: str, adapter: Path | None, system_prompt: str | None, questions: Sequence[str]
) -> list[str]:
    model, tokenizer = load_model(base_model, adapter)
    tokenizer.padding_side = "left"
    order = sorted(range(len(questions)), key=lambda number: len(questions[number]))
    answers = [""] * len(questions)
    for at in range(0, len(order), _BATCH_SIZE):
        batch = order[at : at + _BATCH_SIZE]
        chats = [opened_with(system_prompt, [{"role": "user", "content": questions[n]}]) for n in batch]
        prompts = tokenizer.apply_chat_template(
            chats, add_generation_prompt=True, padding=True, return_dict=True, return_tensors="pt"
        ).to(model.device)
        output = model.generate(
            **prompts, max_new_tokens=_LONGEST_ANSWER, do_sample=False, pad_token_id=tokenizer.pad_token_id
        )
        texts = tokenizer.batch_decode(output[:, prompts["input_ids"].shape[1] :], skip_special_tokens=True)
        for number, text in zip(batch, texts, strict=True):
            answers[number] = text.strip()
        report("tuned model" if adapter else "base model", at + len(batch), len(order))
    return answers
