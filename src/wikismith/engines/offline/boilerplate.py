"""Text that states nothing about the subject: licences, navigation, greetings and bare addresses."""

import re

from ...core.documents import Block
from .lexicon import UNSPACED

_LONGEST_NOTICE = 300
_NOTICE = re.compile(
    r"(?:copyright:? )?(?:©|\(c\) \d{4})|copyright:? \d{4}(?:[-–, ]+\d{4})* (?-i:[A-Z]|by)"
    r"|all rights reserved"
    r"|this (?:document|work|page|article|file|text) (?:is|has been) (?:hereby )?"
    r"(?:placed in(?:to)? the public domain|licen[sc]ed under)"
    r"|(?:this (?:web)?site uses|we use|accept(?: all)?) cookies"
    r"|(?:click|tap) here\b|skip to (?:main )?content|back to top\W*$|table of contents\W*$"
    r"|(?:subscribe|sign up) (?:to|for) (?:our|the|my) (?:\w+ ){0,3}newsletter"
    r"|(?:share (?:this|on)|follow us)\b[\w ]{0,20}\W*$|(?:read|learn|show) more\W*$|advertisement\W*$"
    r"|sent from my \w+\W*$|(?:to )?unsubscribe(?:\W*$|,| from this)|you (?:are receiving|received) this"
    r"|this (?:e-?mail|message) (?:and any \w+ .{0,30})?(?:is|are|may contain) (?:confidential|intended)"
    r"|if you (?:are not the intended recipient|have received this (?:e-?mail|message) in error)"
    r"|page \d+(?: of \d+)?$|this page (?:is )?intentionally left blank|on .{6,80} wrote:$"
    r"|the key ?words .{0,4}must\b",
    re.IGNORECASE,
)
_COURTESY = re.compile(
    r"(?i:dear|hi|hello|hey|good (?:morning|afternoon|evening)|(?:many |with )?thanks|thank you|cheers"
    r"|(?:best|kind|warm) (?:regards|wishes)|regards|best|(?:yours )?sincerely|yours)"
    r"(?:,? (?:all|everyone|team|folks|there|again|a lot|[A-Z][\w.]*)){0,3}[,.!]*$"
    r"|(?i:with thanks|best wishes|yours)\b[^.\d]{0,30},$"
)
_POINTER = re.compile(
    r"(?:for (?:example|instance)|e\.g\.|examples?|like (?:so|this)|as follows|that is|notes?|or|and"
    r"|see (?:above|below|also)|ok(?:ay)?|sure|lol)\W*$",
    re.IGNORECASE,
)
_ADDRESS = re.compile(r"(?:https?://|www\.)\S+")
_WORD = re.compile(r"[^\W\d_]\S*")
_UNSPACED_PAIR = re.compile(f"[{UNSPACED}]{{2}}")
_SENTENCE_END = re.compile(r"[.!?…。！？।॥؟۔։።][\"'”’»」』)\]]*(?: ?\[\w+\])*$")
_REFERENCE_HEADING = re.compile(
    r"[\d. ]*(?:references|bibliography|works cited|external links|see also|(?:table of )?contents)\W*",
    re.IGNORECASE,
)


def ends_a_sentence(text: str) -> bool:
    return bool(_SENTENCE_END.search(text, max(0, len(text) - 24)))


def word_count(text: str) -> int:
    """Where a script has no spaces, two characters count as a word."""
    words = len(_WORD.findall(text))
    return words if text.isascii() else words + len(_UNSPACED_PAIR.findall(text))


def is_boilerplate(sentence: str) -> bool:
    if len(sentence) > _LONGEST_NOTICE:
        return False
    if "://" in sentence or "www." in sentence:
        sentence = _ADDRESS.sub("", sentence).strip()
    if not _WORD.search(sentence) or _NOTICE.match(sentence):
        return True
    return len(sentence) < 60 and bool(_COURTESY.match(sentence) or _POINTER.match(sentence))


def is_reference_entry(block: Block, heading: str) -> bool:
    """An entry in a list of references or contents, as against a remark that stands among them."""
    if not _REFERENCE_HEADING.fullmatch(heading):
        return False
    unlinked = _ADDRESS.sub("", block.text)
    for link in block.links:
        unlinked = unlinked.replace(link.label, "")
    return unlinked != block.text and not ends_a_sentence(block.text) and word_count(unlinked) < 12
