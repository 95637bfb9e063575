"""Triples from English sentences, by the patterns in patterns.toml."""

import re
import tomllib
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from ....core.claims import Triple
from ....text.dates import find_dates, is_before
from ....text.vocabulary import built_in_vocabulary, snake_case
from .. import lexicon
from ..lexicon import HEADS, any_of

_CAPITAL = "[A-ZÀ-ÖØ-ÞĆČĐİŁŚŞŠŽŻ]"
_WORD = rf"(?:[a-z]{{0,2}}{_CAPITAL}\w*(?:(?:[-&./]|['’](?!s\b))\w+)*(?:\+\+|#)?)"
_JOINER = rf"(?:&|of(?: the)?|{any_of(lexicon.NAME_PARTICLES)})"
_PROPER = rf"{_WORD}(?:(?: {_JOINER})? {_WORD}| v?\d+(?:\.\d+)*(?![\w%:]|[,.]\d)){{0,6}}+"
_KINDS = "service|system|team|app|application|platform|database|server|project|pipeline|department|committee"
_NAME = rf"(?:(?:[Tt]he |[Oo]ur )?(?:(?:Dr|Mr|Ms|Mrs|Prof)\.? )?{_PROPER}(?: (?:{_KINDS})\b)?+|`[\w./-]+`)"
_DESCRIBED = rf"(?:[Tt]he|[Oo]ur) (?:[a-z][a-z-]+ ){{1,2}}(?:{_KINDS})\b"
_ASIDE = r"(?: \([^()]{2,60}\)|, (?:an?|the|our|which|who) [^,;]{3,80},(?= ))?"
_NOW = r"(?:(?:now|still|also|currently) ){0,2}"
_DATE = r"⟦[\d-]+⟧"
_MONEY = r"(?:[$£€]\d[\d,]*(?:\.\d+)?|\d[\d,.]* (?:dollars|euros|pounds))"
_ROUGHLY = r"(?:(?:about|around|roughly|nearly|over|more than) )?"
_CHIEF = (
    r"chief [a-z]+(?: officer)?|c[eftoim]o|managing director|executive director|president|chair(?:man|woman)?"
)
_JOB = (
    "director|manager|engineer|officer|lead|coordinator|administrator|analyst|designer|accountant|secretary"
)
_SLOTS = {
    "subject": rf"(?P<subject>{_NAME}|{_DESCRIBED}){_ASIDE}",
    "object": rf"(?P<object>{_NAME}){_ASIDE}",
    "objects": rf"(?P<object>{_NAME}(?:(?:, {_NAME}){{0,6}},? and {_NAME})?)",
    "old": rf"(?P<old>{_NAME})",
    "date": rf"(?P<value>{_DATE})",
    "money": rf"(?P<value>{_MONEY}(?:(?:/| an? | per )[a-z]+)*)",
    "count": rf"(?P<value>{_ROUGHLY}\d[\d,]*)",
    "job": rf"(?P<value>(?:[A-Za-z]+ ){{1,2}}(?i:{_JOB}))",
    "office": r"(?P<office>[A-Za-z]+(?: [A-Za-z]+){0,2}?)",
    "chief": rf"(?P<office>(?i:{_CHIEF}))",
    "attribute": r"(?P<attribute>[a-z]+(?: [a-z]+)?)",
    "is": r"is(?: now| still| also| currently){0,2}",
    "has": r"(?:has (?:now |since |just )?)?",
    "now": _NOW,
}

_SLOT = re.compile(r"\{(\w+)\}")
_SINCE = r"(?:in|on|since|from|as of|effective(?: from)?|with effect from) (?:today, )?"
_OPENING = re.compile(
    rf"(?i:{_SINCE}(?P<date>{_DATE}),? |(?:today|currently|however|also|now|meanwhile),? "
    r"|(?:update|note|correction|reminder|fyi)[:,]? |for [a-z]+ing, )?"
)
_WHEN = re.compile(
    rf",? (?:{_SINCE}(?P<date>{_DATE})|(?:in|on|since|last) (?i:{any_of(lexicon.CALENDAR)})\b"
    r"|(?:last|this) (?:year|month|week)|today|now)"
)
# What may follow. "Leads Sales in Spain" is not "leads Sales", but "uses Redis for sessions" is "uses Redis".
_CLAUSE_ENDS = re.compile(rf"[.!]?$|[.;:] |, (?!{_CAPITAL}|and {_CAPITAL}|or )| \(| [—–] | and (?=[a-z])")
_PLACE_ENDS = re.compile(rf", {_CAPITAL}")
_GOES_ON = re.compile(r" (?:for|to|on|in|as|with|at|through|under|across|all|because) ")
_DOUBTS = re.compile(
    r"(?i)\b(?:if|unless|whether|until|suppos\w+|alleged\w*|reportedly|apparently|rumou?r\w*|according to"
    r"|or so|in theory|on paper|in name|pending|subject to|provided|assuming|proposed|planned|tentative"
    r"|unconfirmed|next (?:week|month|quarter|year)|I (?:think|believe|guess)|(?:not|un)[ -]?true|wrong"
    r"|false|myth)\b|, (?:[\w ]{2,30} )?(?:said|says|claims|claimed|thinks|believes)\b|\?\W*$"
)
# A later clause is asserted too, unless the words before it suppose or report something.
_NEXT_CLAUSE = re.compile(r"(?:, (?:and|but|so|although|though|since|as|while)|,? because|;) ")
_SUPPOSES = re.compile(
    r"(?i)\b(?:that|when|once|say\w*|said|told|think\w*|thought|believ\w+|claim\w*|assum\w+|imagin\w+"
    r"|hope\w*|plan\w*|propos\w+|example|option|scenario|would|could|might|will|heard|wrote|list\w*"
    r"|not because)\b|[\"“]"
)
_RELATIVE = re.compile(rf"(?:^|(?<=[a-z,:] ))({_NAME}), (?:which|who) ")
_NOT_A_SUBJECT = (
    lexicon.FUNCTION_WORDS | lexicon.CALENDAR | lexicon.COMMANDS | {"suppose", "imagine", "say", "note"}
) - {"the", "our", "us", "it", "will", "mark"}
_VAGUE = lexicon.NEVER_A_NAME | lexicon.VAGUE_NOUNS | lexicon.VAGUE_ADJECTIVES
_CUE = re.compile(
    r" (?:is|was|has|are|no longer|became|took|remains|serves|owns|leads|heads|chairs|maintains|operates"
    r"|reports|works|uses|runs|depends|relies|supersedes|replaces|succeeds|costs|employs|[a-z-]+ed) "
)
_BY_PEOPLE = ("leader", "reports_to", "works_for", "role")
_LONGEST_SENTENCE = 400


class _Pattern(NamedTuple):
    predicate: str
    regex: str
    outline: re.Pattern[str]  # with anything for a name: far quicker to compile, and most are never needed
    opens_with: str  # the slot of the sentence's own subject, or ""


@cache
def _patterns() -> list[_Pattern]:
    table = tomllib.loads(files(__package__).joinpath("patterns.toml").read_text(encoding="utf-8"))
    return [
        _Pattern(
            predicate,
            _SLOT.sub(lambda slot: _SLOTS[slot[1]], pattern),
            re.compile(
                _SLOT.sub(lambda slot: _SLOTS[slot[1]] if slot[1] in ("is", "has", "now") else ".+?", pattern)
            ),
            opening[1] if (opening := re.match(r"\{(\w+)\} ", pattern)) else "",
        )
        for predicate, patterns in table.items()
        for pattern in patterns
    ]


@cache
def _any_outline() -> re.Pattern[str]:
    """Most clauses match no pattern, and one pass over their words shows it."""
    outlines = [pattern.outline.pattern for pattern in _patterns()]
    after_a_name = "|".join(each.removeprefix(".+? ") for each in outlines if each.startswith(".+? "))
    others = (each for each in outlines if not each.startswith(".+? "))
    return re.compile("|".join([f".+? (?:{after_a_name})", *others]))


def sentence_triples(sentence: str, today: str = "") -> list[Triple]:
    """`today` is the date of the document, or empty."""
    if len(sentence) > _LONGEST_SENTENCE or not _CUE.search(sentence) or _DOUBTS.search(sentence):
        return []
    text = _with_dates_marked(sentence)
    triples: list[Triple] = []
    for clause in _clauses(text):
        opening = _OPENING.match(clause)
        assert opening is not None
        triples += _clause_triples(clause[opening.end() :], (opening["date"] or "").strip("⟦⟧") or None)
    return [triple for triple in triples if not (today and is_before(today, triple.valid_from))]


def _clauses(text: str) -> Iterator[str]:
    """The sentence, and each clause within it that is asserted, with all that follows it."""
    yield text
    supposition = _SUPPOSES.search(text)
    asserted = supposition.start() if supposition else len(text)
    yield from (text[found.end() :] for found in _NEXT_CLAUSE.finditer(text, 0, asserted))
    # In "the founder of Acme, who leads Sales" the clause is not about Acme.
    for found in _RELATIVE.finditer(text, 0, asserted):
        if not re.search(r"\b(?:of|at|in|for|from|on|and|or) $", text[: found.start()]):
            yield f"{found[1]} {text[found.end() :]}"


def _with_dates_marked(text: str) -> str:
    """A year counts only after a preposition: "Windows 2000" is a name."""
    for start, end, date in reversed(find_dates(text, years=True)):
        if date and (len(date) > 4 or re.search(r"(?i)\b(?:in|since|from|of|by) $", text[:start])):
            text = f"{text[:start]}⟦{date}⟧{text[end:]}"
    return text


def _clause_triples(text: str, since: str | None) -> Iterator[Triple]:
    next_clause = ""
    for pattern in _patterns() if _any_outline().match(text) else ():
        found = pattern.outline.match(text) and re.match(pattern.regex, text)
        if not found or not (predicate := _predicate_of(pattern, found)):
            continue
        when = _WHEN.match(text, found.end())
        end = when.end() if when else found.end()
        if not _is_whole(predicate, text, end):
            continue
        yield from _triples(predicate, found, when["date"].strip("⟦⟧") if when and when["date"] else since)
        if pattern.opens_with and text.startswith(" and ", end):
            next_clause = found[pattern.opens_with] + text[end + 4 :]
    if next_clause:
        yield from _clause_triples(next_clause, None)


def _predicate_of(pattern: _Pattern, found: re.Match[str]) -> str:
    slots = found.groupdict()
    if office := slots.get("office"):
        known = built_in_vocabulary()[office]
        return known.name if (known.object, known.holds) == ("person", "one") else ""
    if attribute := slots.get("attribute"):
        return snake_case(attribute) if _VAGUE.isdisjoint(attribute.split()) else ""
    return pattern.predicate


def _is_whole(predicate: str, text: str, end: int) -> bool:
    known = built_in_vocabulary()[predicate]
    if known.object == "place" and _PLACE_ENDS.match(text, end):
        return True
    if predicate == "founded" and text.startswith(("Founded ", "Established ")):
        return True
    may_go_on = known.holds != "one" and predicate not in ("role", "supersedes", "written_in")
    return bool(_CLAUSE_ENDS.match(text, end) or (may_go_on and _GOES_ON.match(text, end)))


def _triples(predicate: str, found: re.Match[str], since: str | None) -> Iterator[Triple]:
    slots = found.groupdict()
    subject, old = _bare(slots["subject"]), _bare(slots.get("old") or "")
    objects = [_bare(name) for name in re.split(r",? and |, ", slots.get("object") or "") if name]
    if not subject or "" in objects or (slots.get("old") and not old):
        return
    if predicate == "headquarters" and " based " in found[0] and _may_be_a_person(slots["subject"]):
        predicate = "located_in"
    if not _fits(predicate, slots["subject"], slots.get("object") or "", found[0]):
        return
    if value := slots.get("value"):
        is_an_event = built_in_vocabulary()[predicate].object == "date" and predicate != "deadline"
        yield Triple(subject, predicate, value.strip("⟦⟧"), value.strip("⟦⟧") if is_an_event else since)
    elif objects:
        yield from (Triple(subject, predicate, name, since, replaces=old or None) for name in objects)
    else:
        yield Triple(subject, predicate, old, valid_to=since, replaces=old)


def _fits(predicate: str, subject: str, object: str, words: str) -> bool:
    """The same verbs serve other senses: a firm leads a market, and a clinic reports to a regulator."""
    if predicate in _BY_PEOPLE and " by " not in words:
        person = object if predicate == "leader" else subject
        is_a_job = predicate != "role" or _VAGUE.isdisjoint(words.lower().split()[-3:-1][-1:])
        return is_a_job and (not person or _may_be_a_person(person))
    return predicate != "supersedes" or not any(
        name.split()[0].lower() in lexicon.GIVEN_NAMES for name in (subject, object)
    )


def _may_be_a_person(name: str) -> bool:
    words = re.sub(r"^(?:Dr|Mr|Ms|Mrs|Prof)\.? ", "", name).lower().split()
    if words[0] in lexicon.GIVEN_NAMES or len(words) < len(name.split()):
        return True
    words = [word for word in words if word not in lexicon.NAME_PARTICLES]
    return len(words) == 2 and words[0] not in ("the", "our") and words[1] not in HEADS and name.istitle()


def _bare(name: str) -> str:
    """Without its article or title; empty if it is an ordinary word that only opens the sentence."""
    is_described = not re.search(rf"(?<!^){_CAPITAL}", name) and " " in name
    bare = re.sub(r"^(?:[Tt]he |[Oo]ur )?(?:(?:Dr|Mr|Ms|Mrs|Prof)\.? )?", "", name).strip("`")
    words = bare.lower().split()
    if not words or bare.isupper():
        return bare if len(bare) > 1 else ""
    if is_described and name.lower().startswith(("the ", "our ")):
        return bare if _VAGUE.isdisjoint(words) else ""
    is_ordinary = words[0] in _NOT_A_SUBJECT or (len(words) == 1 and words[0] in _VAGUE)
    is_an_adverb = len(words) > 1 and words[0].endswith(("ally", "ely", "tly", "bly", "sly", "ully", "dly"))
    return "" if is_ordinary or is_an_adverb or words[-1] in lexicon.CALENDAR - {"may"} else bare
