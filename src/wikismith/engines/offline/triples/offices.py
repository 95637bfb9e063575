"""Who holds an office, who takes it over and who leaves it."""

import re
from collections.abc import Iterator

from ....core.claims import Triple
from ....core.values import is_region
from ....core.vocabulary import FORMER, built_in_vocabulary
from .clauses import is_asserted, opens_a_clause, subject_of, time_of
from .naming import may_be_a_person
from .outline import Outline
from .posts import Post, find_posts
from .times import Time
from .words import AUXILIARIES, BE, EARLIER, words

_APPOINTED = (
    "(?:re-?)?(?:appointed|elected)|named|made|chosen|selected|confirmed|installed|crowned|proclaimed|hired"
)
_APPOINTS = words(
    """appointed appoints named names elected elects re-elected reappointed chose chosen chooses selected picked
    picks hired hires promoted promotes confirmed installed made tapped welcomed welcomes announced announces
    unveiled introduced recruited voted"""
)
_SUCCEEDS = (
    r"(?:succeed(?:s|ed|ing)|replac(?:es|ed|ing)|follow(?:s|ed)|(?:takes|took|taken|taking) over from)"
)
# What may stand between a holder and the post. A name in it is the organisation or the predecessor.
_HOLDS = re.compile(
    r"(?:is|was|been|remains|remain|are|were|(?:continues|stays on|carries on) as"
    r"|(?:continues to )?(?:serv(?:es?|ed|ing)|works?|worked|working|acts|acting|reigns|reigned|sits) (?:(?:at|for) N )?as"
    r"|(?:leads|led|runs|run|ran|heads|headed|governs|governed|rules|ruled|oversees) N as|holds|held|occupies) "
)
_TAKES = re.compile(
    rf"(?:bec(?:ame|omes?)|(?:{_APPOINTED})(?: as| to(?: be)?)?|(?:promoted|elevated) (?:from O )?to"
    r"|(?:sworn in|voted in|brought in|inaugurated|announced|unveiled|introduced|picked) as"
    r"|(?:join(?:s|ed)|return(?:s|ed)(?: to)?|start(?:s|ed)(?: work)?(?: at)?|arrived(?: at)?|stepp?(?:s|ed) (?:in|up)) (?:N )?as"
    r"|(?:takes|took|taken|assum(?:es|ed)) (?:office|over|charge|power|the (?:helm|reins|oath of office))(?: (?:at|of|from) N)? as"
    r"|(?:began|begins|begun|start(?:s|ed)) (?:his|her|their|a) (?:\w+ )?(?:term|tenure|reign|job|role) as"
    rf"|{_SUCCEEDS} N (?:as|in|to become)|(?:takes|took|taken) (?:over|up|on)|assum(?:es|ed)|inherit(?:s|ed)|stepp?(?:s|ed) into) "
)
_LEAVES = re.compile(
    r"(?:(?:stepp?(?:s|ed)|stood|stands) (?:down|aside)|resign(?:s|ed)|retir(?:es|ed)|quits?|abdicated|le(?:ft|aves)(?: N| office)?"
    r"|(?:ousted|removed|fired|dismissed|sacked|replaced|succeeded)) (?:as |from )?"
    r"|(?:(?:succeeded|replaced|followed) by|(?:hand(?:s|ed) over|g(?:ave|ives) way) to|ma(?:de|kes) way for) (?P<heir>N) as "
    r"|(?:hand(?:s|ed)(?: over)?|pass(?:es|ed)) "
)
_RESIGNS = re.compile(r"(?:, )?(?:has )?(?:stepped down|resigned|retired|quit|(?:was|been) (?:fired|ousted)) ")
_HEIR = re.compile(
    r"(?:by |to |[^.]*?(?:(?:succeeded|replaced|followed) by|(?:successor|replacement) is|(?:handing|handed) over to"
    r"|making way for) )(?=N (?!'s))|(?:, |; )?(?:and |with )?(?=N (?:has )?(?:t(?:ook|akes|aken|aking) over|succeed|replac))"
)
_PREDECESSOR = re.compile(
    rf"(?:{_SUCCEEDS}|in place of|in succession to|successor (?:to|of)|office from) (?:O )?(?=N (?!'s))"
)
_NAMED_AFTER = re.compile(
    r"(?:(?P<was>was)|is|remains|has been) (?:(?:held|filled|occupied) by )?|(?:has )?(?:passed|went|gone) (?:from N )?to "
    r"|(?:changed from N to )|: |(?P<aside>, |— |– )|"
)
_PEOPLE_OF = re.compile(
    r".*(?:ian|ish|ese)|French|German|American|Dutch|Greek|Swiss|Israeli|Mexican|Korean|Democratic|Republican"
)
_LONGEST_LINK = 8


def office_triples(outline: Outline) -> Iterator[Triple]:
    for post in find_posts(outline):
        if found := _holder_before(outline, post) or _holder_after(outline, post):
            yield from _triples(outline, post, *found)


def _holder_before(outline: Outline, post: Post) -> tuple[int, str, int] | None:
    """The holder's place; one of holds, held, takes and leaves; and where the link between them starts."""
    for start in range(max(0, post.start - _LONGEST_LINK), post.start):
        link = outline.between(start, post.start)
        manner = next((name for name, rule in _MANNERS if rule.fullmatch(link)), None)
        if manner is None:
            continue
        needs_be = bool(
            re.match(
                rf"(?:{_APPOINTED}|promoted|announced|picked|ousted|removed|fired|dismissed|sacked) ", link
            )
        )
        subject = subject_of(outline, start, participle=needs_be)
        if len(subject.places) != 1 or (
            link.count(" ") == 1 and link[:-1] in _NEED_A_WRAPPER and not post.wrapped
        ):
            continue
        if link.startswith(("replaced", "succeeded")) and manner == "leaves" and not subject.auxiliaries & BE:
            manner = "takes"
        if "no_longer" in subject.auxiliaries:
            manner = "leaves"
        elif manner == "holds":
            simple_past = re.match(r"\w+ed |held |led |ran ", link) and not subject.auxiliaries & {
                "has",
                "have",
            }
            manner = "held" if subject.is_past or simple_past or link in ("was ", "were ") else manner
        return subject.places[0], manner, start
    return _holder_beside(outline, post)


_MANNERS = (("holds", _HOLDS), ("takes", _TAKES), ("leaves", _LEAVES))
_NEED_A_WRAPPER = words(
    "holds held occupies assumed assumes inherited left leaves handed hands passed passes fired dismissed removed"
)


def _holder_beside(outline: Outline, post: Post) -> tuple[int, str, int] | None:
    """ "Acme named Jane Doe as its CEO", "Jane Doe is no longer CEO" and "Jane Doe, the CEO of Acme, ..."."""
    link = re.search(r"(?:as |to be |to )?$", outline.between(0, post.start))
    name = post.start - 1 - (link[0].count(" ") if link else 0)
    named_after = re.match(r", N [,.]", outline.between(post.end))
    if outline.at(name) == "N" and outline.at(name - 1) in _APPOINTS and not named_after:
        return name, "takes", name - 1
    if outline.at(name) == "N" and re.search(
        r"(?:appointment|election|arrival) of $", outline.between(0, name)
    ):
        return name, "takes", name - 1
    if outline.at(name) == "N" and outline.between(name - 3, name) in ("replaced N with ", "replaced N by "):
        return name, "takes", name - 3
    if outline.at(post.start - 1) in ("no_longer", *EARLIER):
        subject = subject_of(outline, post.start)
        if len(subject.places) == 1 and subject.auxiliaries & BE:
            return subject.places[0], "leaves" if "no_longer" in subject.auxiliaries else "held", post.start
    closed = outline.at(post.end) in (",", ".", ";", "and", "—", "")
    name = post.start - 2
    if closed and outline.at(name + 1) in (",", "—") and outline.at(name) == "N":
        return None if outline.at(name - 1) in ("in", "at", "of", "on", "O") else (name, "holds", post.start)
    if (
        post.start == 1
        and outline.between(0, 1) == "as "
        and outline.between(post.end, post.end + 2) == ", N "
    ):
        return post.end + 1, "held" if outline.at(post.end + 2).endswith("ed") else "holds", post.start
    return None


def _holder_after(outline: Outline, post: Post) -> tuple[int, str, int] | None:
    link = _NAMED_AFTER.match(outline.between(post.end))
    name = post.end + (link[0].count(" ") if link else 0)
    if link is None or outline.at(name) != "N":
        return None
    announced = outline.at(post.start - 1) in _APPOINTS | {"has", "got"}
    if link["aside"] and outline.at(name + 1) not in (",", ".", "—", "–", ";", "who", "") and not announced:
        return None
    if link[0] and not link["aside"]:
        opens = opens_a_clause(outline, post.start) or announced
        if not opens or outline.at(name + 1) == "'s":
            return None
    speaks = outline.at(name + 1) in ("said", "says", "told")
    if not (link[0] or announced or speaks or may_be_a_person(outline.texts[name])):
        return None
    if _RESIGNS.match(outline.between(name + 1)) and not link["was"]:
        return name, "leaves", post.start
    return name, "held" if link["was"] else "holds", post.start


def _triples(outline: Outline, post: Post, holder: int, manner: str, link: int) -> Iterator[Triple]:
    start, end = min(link, post.start), max(post.end, holder + 1)
    if not is_asserted(outline, start, end) or post.tense == "future":
        return
    other = _other_holder(outline, post, manner, start)
    time = time_of(outline, start, end)
    if time == Time() and other is not None and other >= end:
        time = time_of(outline, start, other + 1)
    if manner == "leaves" and other is not None:
        holder, other, manner = other, holder, "takes"
    undated_history = manner == "takes" and bool(EARLIER & set(outline.words[:start])) and not time.start
    past = post.tense == "past" or manner == "held" or time.elsewhen or undated_history
    name = outline.texts[holder]
    replaces = name if manner == "leaves" else None if other is None else outline.texts[other]
    organisation = post.organisation(outline, {holder, other})
    if not name or (organisation is not None and _PEOPLE_OF.fullmatch(organisation)) or is_region(name) or name[-1].isdigit():
        return
    for title in post.titles:
        if organisation is None:
            if not past and manner != "leaves" and link < post.start:
                yield Triple(name, "role", title, time.start, time.end)
            continue
        predicate = built_in_vocabulary()[title.lower().removesuffix(" of the board")]
        if predicate.name in ("founder", "designer", "architect") or (past and predicate.name == "director"):
            yield Triple(organisation, predicate.name, name)
        elif past and not time.end:
            yield Triple(organisation, FORMER + predicate.name, name)
        else:
            yield Triple(organisation, predicate.name, name, time.start, time.end, replaces)


def _other_holder(outline: Outline, post: Post, manner: str, start: int) -> int | None:
    """The successor of one who leaves, or else the predecessor."""
    if manner == "leaves":
        inside = _LEAVES.fullmatch(outline.between(start, post.start))
        if inside and inside["heir"]:
            return post.start - 2
        heir = _HEIR.match(outline.between(post.end))
        return post.end + heir[0].count(" ") if heir else None
    rest = outline.between(start)
    found = _PREDECESSOR.search(rest)
    if found and outline.at(start + rest.count(" ", 0, found.start()) - 1) not in AUXILIARIES & BE:
        return start + rest.count(" ", 0, found.end())
    return (
        post.end + 1 if manner == "takes" and outline.between(post.end, post.end + 2) == "from N " else None
    )
