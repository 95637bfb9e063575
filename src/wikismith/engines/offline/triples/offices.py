"""Who holds an office, who takes it over and who leaves it."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from ....core.claims import Triple
from ....core.values import is_region
from ....core.vocabulary import FORMER, built_in_vocabulary
from . import links
from .clauses import is_asserted, opens_a_clause, subject_of, time_of
from .loose import loose_triple
from .naming import may_be_a_person
from .outline import Outline
from .posts import Post, find_posts
from .times import Time
from .words import BE, EARLIER

Manner = Literal["holds", "held", "takes", "leaves"]

_PEOPLE_OF = re.compile(
    r".*(?:ian|ish|ese)|French|German|American|Dutch|Greek|Swiss|Israeli|Mexican|Korean|Democratic|Republican"
)
_MANNERS: dict[Manner, re.Pattern[str]] = {"holds": links.HOLDS, "takes": links.TAKES, "leaves": links.LEAVES}
_SPEAKING = re.compile(r"(?:said|says|told|asked|according to|statement (?:from|by)) (?:N , )?$")
_LONGEST_LINK = 8


class _Holder(NamedTuple):
    place: int
    manner: Manner
    link: int  # where the words that tie the holder to the post start


def office_triples(outline: Outline) -> Iterator[Triple]:
    for post in find_posts(outline):
        found = _as_subject(outline, post) or _beside(outline, post) or _after(outline, post)
        triples = list(_triples(outline, post, *found)) if found else []
        partial = all(triple.predicate == "role" or triple.replaces == triple.object for triple in triples)
        loose = loose_triple(outline, post) if partial else None
        if loose and not any(triple.replaces == loose.object for triple in triples):
            triples = [loose]
        yield from triples


def _as_subject(outline: Outline, post: Post) -> _Holder | None:
    """As in "Jane Doe took over as CEO"."""
    for start in range(max(0, post.start - _LONGEST_LINK), post.start):
        link = outline.between(start, post.start)
        manner = next((name for name, rule in _MANNERS.items() if rule.fullmatch(link)), None)
        if manner is None or (link[:-1] in links.NEED_A_WRAPPER and not post.wrapped):
            continue
        subject = subject_of(outline, start, participle=bool(links.PASSIVE.match(link)))
        if len(subject.places) != 1:
            continue
        passive = bool(subject.auxiliaries & BE)
        if link == "handed " if passive else link.startswith(("replaced", "succeeded")):
            manner = "takes"
        elif manner == "holds":
            perfect = subject.auxiliaries & {"has", "have"}
            simple_past = re.match(r"(?:\w+ed|held|ran|was|were) ", link) and not perfect
            manner = "held" if subject.is_past or simple_past else manner
        return _Holder(subject.places[0], "leaves" if "no_longer" in subject.auxiliaries else manner, start)
    if outline.at(post.start - 1) == "no_longer":
        subject = subject_of(outline, post.start)
        if len(subject.places) == 1 and subject.auxiliaries & BE:
            return _Holder(subject.places[0], "leaves", post.start)
    return None


def _beside(outline: Outline, post: Post) -> _Holder | None:
    """As in "Acme named Jane Doe as its CEO", "Jane Doe, the CEO, said" and "As CEO, Jane Doe signs"."""
    before, after = outline.between(0, post.start), outline.between(post.end)
    appointed = links.BEFORE_THE_HOLDER.search(before)
    if appointed and not re.match(r", N [,.]", after):
        name = before.count(" ", 0, appointed.start("holder"))
        return _Holder(
            name, "holds" if appointed["holds"] else "takes", before.count(" ", 0, appointed.start())
        )
    if before.endswith(("N , ", "N — ")) and re.match(r"[,.;—] |and |$", after):
        name = post.start - 2
        return (
            None
            if outline.at(name - 1) in ("in", "at", "of", "on", "O")
            else _Holder(name, "holds", post.start)
        )
    if re.fullmatch(r"(?:speaking |in \w+ (?:capacity|role) )?as ", before) and after.startswith(", N "):
        past = (
            outline.at(post.end + 2).endswith("ed")
            and before == "as "
            and Time() not in outline.times.values()
        )
        return _Holder(post.end + 1, "held" if past else "holds", post.start)
    return None


def _after(outline: Outline, post: Post) -> _Holder | None:
    """As in "The CEO of Acme is Jane Doe" and "Acme CEO Jane Doe"."""
    link = links.AFTER_THE_POST.match(outline.between(post.end))
    name = post.end + (link[0].count(" ") if link else 0)
    if link is None or outline.at(name) != "N":
        return None
    follows, before = outline.at(name + 1), outline.between(0, post.start)
    announced = outline.at(post.start - 1) in links.APPOINTS or links.BEFORE_THE_POST.search(before)
    if link["aside"]:
        sure = announced or follows in (",", ".", "—", "–", ";", "who", "")
    elif link[0]:
        sure = (announced or opens_a_clause(outline, post.start)) and follows != "'s"
    else:
        sure = announced or follows in ("said", "says", "told") or may_be_a_person(outline.texts[name])
    if not sure:
        return None
    if link["was"]:
        return _Holder(name, "held", post.start)
    return _Holder(name, "leaves" if links.RESIGNS.match(outline.between(name + 1)) else "holds", post.start)


def _triples(outline: Outline, post: Post, holder: int, manner: Manner, link: int) -> Iterator[Triple]:
    start, end = min(link, post.start), max(post.end, holder + 1)
    # "Said Jane Doe, CEO of Acme": the title is the writer's own word.
    in_passing = manner == "holds" and link == post.start and BE.isdisjoint(outline.words[start:end])
    speaks = in_passing and _SPEAKING.search(outline.between(0, start))
    if not (speaks or is_asserted(outline, start, end)) or post.tense == "future":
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
    if (
        not name
        or (organisation is not None and _PEOPLE_OF.fullmatch(organisation))
        or is_region(name)
        or name[-1].isdigit()
    ):
        return
    for title in post.titles:
        if organisation is None:
            if not past and manner != "leaves" and link < post.start:
                yield Triple(name, "role", title, time.start, time.end)
            continue
        predicate = built_in_vocabulary()[title.lower().removesuffix(" of the board")]
        employed = "at" in outline.words[post.start : post.end] or post.owner is None
        by_trade = employed and predicate.name in ("designer", "architect")
        made_it = predicate.name in ("founder", "designer", "architect") and not by_trade
        if made_it or (past and predicate.name == "director"):
            yield Triple(organisation, predicate.name, name)
        elif past and not time.end:
            yield Triple(organisation, FORMER + predicate.name, name)
        elif by_trade or (predicate.holds == "one" and post.is_one_of_several(outline, predicate.name)):
            if manner != "leaves":
                yield Triple(name, "role", title, time.start, time.end)
                if employed:
                    yield Triple(name, "works_for", organisation, time.start, time.end)
        else:
            yield Triple(organisation, predicate.name, name, time.start, time.end, replaces)


def _other_holder(outline: Outline, post: Post, manner: Manner, start: int) -> int | None:
    """The successor of one who leaves, or else the predecessor."""
    if manner == "leaves":
        inside = links.LEAVES.fullmatch(outline.between(start, post.start))
        if inside and inside["heir"]:
            return post.start - 2
        heir = links.HEIR.match(outline.between(post.end))
        return post.end + heir[0].count(" ") if heir else None
    rest = outline.between(start)
    found = links.PREDECESSOR.search(rest)
    if found and outline.at(start + rest.count(" ", 0, found.start()) - 1) not in BE:
        return start + rest.count(" ", 0, found.end())
    return (
        post.end + 1 if manner == "takes" and outline.between(post.end, post.end + 2) == "from N " else None
    )
