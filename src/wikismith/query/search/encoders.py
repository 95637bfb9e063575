"""The optional local models: one that embeds passages, and one that reranks them."""

from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...core.errors import Refused
from ...core.progress import report

Vectors = NDArray[np.float32]
_PASSAGES_AT_ONCE = 512


def embed_passages(model_name: str, passages: list[str]) -> Vectors:
    parts = []
    for start in range(0, len(passages), _PASSAGES_AT_ONCE):
        report("embed", start, len(passages))
        batch = passages[start : start + _PASSAGES_AT_ONCE]
        parts.append(
            _load("SentenceTransformer", model_name).encode_document(batch, normalize_embeddings=True)
        )
    return np.concatenate(parts).astype(np.float32)


def embed_query(model_name: str, query: str) -> Vectors:
    return np.asarray(
        _load("SentenceTransformer", model_name).encode_query(query, normalize_embeddings=True), np.float32
    )


def rerank(model_name: str, query: str, passages: list[str]) -> Vectors:
    """Higher is more relevant, on whatever scale the model has."""
    pairs = [(query, passage) for passage in passages]
    return np.asarray(_load("CrossEncoder", model_name).predict(pairs, batch_size=8), np.float32)


@cache
def _load(kind: str, model_name: str) -> Any:
    try:
        import sentence_transformers

        return getattr(sentence_transformers, kind)(model_name)
    except ImportError:
        raise Refused(
            "[search] names a model, and that needs an extra. Run `pip install '.[embeddings]'` in a clone."
        ) from None
    except (OSError, ValueError) as error:
        cause = str(error).partition("\n")[0]
        raise Refused(f"Cannot load {model_name}, which [search] names: {cause}") from None
