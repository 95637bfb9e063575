"""What a document has said so far: enough to put names in place of "it", "she" and "the bridge"."""

import re

from ....core.lessons import TeachJob
from .clauses import Clause
from .lexicon import is_common, is_noun
from .tokens import Words, bare_name, head, head_end, is_proper, without_possessive
from .words import ARTICLES, DOCUMENT_NOUNS, FUNCTION_WORDS, PERSON_NOUNS, PLACE_NOUNS, listed

NUMBERED = re.compile(r"([A-Z]{2,})[ -]?\d+")
_PROFESSION = re.compile(r"\w{3,}(?:ist|ician|ographer|maker|smith|wright)")
_EMPTY_NOUNS = listed("kind type sort form part one member name way thing example set group")
_BY_CATEGORY = {"person": "person", "place": "place", "organisation": "organisation", "system": "system"}
_AFTER_EMPTY_IT = listed("to that whether if")


def is_person_noun(noun: str) -> bool:
    return noun in PERSON_NOUNS or noun.removesuffix("s") in PERSON_NOUNS or bool(_PROFESSION.fullmatch(noun))


class Scene:
    def __init__(self, job: TeachJob) -> None:
        self.names = {each.surface for each in job.names if is_proper(each.name)}
        self._categories = {each.name: each.category for each in job.names}
        self._categories |= {each.surface: each.category for each in job.names}
        self._full_names = {
            each.surface: each.name
            for each in job.names
            if each.category == "person" and each.surface in each.name.split()
        }
        self._nouns: dict[str, str] = {}  # what each name has been said to be
        self._subject: Words = ()  # of the sentence before
        self._person: Words = ()
        self.topic: Words = (job.title,) if job.title_is_topic else ()

        numbered = NUMBERED.fullmatch(job.title)
        self.numbered = bool(numbered)
        self.document = job.title if numbered else f'"{job.title}"' if job.title else ""
        self._document_nouns = DOCUMENT_NOUNS | ({numbered[1]} if numbered else set())
        if self.document:
            self._nouns[self.document] = numbered[1] if numbered else "document"

    def noun_for(self, phrase: Words) -> str:
        """What kind of thing a name stands for: "bridge", "person". Empty if that is not known."""
        name = bare_name(phrase) or " ".join(phrase)
        if name in self._nouns:
            return self._nouns[name]
        if numbered := NUMBERED.fullmatch(name):
            return numbered[1] if numbered[1] in self._document_nouns else ""
        category = self._categories.get(name, "")
        parts = name.lower().split()
        if category != "person" and len(parts) > 1 and bare_name(phrase):
            if parts[0] in listed("river lake mount isle") or (parts[1] == "of" and is_noun(parts[0])):
                return {"mount": "mountain", "isle": "island"}.get(parts[0], parts[0])
            if parts[-1] in PLACE_NOUNS or (phrase[0] == "the" and _names_its_kind(parts)):
                return parts[-1]
        return _BY_CATEGORY.get(category, "")

    def is_person(self, phrase: Words) -> bool:
        if name := bare_name(phrase):
            return self._categories.get(name) == "person" or is_person_noun(self._nouns.get(name, ""))
        if phrase and all(word in (",", "and") or is_proper(word) for word in phrase):
            return self.is_person(phrase[:1]) or self.is_person(phrase[-1:])
        return is_person_noun(head(phrase)) or (
            len(phrase) > 1 and is_proper(phrase[-1]) and is_person_noun(phrase[-2])
        )

    def resolve(self, words: Words) -> Words:
        words = tuple(self._full_names.get(word, word) for word in self._name_the_document(words))
        for start in (0, *(at + 1 for at, word in enumerate(words[:8]) if word == ",")):
            if resolved := self._resolve_opening(words[start:]):
                return words[:start] + resolved
        return self._name_the_topic(words)

    def _name_the_document(self, words: Words) -> Words:
        for at, word in enumerate(words[:-1]):
            noun = without_possessive(words[at + 1])
            own = word == "this" or (word == "the" and noun.isupper())
            if own and noun in self._document_nouns and self.document:
                named = self.document + words[at + 1][len(noun) :]
                return (*words[:at], named, *self._name_the_document(words[at + 2 :]))
        return words

    def _resolve_opening(self, words: Words) -> Words:
        opener = words[0] if words else ""
        if opener in ("he", "she", "his", "her"):
            meant = self._person or (self._subject if not self.noun_for(self._subject) else ())
        elif opener in ("it", "its") and not self.is_person(self._subject):
            empty = (
                opener == "it" and not _AFTER_EMPTY_IT.isdisjoint(words[2:7]) and not bare_name(self._subject)
            )
            empty |= words[1:2] in (("is",), ("would",), ("should",)) and not _AFTER_EMPTY_IT.isdisjoint(
                words[2:6]
            )
            meant = () if empty else self._subject
        else:
            return ()
        if not meant:
            return ()
        if opener in ("he", "she", "his", "her"):
            self._categories[bare_name(meant)] = "person"
        possessive = opener in ("its", "his", "her")
        return (*meant[:-1], meant[-1] + "'s" * possessive, *words[1:])

    def _name_the_topic(self, words: Words) -> Words:
        """ "The bridge", in an article on a bridge."""
        if not self.topic:
            return words
        nouns = {self.noun_for(self.topic), self.topic[-1].lower().split()[-1]} - {"", "person"}
        for at, word in enumerate(words[:-1]):
            noun, after = without_possessive(words[at + 1]), words[at + 2 : at + 3]
            modifies = bool(after) and noun == words[at + 1] and at > 0 and after[0] not in FUNCTION_WORDS
            if word == "the" and noun in nouns and after != ("of",) and not modifies:
                named = self.topic[-1] + words[at + 1][len(noun) :]
                return (*words[:at], *self.topic[:-1], named, *words[at + 2 :])
        return words

    def remember(self, clauses: list[Clause]) -> None:
        subject = clauses[0].subject if clauses else ()
        owner = next((at for at, word in enumerate(subject) if without_possessive(word) != word), None)
        if owner is not None:
            subject = (*subject[:owner], without_possessive(subject[owner]))
        self._subject = subject if bare_name(subject) or subject == (self.document,) else ()
        if self.topic and bare_name(subject) == bare_name(self.topic):
            self.topic = subject  # with its article, if it takes one
        for clause in clauses:
            if clause.lemma == "be" and clause.rest[:1] and clause.rest[0] in ARTICLES:
                noun = clause.rest[head_end(clause.rest) - 1]
                if (name := bare_name(clause.subject)) and is_noun(noun) and noun not in _EMPTY_NOUNS:
                    self._nouns.setdefault(name, noun)
        if self.is_person(self._subject):
            self._person = self._subject


def _names_its_kind(parts: list[str]) -> bool:
    """True of "the Forth Bridge", but not of "the Golden Hind"."""
    return is_noun(parts[-1]) and not is_common(parts[0])
