"""Who a verb is about, when it holds, and whether the sentence asserts it at all."""

import re
from typing import NamedTuple

from .outline import Outline
from .times import Time
from .words import AUXILIARIES, BE, CONJUNCTIONS, EARLIER, HEDGES, PAST, PREPOSITIONS, words

_OPENS_A_CLAUSE = words(
    ", ; : . — – - and but that because while whereas since when so after although where O whom"
) | {""}
_BEFORE_A_NAMING_AS = words("such well known long to abbreviated styled described credited billed")
_RELATIVES = words("who which that")
_CONDITIONS = words("if unless provided assuming supposing")
# An organisation's own word, on its own affairs.
_OFFICIAL = (
    r"(?:(?:the|both|its|an?|N 's) )?(?:(?:two|official|company|government|latest|annual|regulatory) )*"
    r"(?:company|firm|group|clubs?|teams?|university|board|organi[sz]ation|government|palace|presidency"
    r"|officials|statement|announcement|filings?|records|website|gazette|(?<=annual )report)"
)
# What stands in one of these casts no doubt on the clause after it.
_SET_APART = re.compile(
    rf'^(?:after|following|despite|amid|ending) [^,]+ , (?!N , )|["“] [^"”]*["”] '
    rf"|^according to {_OFFICIAL} , |^{_OFFICIAL} (?:said|says) (?:in a statement )?(?:that )?"
)
_WISHED_FOR = re.compile(r"\b(?:call|push|press|campaign|lobb|wait|argu)\w* for (?:the |N 's )?$")
_SUPPOSES = _CONDITIONS | words(
    "suppose imagine assume pretend hypothetically example e.g whether would could"
)
_AFTERTHOUGHT = re.compile(
    rf"according to (?!{_OFFICIAL} )"
    rf"|, (?!{_OFFICIAL} sa)"
    r"(?:or so )?(?:\S+ ){0,4}(?:said|says?|believes?|thinks?|claim(?:s|ed)|reckons?|insists?)"
    r" (?:N )?[.,]"
    r"|, (?:apparently|allegedly|reportedly|supposedly|probably|maybe|perhaps|in \S+ (?:opinion|view)) "
    r"|(?:is|was) (?:false|untrue|wrong|a myth|a rumou?r) "
)
# What follows "that" is somebody's word, unless the writer vouches for it with one of these.
_VOUCHES = re.compile(
    r"(?:announc|confirm|disclos|reveal|remind|remember)\w*|means|note|aware|fact|now|given|[,;]|"
)
_STARTS_A_SUBJECT = words("N O the its their a an it he she we they")
_FRAMED = re.compile(
    r"(?:in|under) (?:the|this|that|my|our|his|her|their|an?|N 's) (?:\S+ )?"
    r"(?:view|proposal|scenario|draft|vision|novel|story|film|game|dream|exercise|simulation) "
)
_APPOSITION = re.compile(r"(?P<lead>[^,N]+, )?N (?:, (?:(?!, |; )\S+ )+){1,2}, ")
_OPENS_WITH_ITS_SUBJECT = re.compile(
    r"N (?:,|\w+(?:s|ed)|is|are|were|had|led|ran|built|wrote|won|left|became) "
)
# "N is a 1999 film by N", up to a participle that is still about the first name.
_ENDS_A_NOUN_PHRASE = "|".join(sorted(PREPOSITIONS | _RELATIVES | {"whose"}))
_DESCRIPTION = re.compile(
    rf"N (?:, [^;]+ , )?(?:is|was|are|were) (?:an?|the) (?:(?!(?:{_ENDS_A_NOUN_PHRASE}) )\S+ )+"
    r"(?:(?:in|by|from|on|at|near) N (?:(?:,|and) N )*(?:, |and )*(?:\w+ed |written )?)*"
    r"(?:(?:who|which|that) )?"
)
_TRADE = re.compile(
    r"N is an? (?:\S+ ){0,2}(?:maker|manufacturer|producer|provider|supplier|developer|publisher) of "
    rf"(?:(?!(?:{_ENDS_A_NOUN_PHRASE}|an?|the) )[a-z-]+ ){{1,4}}(?:, )?"
)


class Subject(NamedTuple):
    places: list[int]  # in the outline; several for "A and B"
    auxiliaries: frozenset[str]

    @property
    def is_past(self) -> bool:
        return bool(self.auxiliaries & (PAST | EARLIER))


def is_asserted(outline: Outline, start: int, end: int) -> bool:
    """False if the words from `start` to `end` are denied, supposed, planned, quoted or reported."""
    before, after = outline.words[:start], outline.words[end:]
    if (before.count('"') + before.count("“") + before.count("”")) % 2:
        return False
    doubted = not HEDGES.isdisjoint(before)
    if doubted:
        before = _SET_APART.sub("", outline.between(0, start)).split()
    if ";" in before:
        before = before[len(before) - before[::-1].index(";") :]
    if (doubted and not HEDGES.isdisjoint(before)) or not _CONDITIONS.isdisjoint(after):
        return False
    if "for" in before and _WISHED_FOR.search(outline.between(0, start)):
        return False
    if "that" in before and _is_reported(outline, start):
        return False
    if before[:1] in (["once"], ["when"], ["until"]) or _FRAMED.match(outline.between(0, start)):
        return False
    return not _AFTERTHOUGHT.search(outline.between(end)) and not time_of(outline, start, end).future


def is_presumed(outline: Outline, start: int, end: int) -> bool:
    """A title in passing holds whatever is planned or denied: "Acme will send its CEO, Jane Doe"."""
    before = outline.words[:start]
    quoted = (before.count('"') + before.count("“") + before.count("”")) % 2
    named = outline.at(start - 1) in ("as", "be", "become") or re.search(
        r"\b(?:new|appoint|elect|name|make|hire|choose)\b", outline.between(0, end)
    )
    return not (quoted or named or _FRAMED.match(outline.between(0))) and _SUPPOSES.isdisjoint(before)


def _is_reported(outline: Outline, start: int) -> bool:
    return any(
        word == "that"
        and outline.at(place + 1) in _STARTS_A_SUBJECT
        and not _VOUCHES.fullmatch(outline.at(place - 1))
        for place, word in enumerate(outline.words[:start])
    )


def time_of(outline: Outline, start: int, end: int) -> Time:
    """The time inside or right after the words; else, for the main clause, the sentence's opening one."""
    last = end + (outline.at(end) == "," and outline.at(end + 1) in (".", ",", ""))
    for place in range(start, last + 1):
        if place in outline.times and (place > start or outline.at(place - 1) in AUXILIARIES | {"N"}):
            return outline.times[place]
    first_clause = CONJUNCTIONS.isdisjoint(outline.words[:start]) and "after" not in outline.words[:start]
    if 0 in outline.times and first_clause and not (start > 1 and outline.at(start - 1) == ","):
        return outline.times[0]
    return Time()


def subject_of(outline: Outline, verb: int, *, participle: bool = False) -> Subject:
    """No places if the subject is not a name, or is in doubt."""
    start = verb
    while outline.at(start - 1) in AUXILIARIES:
        start -= 1
    auxiliaries = frozenset(outline.words[start:verb])
    bare = participle and not auxiliaries & BE
    return Subject(_subject_places(outline, start, bare), auxiliaries)


def opens_a_clause(outline: Outline, place: int) -> bool:
    return outline.at(place - 1) in _OPENS_A_CLAUSE


def _subject_places(outline: Outline, start: int, bare_participle: bool) -> list[int]:
    last, before = outline.at(start - 1), outline.between(0, start)
    if start == 0:  # "Founded in 1962, Acme ..."
        found = re.match(r"(?:[^,]+ , N (?=, ))?[^,]+ , (?=N (?!'s|, |\. |and ))", outline.between(0))
        return [found[0].count(" ")] if found and bare_participle else []
    if last == "N" and not bare_participle:
        return _names_before(outline, start - 1)
    if (bare_participle or last in _RELATIVES) and _DESCRIPTION.fullmatch(before):
        return [0]
    if bare_participle and outline.at(start) in ("based", "headquartered") and _TRADE.fullmatch(before):
        return [0]
    if last in _RELATIVES or (last == "," and bare_participle):
        name = start - 2 - (last != "," and outline.at(start - 2) == ",")
        if outline.at(name) == "N" and outline.at(name - 1) not in ("of", "in", "at", "from", "on", ","):
            return [name]
    if last == "," and (apposition := _APPOSITION.fullmatch(before)):
        return [(apposition["lead"] or "").count(" ")]
    if last in ("and", "but") and _OPENS_WITH_ITS_SUBJECT.match(before):
        one_clause = not (_RELATIVES | {";", ":", "because", "while", "when", "."}) & set(
            outline.words[:start]
        )
        return [0] if one_clause and not re.search(r"(?:and|but) N \w+(?:s|ed) ", before) else []
    return []


def _names_before(outline: Outline, last: int) -> list[int]:
    places = [last]
    if outline.at(last - 1) == "and" and outline.at(last - 2) == "N":
        listed = [last - 2, last]
        while outline.at(listed[0] - 1) == "," and outline.at(listed[0] - 2) == "N":
            listed.insert(0, listed[0] - 2)
        # Not in "Billing uses MySQL and Gangway uses SQLite".
        places = listed if opens_a_clause(outline, listed[0]) else places
    # "Crowds cheered as Ada Lorn took office"
    meanwhile = outline.at(last - 1) == "as" and outline.at(last - 2) not in _BEFORE_A_NAMING_AS
    meanwhile = meanwhile and "O" in outline.words[last:]
    return places if meanwhile or opens_a_clause(outline, places[0]) else []
