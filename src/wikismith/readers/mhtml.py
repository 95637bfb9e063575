"""A web page saved as one file, which is also what Confluence exports as "Word"."""

from msgspec.structs import replace

from ..core.documents import Document
from .blocks import without_lines
from .interface import RawFile, Unreadable
from .mail import header, parse, part_text
from .web_page import read_page


def read(file: RawFile) -> Document:
    message = parse(file)
    page = next((part for part in message.walk() if part.get_content_type() == "text/html"), None)
    if page is None:
        raise Unreadable("damaged: there is no web page inside it. Save the page again.")
    document = read_page(part_text(page))
    return replace(
        document,
        blocks=tuple(without_lines(document.blocks)),
        title=document.title or header(message, "Subject"),
        url=document.url or header(page, "Content-Location"),
    )
