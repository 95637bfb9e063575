"""A local supervisor: a cross-encoder trained for natural language inference. It needs the extra `nli`."""

from collections.abc import Sequence
from functools import cache
from typing import Any

from ..core.errors import Refused
from ..core.progress import report

ENOUGH_SUPPORT = 0.2  # a higher bar drops many true claims and stops few more false ones
_PAIRS_AT_ONCE = 16
_MOST_TOKENS = 512


def support(model_name: str, pairs: Sequence[tuple[str, str]]) -> list[float]:
    """For each pair of evidence and statement, the probability that the statement follows."""
    if not pairs:
        return []
    classify = _classifier(model_name)
    order = sorted(range(len(pairs)), key=lambda at: len(pairs[at][0]) + len(pairs[at][1]))  # less padding
    inputs = ({"text": pairs[at][0], "text_pair": pairs[at][1]} for at in order)
    results = classify(
        inputs, batch_size=_PAIRS_AT_ONCE, top_k=None, truncation=True, max_length=_MOST_TOKENS
    )
    scores = [0.0] * len(pairs)
    for done, (at, labels) in enumerate(zip(order, results, strict=True), 1):
        scores[at] = sum(each["score"] for each in labels if each["label"].lower() == "entailment")
        report("supervise", done, len(pairs))
    return scores


@cache
def _classifier(model_name: str) -> Any:
    try:
        from transformers import pipeline

        classify = pipeline("text-classification", model=model_name)
    except ImportError:
        raise Refused(
            "The supervisor `nli` is not installed. Run `pip install '.[nli]'` in a clone."
        ) from None
    except OSError as error:
        raise Refused(f"Cannot load the supervisor {model_name}: {str(error).splitlines()[0]}") from None
    if "entailment" not in map(str.lower, (classify.model.config.id2label or {}).values()):
        raise Refused(
            f"{model_name} has no label `entailment`. Name an NLI model in [models.tasks.supervise]."
        )
    return classify
