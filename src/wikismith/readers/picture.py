"""Image files: the picture itself, and the words in it."""

import io
from typing import Any

from PIL import Image, ImageOps, ImageSequence

from ..core.documents import Block, Document
from . import ocr
from .images import WHOLE_FILE, on_white, picture_hash
from .interface import RawFile, Skipped, Unreadable

_SHORTEST_SIDE, _LONGEST_SIDE = 20, 5000  # pixels


def read(file: RawFile) -> Document:
    try:
        picture: Any = Image.open(io.BytesIO(file.data))
        picture.load()
    except Image.DecompressionBombError as error:
        raise Unreadable("too large: more than 178 million pixels. Scale the picture down.") from error
    except (OSError, SyntaxError) as error:
        raise Unreadable("truncated: the picture is cut short or damaged. Copy it again.") from error
    if min(picture.size) < _SHORTEST_SIDE:
        raise Skipped("empty: the picture is too small to hold anything.")
    blocks = [Block("image", "", locator="picture", image=WHOLE_FILE, image_hash=picture_hash(file.data))]
    if not ocr.is_installed():
        return Document(tuple(blocks), notice=ocr.NO_TESSERACT)
    is_paged = picture.format == "TIFF"
    for number, page in enumerate(ImageSequence.Iterator(picture) if is_paged else [picture], 1):
        upright = on_white(ImageOps.exif_transpose(page))
        upright.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
        blocks += ocr.recognise(upright, file, f"page {number}" if is_paged else "picture")
    notice = (
        "" if blocks[1:] else "empty: no text was found in the picture. A model engine would describe it."
    )
    return Document(tuple(blocks), notice=notice)
