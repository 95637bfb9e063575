"""EPUB books, chapter by chapter in reading order."""

import posixpath
from urllib.parse import unquote

from ..core.documents import Block, Document
from .blocks import without_lines
from .html_blocks import fragment_blocks
from .images import embedded_picture
from .interface import RawFile, Unreadable, decode
from .zip_archive import open_zip, xml_part


def read(file: RawFile) -> Document:
    with open_zip(file) as book:
        names = set(book.namelist())
        package_path = xml_part(book, "META-INF/container.xml").xpath("string(//*[@full-path]/@full-path)")
        package = xml_part(book, package_path)
        locked = (
            xml_part(book, "META-INF/encryption.xml").xpath("//@URI")
            if "META-INF/encryption.xml" in names
            else []
        )
        files = {item.get("id"): item for item in package.iterfind(".//{*}item")}
        chapters = [files[entry.get("idref")] for entry in package.iterfind(".//{*}itemref")]
        blocks: list[Block] = []
        for number, chapter in enumerate(chapters, 1):
            path = _beside(package_path, chapter.get("href"))
            if path in locked:
                raise Unreadable("encrypted: the book is protected by DRM. Use a copy without it.")
            if "nav" in chapter.get("properties", "").split():
                continue
            for block in without_lines(fragment_blocks(decode(book.read(path))), f"section {number}"):
                is_packed = block.image and (part := _beside(path, block.image)) in names
                blocks.append(
                    embedded_picture(part, book.read(part), block.text, block.locator) if is_packed else block
                )
    title, date, author = (package.findtext(f".//{{*}}{name}", "") for name in ("title", "date", "creator"))
    return Document(tuple(blocks), title, date, author)


def _beside(path: str, reference: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(path), unquote(reference)))
