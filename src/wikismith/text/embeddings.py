"""Vectors for the meaning of texts, from WordLlama's static token vectors. They come inside its package,
so there is nothing to download. They were trained on English, and know little of other languages."""

from collections.abc import Sequence
from functools import cache, lru_cache
from importlib.metadata import distribution
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

DIMENSIONS = 256
Vectors = NDArray[np.float32]

_LONGEST = 8000  # characters; the mean of more says little
_NEIGHBOURS = 12
_ROWS_AT_ONCE = 1000


def embed(texts: Sequence[str]) -> Vectors:
    """A row of length one for each text, or of zeros for an empty one. A row depends on its text alone."""
    rows = np.zeros((len(texts), DIMENSIONS), dtype=np.float32)
    for row, text in enumerate(texts):
        if tokens := list(chain.from_iterable(map(_tokens, text[:_LONGEST].split()))):
            rows[row] = _table().take(tokens, axis=0).sum(axis=0)
    return unit_rows(rows)


def unit_rows(rows: Vectors) -> Vectors:
    scaled: Vectors = rows / np.maximum(np.linalg.norm(rows, axis=-1, keepdims=True), np.float32(1e-12))
    return scaled


def stable_groups(texts: Sequence[str], largest: int, sizes: Sequence[int] = ()) -> list[list[int]]:
    """Joins the most similar pairs first, while their groups fit. A new text changes few groups.

    Without `sizes`, each text counts as one.
    """
    sizes = sizes or [1] * len(texts)
    if sum(sizes) <= largest:
        return [list(range(len(texts)))] if texts else []
    vectors = embed([text.lower() for text in texts])
    pairs = []
    for first in range(0, len(texts), _ROWS_AT_ONCE):
        # Rounded, since the last digits depend on how the product was computed.
        similar = (
            vectors[first : first + _ROWS_AT_ONCE].astype(np.float64) @ vectors.T.astype(np.float64)
        ).round(4)
        last = -min(_NEIGHBOURS, len(texts))
        bars = np.partition(similar, last, axis=1)[:, last]
        for at, (row, bar) in enumerate(zip(similar, bars, strict=True), first):
            pairs += [
                (-row[other], at, int(other)) for other in np.flatnonzero(row >= bar)[: 2 * _NEIGHBOURS]
            ]
    group_of = [[at] for at in range(len(texts))]
    for _, first, second in sorted(pairs):
        one, other = group_of[first], group_of[second]
        if one is not other and sum(sizes[at] for at in (*one, *other)) <= largest:
            one += other
            for at in other:
                group_of[at] = one
    return sorted(sorted(group) for group in {id(group): group for group in group_of}.values())


@lru_cache(maxsize=200_000)
def _tokens(word: str) -> tuple[int, ...]:
    """No token spans a space, so a word is cut once and not at each of its uses."""
    printable = word.encode(errors="ignore").decode()
    return tuple(_tokenizer().encode(printable, add_special_tokens=False).ids)


def _packaged(name: str) -> str:
    # Importing wordllama would configure the root logger, and its loader looks for these files on the hub.
    return str(distribution("wordllama").locate_file(f"wordllama/{name}"))


@cache
def _tokenizer() -> Any:
    from tokenizers import Tokenizer

    return Tokenizer.from_file(_packaged("tokenizers/l2_supercat_tokenizer_config.json"))


@cache
def _table() -> Vectors:
    from safetensors.numpy import load_file

    weights = load_file(_packaged("weights/l2_supercat_256.safetensors"))
    return np.asarray(weights["embedding.weight"], dtype=np.float32)
