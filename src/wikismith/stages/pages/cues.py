"""Words that tell how a sentence or a heading bears on a page. They are English: in another language
a page is still whole and cited, but has fewer sections."""

import re

# Polars and Python both read these two.
CONTINUES = (
    r"^[(“\"]?(?:It|Its|They|Their|Them|He|His|She|Her|This|These|That|Those|Such|Both|Neither|Each of|However|But|"
    r"And|Or|So|Yet|Thus|Hence|Therefore|Then|Also|Instead|Otherwise|Nevertheless|Furthermore|Moreover|Similarly|"
    r"Likewise|Conversely|Consequently|Additionally|Rather|Again|Still|Doing so|If (?:so|not|it|they|this|that)|"
    r"For (?:example|instance|this|that|these)|In (?:addition|particular|contrast|other words|this|that|these|"
    r"such|fact)|As (?:such|a result)|On the other hand|The (?:former|latter|same)|Because of th)\b"
)
SUMMARY_SECTION = (
    r"(?i)^\W*(?:\d+\.? )?(?:abstract|(?:executive )?summary|synopsis|overview|tl;?dr|decision|conclusions?|"
    r"key (?:points|takeaways)|purpose)\W*$"
)

_DOCUMENT = (
    r"(?:document|proposal|paper|article|essay|post|report|record|guide|memo|note|spec(?:ification)?|policy|"
    r"procedure|page|standard|tutorial|(?-i:[A-Z]{2,5}))"
)
continues = re.compile(CONTINUES).match
is_summary_section = re.compile(SUMMARY_SECTION).match
describes_its_document = re.compile(
    rf"\bthis {_DOCUMENT} (?:\w+ly |also |therefore )?(?:\w+s|is|will)\b|\b(?:goal|purpose|aim) of this {_DOCUMENT}\b"
    r"|\b(?:we|I) (?:\w+ )?(?:propose|present|describe|introduce|argue|show|decided)\b",
    re.IGNORECASE,
).search
opens_with_its_document = re.compile(rf"This {_DOCUMENT}\b").match
speaks_in_its_own_voice = re.compile(
    rf"\b(?:[Tt]his {_DOCUMENT}|[Ww]e|[Oo]urs?|us|I(?=['’]| [a-z])|[Mm]y|me|[Yy]our?|today)\b"
).search
points_elsewhere = re.compile(
    r"\b(?:above|below|the following|as follows|(?:this|next|previous) section|see)\b", re.IGNORECASE
).search
is_rule = re.compile(
    r"\b(?:must|shall|should|is required|are required|may not|(?-i:MAY))\b", re.IGNORECASE
).search
is_past = re.compile(
    r"\b(?:originally|historically|previously|formerly|used to|founded|born|died|became|succeed(?:s|ed))\b"
    r"|\b(?:was|were|had|[a-z]{3,}ed)\b.*\b(?:in|on|since|from|until|by) (?:\d{1,2} )?(?:[A-Z][a-z]+ )?"
    r"(?:\d{1,2}, )?(?:1[0-9]|20)\d\d\b|^(?:In|On|Since) [\w ,]{0,20}(?:1[0-9]|20)\d\d\b",
).search
is_passing = re.compile(
    r"\b(?:will|would|could|might|was|were|had|said|(?:ask|report|suggest|confirm|not|add)ed)\b"
).search
is_aside = re.compile(
    r"(?i)\b(?:reject|alternativ|deferred|out of scope|open (?:issue|question)|acknowledg|appendix|example|faq)|\?$"
).search
is_negated = re.compile(r"\b(?:not|no|never|without|cannot)\b|n['’]t\b", re.IGNORECASE).search

# What follows a name in a sentence that defines it.
defines = re.compile(
    r"[`”\"*]*(?: \([^()]{1,80}\))?(?:, [^,]{1,60},)?(?: (?:file|format|field|key|tool|project)s?)?"
    r"(?: (?:is|are|was|were) (?:an?|the|one of|any|defined as)\b| (?:refers? to|means|stands for|denotes)\b)"
).match
is_glossed = re.compile(
    r"[`”\"]*(?:(?: \([^()]{1,80}\))?(?:, | \(| [—–] |: )(?:an?|the|our)\b|: [A-Z])", re.I
).match
is_only_an_article = re.compile(r"(?:(?:An?|The|Each|The term) )?[`“\"]*", re.IGNORECASE).fullmatch

_STOP_WORDS = frozenset(
    re.findall(
        r"\w+",
        "a about after all also an and any are as at be been before between but by can cover covers did do does "
        "each every for from had has have how i if in including into is it its may more most now of on one or "
        "other our over page should so such than that the their them then there these they this those to up "
        "was we were what when where whether which while who why will with would you your",
    )
)
_ENDING = re.compile(r"(?<=\w{4})(?:ations?|ings?|ies|ers?|ed|es|e|s|y)$")


words = re.compile(r"\w+").findall


def content_words(text: str) -> set[str]:
    return set(words(text.lower())) - _STOP_WORDS


def stem(word: str) -> str:
    """A beginning that the word shares with its inflections."""
    return _ENDING.sub("", word)
