"""One module for each format."""

from pathlib import Path

from ..core.documents import Block, Document


def read_file(path: Path) -> Document:
    blocks = []
    line = 1
    for paragraph in path.read_text(encoding="utf-8-sig").split("\n\n"):
        text = paragraph.strip()
        if text.startswith("#"):
            blocks.append(Block("heading", text.lstrip("# "), level=1, line=line))
        elif text:
            blocks.append(Block("paragraph", text, line=line))
        line += paragraph.count("\n") + 2
    return Document(
        tuple(blocks), title=next((block.text for block in blocks if block.kind == "heading"), "")
    )
