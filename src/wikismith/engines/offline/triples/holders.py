"""The set forms in which a name stands next to a post."""

import re
from typing import Literal, NamedTuple

from . import links
from .clauses import opens_a_clause, subject_of
from .naming import may_be_a_person
from .outline import Outline
from .posts import Post
from .times import Time
from .words import BE, words

Manner = Literal["holds", "held", "takes", "leaves"]

_MANNERS: dict[Manner, re.Pattern[str]] = {"holds": links.HOLDS, "takes": links.TAKES, "leaves": links.LEAVES}
_OF_A_PERSON = words("office behalf visit presence leadership guest invitation signature words arrival")
_LONGEST_LINK = 8


class Holder(NamedTuple):
    place: int
    manner: Manner
    link: int  # where the words that tie the holder to the post start


def find_holder(outline: Outline, post: Post) -> Holder | None:
    return _as_subject(outline, post) or _beside(outline, post) or _after(outline, post)


def _as_subject(outline: Outline, post: Post) -> Holder | None:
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
        return Holder(subject.places[0], "leaves" if "no_longer" in subject.auxiliaries else manner, start)
    if outline.at(post.start - 1) == "no_longer":
        subject = subject_of(outline, post.start)
        if len(subject.places) == 1 and subject.auxiliaries & BE:
            return Holder(subject.places[0], "leaves", post.start)
    return None


def _beside(outline: Outline, post: Post) -> Holder | None:
    """As in "Acme named Jane Doe as its CEO", "Jane Doe, the CEO, said" and "As CEO, Jane Doe signs"."""
    before, after = outline.between(0, post.start), outline.between(post.end)
    appointed = links.BEFORE_THE_HOLDER.search(before)
    if appointed and not re.match(r", N [,.]", after):
        name = before.count(" ", 0, appointed.start("holder"))
        return Holder(
            name, "holds" if appointed["holds"] else "takes", before.count(" ", 0, appointed.start())
        )
    before = re.sub(r"the \w+ 's $", "", before) if post.owner is None else before
    if before.endswith(("N , ", "N — ", "N – ")) and re.match(r"[,.;—–] |and |for |$", after):
        name = before.count(" ") - 2
        return (
            None
            if outline.at(name - 1) in ("in", "at", "on", "O", "N") or _is_a_part(outline, name)
            else Holder(name, "holds", post.start)
        )
    if re.fullmatch(r"(?:speaking |in \w+ (?:capacity|role) )?as ", before) and after.startswith(", N "):
        past = (
            outline.at(post.end + 2).endswith("ed")
            and before == "as "
            and Time() not in outline.times.values()
        )
        return Holder(post.end + 1, "held" if past else "holds", post.start)
    return None


def _is_a_part(outline: Outline, name: int) -> bool:
    """True of "Ada of Leeds, the CEO", but not of "the office of Jane Doe, the CEO"."""
    person = may_be_a_person(outline.texts[name]) and not outline.at(name - 2).isupper()
    return outline.at(name - 1) == "of" and not (person and outline.at(name - 2) in _OF_A_PERSON)


def _after(outline: Outline, post: Post) -> Holder | None:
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
        return Holder(name, "held", post.start)
    return Holder(name, "leaves" if links.RESIGNS.match(outline.between(name + 1)) else "holds", post.start)


def other_holder(outline: Outline, post: Post, manner: Manner, start: int) -> int | None:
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
