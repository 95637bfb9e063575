"""Loads a model. torch and its kin come with the extra `train`, and are imported only when needed."""

from importlib.util import find_spec
from pathlib import Path
from typing import Any

from ...core.errors import Refused

_LIBRARIES = ("torch", "transformers", "trl", "peft")


def require_extra() -> None:
    if missing := [name for name in _LIBRARIES if find_spec(name) is None]:
        raise Refused(
            f"Tuning and scoring need the extra `train` ({', '.join(missing)} not found). "
            "Install it with `pip install '.[train]'` in a clone."
        )


def has_fast_bfloat16() -> bool:
    """A CPU that only emulates bfloat16 is several times slower with it."""
    import torch

    if torch.cuda.is_available():
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    capabilities = torch.cpu.get_capabilities()
    return bool(capabilities.get("avx512_bf16") or capabilities.get("amx_bf16"))


def load_model(base_model: str, adapter: Path | None = None) -> tuple[Any, Any]:
    """The model, on the GPU if there is one, and its tokenizer."""
    import torch
    from peft import PeftModel
    from transformers import AutoModelForCausalLM, AutoTokenizer, logging

    logging.disable_progress_bar()  # type: ignore[no-untyped-call, unused-ignore]

    try:
        tokenizer: Any = AutoTokenizer.from_pretrained(base_model)
        model: Any = AutoModelForCausalLM.from_pretrained(
            base_model, dtype=torch.bfloat16 if has_fast_bfloat16() else torch.float32
        )
    except (OSError, ValueError) as error:
        cause = str(error).splitlines()[0]
        raise Refused(f"The model {base_model} could not be loaded: {cause} Check its name.") from error
    if not tokenizer.chat_template:
        raise Refused(f"The model {base_model} has no chat template. Choose its instruction-tuned variant.")
    if tokenizer.pad_token is None:
        tokenizer.pad_token = tokenizer.eos_token
    if adapter:
        model = PeftModel.from_pretrained(model, str(adapter)).merge_and_unload()
    return model.to(torch.accelerator.current_accelerator(check_available=True) or "cpu"), tokenizer
