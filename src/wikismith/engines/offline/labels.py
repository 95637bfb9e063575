"""The short id by which a document is cited, such as "RFC 2119" or "ADR-001"."""

import re
from collections.abc import Iterable

from .lexicon import NOT_A_SERIES

_ID = r"[A-Z][A-Za-z]{0,9}[ -]?\d{1,6}"
_ID_IN_A_TITLE = re.compile(r"\[?([A-Z]{2,8}[ -]?\d{1,6})(?:\]|$| ?[:–—|]|\. | -+ )|([A-Z]{2,8}-\d{1,6}) ")
_ID_IN_A_FILE_NAME = re.compile(r"([A-Za-z]{2,5})[-_ ]?(\d{3,5})(?:[-_ ][^\W\d].*)?")
_ID_KEY = re.compile(r"(?:doc(?:ument)?[ _-]?)?(?:id|number|no\.?|ref|key)", re.IGNORECASE)


def stated_id(title: str, fields: Iterable[tuple[str, str]]) -> str | None:
    """From a header field such as "RFC: 2119" or "ID: ADR-001", or from the start of the title."""
    for number, (key, value) in enumerate(fields):
        if _ID_KEY.fullmatch(key) and re.fullmatch(_ID, value):
            return value
        is_series = key.isupper() and key.isalpha() and 1 < len(key) < 7 and key.lower() not in NOT_A_SERIES
        if number < 2 and is_series and not _ID_KEY.fullmatch(key) and re.fullmatch(r"\d{1,6}", value):
            return f"{key} {value}"
    found = _ID_IN_A_TITLE.match(title)
    return (found[1] or found[2]) if found else None


def id_in_file_name(stem: str) -> str | None:
    found = _ID_IN_A_FILE_NAME.fullmatch(stem)
    if not found or found[1].lower() in NOT_A_SERIES:
        return None
    return f"{found[1].upper()}-{found[2]}"
