"""What a mail's writer added: no quoted earlier messages, and no signature."""

import re

from ..core.dates import find_date
from ..core.documents import Block
from .blocks import without_lines
from .plain_text import text_blocks

_ATTRIBUTION = re.compile(
    r"^(?:On|Am|Le|El|Il|Op|Em) (?=.*\d).{5,200}?(?:\n.{0,200}?)?"
    r"(?:wrote|schrieb|a écrit|escribió|ha scritto|schreef|escreveu).{0,100}:[ \t]*$"
    r"|^.{3,150}(?: wrote| writes|>):[ \t]*$(?=\s*>)",
    re.MULTILINE,
)
_EARLIER_HEADERS = re.compile(
    r"^(?:-{2,} ?[\w ]{8,30} ?-{2,}\s*\n|_{10,}\s*\n|Begin forwarded message:\s*\n)?"
    r"\*?(?:From|Von|De) ?:\*? (?P<sender>.+)\n+(?P<rest>(?:\*?(?:Sent|Date|To|Cc|Subject|"
    r"Gesendet|An|Betreff|Envoyé|À|Objet) ?:.*(?:\n+|\Z))+)",
    re.MULTILINE,
)
_SIGNATURE = re.compile(
    r"^(?:-- |--(?=\n(?:.*\n?){0,6}\Z)|Sent from my .{3,30}|-+ next part -+|"
    r"-+ ?Original Message ?-+|_{30,})$",
    re.MULTILINE | re.IGNORECASE,
)
_QUOTED = re.compile(r"^[ \t]*>.*", re.MULTILINE)
_QUOTED_HTML = "//blockquote | //*[contains(@class, 'gmail_quote') or contains(@class, 'yahoo_quoted')]"
_SIGNATURE_HTML = "//*[contains(@class, 'gmail_signature') or contains(@class, 'moz-signature')]"


def text_body(text: str, speaker: str, date: str, is_reply: bool) -> list[Block]:
    blocks: list[Block] = []
    while True:
        earlier = _EARLIER_HEADERS.search(text)
        own = _own_words(text[: earlier.start()] if earlier else text, is_reply)
        blocks += _said(text_blocks(own), speaker, date)
        if is_reply or not earlier:
            return blocks
        # A forwarded mail is kept, as the words of its own writer.
        speaker, date = _name(earlier["sender"]), find_date(earlier["rest"]) or date
        text = text[earlier.end() :]


def html_body(markup: str, speaker: str, date: str, is_reply: bool) -> list[Block]:
    from .html_blocks import element_blocks, parse_html

    root = parse_html(markup)
    for element in root.xpath(f"{_QUOTED_HTML} | {_SIGNATURE_HTML}" if is_reply else _SIGNATURE_HTML):
        element.drop_tree()
    blocks: list[Block] = []
    for block in element_blocks(root):
        earlier = _EARLIER_HEADERS.search(block.text)
        if is_reply and (earlier or _SIGNATURE.match(block.text)):
            break
        if earlier:
            speaker, date = _name(earlier["sender"]), find_date(earlier["rest"]) or date
        elif not (is_reply and _ATTRIBUTION.match(block.text)):
            blocks += _said([block], speaker, date)
    return blocks


def _own_words(text: str, is_reply: bool) -> str:
    attribution = _ATTRIBUTION.search(text)
    if attribution and not _QUOTED.search(text, attribution.end()) and is_reply:
        text = text[: attribution.start()]  # what follows is quoted without marks
    if attribution or is_reply:
        text = _QUOTED.sub("", _ATTRIBUTION.sub("", text))
    signature = _SIGNATURE.search(text)
    return text[: signature.start()] if signature else text


def _said(blocks: list[Block], speaker: str, date: str) -> list[Block]:
    locator = " ".join(filter(None, ("message", speaker and f"from {speaker}", date and f"of {date}")))
    return without_lines(blocks, locator, speaker, date)


def _name(sender: str) -> str:
    return re.sub(r"\s*[<\[].*", "", sender).strip('" ') or sender.strip("<> ")
