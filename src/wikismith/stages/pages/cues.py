"""Words that tell how a sentence or a heading bears on a page. They are English: in another language
a page is still whole and cited, but has fewer sections."""

import re
from functools import lru_cache

CONTINUES = (
    r"^[(“\"]?(?:It|Its|They|Their|Them|He|His|She|Her|This|These|That|Those|Such|Both|Neither|Each of|"
    r"However|But|And|Or|So|Yet|Thus|Hence|Therefore|Then|Also|Instead|Otherwise|Nevertheless|Furthermore|"
    r"Moreover|Similarly|Likewise|Conversely|Consequently|Additionally|Rather|Again|Still|Doing so|Finally|"
    r"If (?:so|not|it|they|this|that)|For (?:example|instance|this|that|these)|As (?:such|a result)|"
    r"In (?:addition|particular|contrast|other words|this|that|these|such|fact)|On the other hand|"
    r"The (?:former|latter|same|other)|Because of th\w+|Second(?:ly)?,|Third(?:ly)?,)\b"
)
REJECTS = r"(?i)\b(?:rejects?|disagrees?|argues? against|opposes?|objects? to|disputes)\b"
OPPOSES = r"(?i)\b(?:critici[sz]\w+|doubts?|contrary to|whereas)\b"
SUMMARY_SECTION = (
    r"(?i)^\W*(?:\d+\.? )?(?:abstract|(?:executive )?summary|synopsis|overview|tl;?dr|decision|conclusions?|"
    r"key (?:points|takeaways)|purpose)\W*$"
)

_DOCUMENT = (
    r"(?:document|proposal|paper|article|essay|post|report|record|guide|memo|note|spec(?:ification)?|policy|"
    r"procedure|page|standard|tutorial|(?-i:[A-Z]{2,5}))"
)
# Searched for in each claim by Polars, many times faster than by Python. They become fields of a Claim.
STATEMENT_CUES = {
    "continues": CONTINUES,
    "opens_with_its_document": rf"^This {_DOCUMENT}\b",
    "has_own_voice": rf"\b(?:(?:[Tt]his {_DOCUMENT}|[Ww]e|[Oo]urs?|us|[Mm]y|me|[Yy]our?|today)\b"
    r"|I['’]|I [a-z])",
    "points_elsewhere": r"(?i)\b(?:above|below|the following|as follows|(?:this|next|previous) section|see|"
    r"these|those)\b|\([a-e]\)",
    "is_rule": r"(?i)\b(?:must|shall|should|is required|are required|may not|(?-i:MAY))\b",
    "is_past": r"\b(?:originally|[Hh]istorically|previously|formerly|founded|born|died|became|succeeded)\b"
    r"|\b(?:was|were|had|[a-z]{3,}ed)\b.*\b(?:in|on|since|from|until|by) (?:[0-9]{1,2} )?(?:[A-Z][a-z]+ )?"
    r"(?:[0-9]{1,2}, )?(?:1[0-9]|20)[0-9]{2}\b|^(?:In|On|Since) [A-Za-z0-9 ,]{0,24}(?:1[0-9]|20)[0-9]{2}\b",
    "is_passing": r"\b(?:will|would|could|might|was|were|had|said|has [a-z]+(?:ed|en)|"
    r"(?:ask|report|suggest|confirm|not|add)ed)\b",
}

is_summary_section = lru_cache(4096)(re.compile(SUMMARY_SECTION).match)
is_aside = lru_cache(4096)(
    re.compile(
        r"(?i)\b(?:reject|alternativ|deferred|out of scope|open (?:issue|question)|acknowledg|appendix|"
        r"example|faq|change (?:log|history))|\?$"
    ).search
)
describes_its_document = re.compile(
    rf"\b(?:this {_DOCUMENT}|we|I) (?:\w+ly |also |therefore |will )?(?:propose|describe|specif|define|"
    r"introduce|present|document|outline|provide|add|explain|formali|argue|show|decide|recommend|establish|"
    r"set|lay|extend|update|cover|report|summari|standardi|deprecate|remove|replace)\w*(?<!ed)\b|\bwe decided"
    rf"|\b(?:goal|purpose|aim) of this {_DOCUMENT}\b",
    re.IGNORECASE,
).search
is_about_now = re.compile(r"\b(?:now|currently)\b").search
is_negated = re.compile(r"\b(?:not|no|never|without|cannot)\b|n['’]t\b", re.IGNORECASE).search

# What follows a name in a sentence that defines it.
defines = re.compile(
    r"[`”\"*]*(?: \([^()]{1,80}\))?(?:, [^,]{1,60},)?(?: (?:file|format|field|key|tool|project)s?)?"
    r"(?: (?:is|are|was|were) (?:an?|the|one of|any|defined as)\b| (?:refers? to|means|stands for|denotes)\b)"
).match
is_glossed = re.compile(
    r"[`”\"]*(?:(?: \([^()]{1,80}\))?(?:, | \(| [—–] |: )(?:an?|the|our)\b|: [A-Z])", re.I
).match
is_present_tense_verb = re.compile(r"`? (?!\w+ed\b|and\b|or\b)[a-z]").match
is_acronym_given = re.compile(r" \([A-Z]\w*[A-Z]s?\)").match
is_only_a_preamble = re.compile(
    r"(?:(?![^,]*\b(?:this|these|that|his|her|their)\b)[^,]{1,36}, )?"
    r"(?:(?:an?|the|each|[\w ]{1,30}['’]s) )?[`“\"]*",
    re.IGNORECASE,
).fullmatch
is_only_an_article = re.compile(r"(?:(?:An?|The|Each|The term) )?[`“\"]*", re.IGNORECASE).fullmatch

_STOP_WORDS = frozenset(
    re.findall(
        r"\w+",
        "a about after all also although an and any are as at be because been before between but by can "
        "cover covers did do does during each every for from had has have how i if in including into is it "
        "its many may more most now of on once one or other our over page should since so some such than "
        "that the their them then there these they this those to under unless until up was we were what "
        "when where whether which while who why will with without would you your",
    )
)
_ENDING = re.compile(r"(?<=\w{4})(?:ations?|ings?|ies|ers?|ed|es|e|s|y)$")


words = re.compile(r"\w+").findall


def content_words(text: str) -> set[str]:
    return set(words(text.lower())) - _STOP_WORDS


def in_mid_sentence(text: str) -> str | None:
    """The sentence with a small first letter, if its first word is surely no name."""
    first = text.partition(" ")[0]
    is_plain = first.lower() in _STOP_WORDS and first != "I" and first[1:] == first[1:].lower()
    return text[0].lower() + text[1:] if is_plain else None


def stem(word: str) -> str:
    """A beginning that the word shares with its inflections."""
    return _ENDING.sub("", word)
