"""What a document has said so far: what kind of thing each name is, and what is being talked about."""

import re
from collections import Counter

from ....core.lessons import TeachJob
from .clauses import Clause
from .lexicon import is_common, is_noun
from .nouns import DOCUMENT_NOUNS, KINDS, LANDMARK_NOUNS, PLACE_NOUNS, is_person_noun
from .tokens import Words, bare_name, head, is_proper, owner_in
from .topics import find_topic
from .words import ARTICLES, listed

NUMBERED = re.compile(r"([A-Z]{2,})[ -]?\d+")
_EMPTY_NOUNS = listed(
    "up out minor kind type sort form part one member name way thing example set group home"
)
_LEADING_NOUNS = {"mount": "mountain", "isle": "island"} | {
    noun: noun for noun in ("river", "lake", "port", "cape", "comet", "fort")
}
_CATEGORIES = listed("person place organisation system")
_INSIDE_A_SENTENCE = re.compile(r"(?<=[a-z,] )[^\W\d][\w-]*")


class Scene:
    def __init__(self, job: TeachJob) -> None:
        whole = " \n".join(each.text for each in job.statements)
        self._folded = whole.lower()
        self._uses = Counter(re.findall(r"[\w-]+", self._folded))
        self.series = set(NUMBERED.findall(whole))  # "the RFC" could be any of them
        inside = set(_INSIDE_A_SENTENCE.findall(whole))
        # A word that this document spells in lower case is capitalised only to open a sentence.
        self.common = {word.capitalize() for word in inside if word.islower()} - inside
        self.names = {each.surface for each in job.names if is_proper(each.name)} - self.common
        self.names |= {word for word in inside if word.istitle() and not is_common(word.lower())}
        self.categories = {name: each.category for each in job.names for name in (each.name, each.surface)}
        self.full_names = {
            each.surface: each.name
            for each in job.names
            if each.category == "person" and each.surface in each.name.split()
        }
        self.nouns: dict[str, str] = {}  # what each name has been said to be

        numbered = NUMBERED.fullmatch(job.title)
        self.numbered = bool(numbered)  # a proposal or a record, whose statements hold only within it
        self.document = job.title if numbered else f'"{job.title}"' if job.title else ""
        self.document_nouns = DOCUMENT_NOUNS | ({numbered[1]} if numbered else set())
        if self.document:
            self.nouns[self.document] = numbered[1] if numbered else "document"
        self._title = job.title
        self.topic = () if numbered else find_topic(job)
        self.names.update(self.topic[-1:])
        self.restart()

    def restart(self) -> None:
        """Back to the top, keeping what has been learned about names."""
        self.subject: Words = ()  # of the sentence before
        self.complement: Words = ()  # of the sentence before, if it is a named thing
        self.says_we = False
        self.person: Words = ()
        self.thing = self.topic  # the last subject with a name, people aside
        self.at_the_top = True

    def noun_for(self, phrase: Words) -> str:
        """What kind of thing a name stands for: "bridge", "person". Empty if that is not known."""
        name = bare_name(phrase) or " ".join(phrase)
        if numbered := NUMBERED.fullmatch(name):
            return numbered[1] if numbered[1] in self.document_nouns else ""
        if name in self.nouns:
            return self.nouns[name]
        category = self.categories.get(name, "")
        if category != "person" and bare_name(phrase) and (noun := noun_in_name(name)):
            return noun
        return category if category in _CATEGORIES else ""

    def times_mentioned(self, phrase: Words) -> int:
        return self._folded.count(" ".join(phrase[phrase[0] in ARTICLES :]).lower())

    def times_used(self, word: str) -> int:
        return self._uses[word]

    def is_person(self, phrase: Words) -> bool:
        if name := bare_name(phrase):
            noun = self.noun_for(phrase)
            if self.categories.get(name) == "person" or noun:
                return self.categories.get(name) == "person" or is_person_noun(noun)
            return (
                len(phrase) == 1
                and self.categories.get(name, "") in ("", "document")
                and _sounds_personal(name)
            )
        if len(phrase) > 1 and all(word in (",", "and") or is_proper(word) for word in phrase):
            return self.is_person(phrase[:1]) or self.is_person(phrase[-1:])
        titled = len(phrase) > 1 and is_proper(phrase[-1]) and is_person_noun(phrase[-2])
        return titled or is_person_noun(head(phrase))

    def learn_person(self, phrase: Words) -> None:
        name = bare_name(phrase)
        self.categories[name] = "person"
        if len(parts := name.split()) > 1 and parts[-1].istitle():
            self.full_names.setdefault(parts[-1], name)

    def remember(self, words: Words, clauses: list[Clause]) -> None:
        subject = clauses[0].subject if clauses else ()
        self.subject = owner_in(subject) or subject
        rest = clauses[0].rest if clauses and clauses[0].lemma == "be" else ()
        self.complement = (
            rest if rest[:1] == ("the",) and len(rest) <= 4 and any(map(is_proper, rest)) else ()
        )
        for clause in clauses:
            if clause.lemma == "be" and clause.rest[:1] and clause.rest[0] in ARTICLES:
                noun = head(clause.rest)
                if (name := bare_name(clause.subject)) and is_noun(noun) and noun not in _EMPTY_NOUNS:
                    self.nouns.setdefault(name, noun)
        name = bare_name(self.subject)
        opens_with_it = (
            self.at_the_top
            and not self.numbered
            and name
            and (not self._title or name in self._title or (not self.topic and name in self.nouns))
        )
        if opens_with_it or (name and name == bare_name(self.topic)):
            self.topic = self.subject  # with its article, if it takes one
        self.at_the_top = False
        if name and self.is_person(self.subject):
            self.person = self.subject
            if self.subject == self.topic:
                self.learn_person(self.subject)
        elif name:
            self.thing = self.subject
            self.person = self.person if self.person == self.topic else ()
        elif not clauses and (
            (not words and self.person != self.topic)
            or any(self.is_person((word,)) for word in words if (word,) != self.person and is_proper(word))
        ):
            self.person = ()  # someone else may have taken the floor


def noun_in_name(name: str) -> str:
    first, *others = name.lower().split()
    if others and first in _LEADING_NOUNS:
        return _LEADING_NOUNS[first]
    noun = first if others[:1] == ["of"] else others[-1] if others else ""
    return noun if noun in KINDS or noun in PLACE_NOUNS | LANDMARK_NOUNS else ""


def _sounds_personal(name: str) -> bool:
    parts = name.split()
    return 1 < len(parts) < 4 and all(part.istitle() and not is_common(part.lower()) for part in parts)
