"""Finds secrets and personal data. Quick tests pick out the few texts that are worth a closer look."""

import re
from functools import cache
from typing import Any

MASKED_ADDRESS, MASKED_PHONE = "[mail address]", "[phone number]"
_MAIL = re.compile(r"[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)*\.[^\W\d_]{2,}")
_CARD = re.compile(r"(?<![\d.])[2-6]\d{3}(?:[ -]?\d){9,15}(?!\d)")
_IBAN = re.compile(r"\b[A-Z]{2}\d\d(?: ?[A-Z0-9]{4}){2,7}(?: ?[A-Z0-9]{1,3})?\b")
_SOCIAL_SECURITY = re.compile(r"\b\d{3}-\d\d-\d{4}\b")
# Numbers that look like a phone's, whether or not any exchange has them.
_PHONE_SHAPED = re.compile(
    r"(?<![\w.-])(?:\(?\d{3}\)?[ .-]\d{3}[.-]\d{4}|0\d{2,4}[ -]\d{3,4}[ -]?\d{3,4})(?![\w-])"
)
# The whole of one, and no part of a longer number, such as a card's.
_WHOLE_PHONE = re.compile(
    r"(?<![\w.+-])(?<!\d )(?:\+\d{1,3}(?:[ ().-]{0,2}\d){7,12}|(?:1[ -])?\(?\d{3}\)?[ .-]\d{3}[.-]\d{4}"
    r"|0\d{2,4}[ -]\d{3,4}[ -]?\d{3,4})(?![\w-]|[ .]\d)"
)
_SPOKEN_OF_PHONES = re.compile(
    r"(?i)\b(?:phone|telephone|tel|mobile|cell|fax|call|ring|dial)\b(?: \d\b)?\D{0,40}\d(?:[ ().-]{0,2}\d){6}"
)
_SECRET_WORD = r"pass(?:word|phrase|code|wd)|secret|token|(?:api|access|private|licen[cs]e)[ _-]?key|\bpin\b"
# detect-secrets reads code and settings; in prose, a secret follows "is".
_STATED_SECRET = re.compile(
    rf"""(?i)(?:{_SECRET_WORD})\b(?: (?:for|of|to|on)(?: [\w-]+){{1,4}})?(?: is| was|:| ?=) ?"""
    r"""(?:[`"'“](?=[^\s`"'”]{6,}[`"'”])|(?=\S*\d)\S{4,})"""
)
_PREFIXED_KEY = re.compile(r"\b(?:sk|rk|key)[-_](?:[a-z]+[-_])?(?=[a-zA-Z]*\d)[a-zA-Z0-9]{20}")
_LONG_TOKEN = re.compile(r"[A-Za-z0-9+_=-]{24,}")
_SEVEN_DIGITS = re.compile(r"\d(?:[ ().-]{0,2}\d){6}")
_LONG_RUN = re.compile(r"(?i)[a-z0-9+/_=-]{20}")
_ANY_SECRET_WORD = re.compile(_SECRET_WORD)
_ISO_DATES = re.compile(r"\b\d{4}-\d\d-\d\d\b")
_RANDOM_ENOUGH = 4.2  # bits a character


def sensitive_reason(text: str) -> str | None:
    """What the text holds that must stay out; None if nothing."""
    return f"holds {what}" if _is_worth_a_look(text) and (what := _find(text)) else None


def mask_addresses(text: str) -> str:
    """Mail addresses and phone numbers are in so many instructions that their sentences are kept."""
    if _has_secret(text):
        return text
    return _WHOLE_PHONE.sub(MASKED_PHONE, _MAIL.sub(MASKED_ADDRESS, text))


def _is_worth_a_look(text: str) -> bool:
    return bool(
        "@" in text
        or _SEVEN_DIGITS.search(text)
        or any(map(_LONG_RUN.search, _long_words(text)))
        or _speaks_of_secrets(text)
    )


def _long_words(text: str) -> list[str]:
    return [word for word in text.split() if len(word) >= 20]


def _speaks_of_secrets(text: str) -> bool:
    # Looking for a plain string is many times quicker than a pattern that ignores case.
    folded = text.casefold()
    has_a_part = any(part in folded for part in ("pass", "secret", "token", "key", "pin"))
    return has_a_part and bool(_ANY_SECRET_WORD.search(folded))


def _find(text: str) -> str | None:
    if _has_secret(text):
        return "a key or password"
    if "@" in text and _MAIL.search(text):
        return "a mail address"
    text = _ISO_DATES.sub("date", text)
    if sum(map(str.isdigit, text)) < 7:
        return None
    import phonenumbers
    from stdnum import iban, luhn

    if any(luhn.is_valid(re.sub(r"\D", "", number)) for number in _CARD.findall(text)):
        return "a card number"
    if any(map(iban.is_valid, _IBAN.findall(text))) or _SOCIAL_SECURITY.search(text):
        return "an account number"
    international = phonenumbers.PhoneNumberMatcher(text, None, leniency=phonenumbers.Leniency.POSSIBLE)
    if international.has_next() or _PHONE_SHAPED.search(text) or _SPOKEN_OF_PHONES.search(text):
        return "a phone number"
    return None


def _has_secret(text: str) -> bool:
    long_words = " ".join(_long_words(text))
    if (_speaks_of_secrets(text) and _STATED_SECRET.search(text)) or _PREFIXED_KEY.search(long_words):
        return True
    if not (re.search(r"[\w+/=-]{20}", long_words) or "://" in text or "PRIVATE KEY" in text):
        return False
    patterns, entropy = _detectors()
    tokens = [
        each for each in _LONG_TOKEN.findall(long_words) if re.search(r"\d", each) and not each.islower()
    ]
    return any(pattern.search(text) for pattern in patterns) or any(
        entropy.calculate_shannon_entropy(token) > _RANDOM_ENOUGH for token in tokens
    )


@cache
def _detectors() -> tuple[list[re.Pattern[str]], Any]:
    """Only the plugins' patterns are used, since their `verify` would send a key to its provider."""
    from detect_secrets.core.plugins.util import get_mapping_from_secret_type_to_class
    from detect_secrets.plugins.base import RegexBasedDetector
    from detect_secrets.plugins.high_entropy_strings import Base64HighEntropyString

    plugins: list[Any] = list(get_mapping_from_secret_type_to_class().values())
    patterns = [
        pattern
        for plugin in plugins
        if issubclass(plugin, RegexBasedDetector) and plugin.__name__ != "IPPublicDetector"
        for pattern in plugin.denylist
    ]
    return patterns, Base64HighEntropyString()
