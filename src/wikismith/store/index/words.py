"""How text becomes the words that FTS5 sees. Documents and queries go through the same steps."""

import re
import unicodedata

import polars as pl

DEFINES = "defines"
TOKENIZER = "porter unicode61 remove_diacritics 2 categories 'L* N* Co M*'"

# Chinese, Japanese, Korean, Thai, Lao, Burmese and Khmer, where spaces do not mark each word. Every
# character is indexed alone, and a query asks for neighbouring pairs.
UNSPACED = (
    "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uac00-\ud7af"
    "\U00020000-\U0003134f"
)
_REWRITES = (
    (f"([{UNSPACED}])", " {} "),
    (r"([A-Za-z])\+\+", "{}plusplus"),  # C++ and C# are not C
    (r"\b([A-Za-z])#", "{}sharp"),
)
_PYTHON_REWRITES = [(re.compile(pattern), form.format(r"\g<1>")) for pattern, form in _REWRITES]


def searchable_column(text: pl.Expr) -> pl.Expr:
    text = text.str.normalize("NFKC")
    for pattern, form in _REWRITES:
        text = text.str.replace_all(pattern, form.format("${1}"))
    return text


def searchable(text: str) -> str:
    text = unicodedata.normalize("NFKC", text)
    for pattern, form in _PYTHON_REWRITES:
        text = pattern.sub(form, text)
    return text


def phrase(text: str) -> str:
    """An FTS5 expression for these words in this order. No character of them is syntax."""
    printable = "".join(character if character.isprintable() else " " for character in searchable(text))
    return '"' + printable.replace('"', " ") + '"'


def definition_term(entity_id: str) -> str:
    """An FTS5 expression for the claims that say what an entity is."""
    return f'"{DEFINES}{entity_id.replace("-", "")}"'


def entity_term(entity_id: str) -> str:
    """An FTS5 expression for the claims that mention an entity, by whatever name."""
    return '"' + entity_id.replace("-", "") + '"'
