"""Sentence boundaries, with exact offsets."""

import sentencex


def sentence_spans(text: str) -> list[tuple[int, int]]:
    """The spans of one block's sentences. A line break inside a block is only wrapping."""
    flat = text.replace("\n", " ")
    spans = []
    position = 0
    for sentence in sentencex.segment("en", flat):
        if stripped := sentence.strip():
            start = flat.index(stripped, position)
            position = start + len(stripped)
            spans.append((start, position))
    return spans
