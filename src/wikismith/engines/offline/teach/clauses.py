"""One clause: its subject, its verbs and the rest."""

from dataclasses import dataclass, replace

from .lexicon import Form, inflect, is_adjective, is_adverb, is_noun, verb_forms
from .tokens import Words, is_plural_phrase, text
from .words import (
    ADVERBS,
    AUXILIARIES,
    BE,
    MODALS,
)


@dataclass(frozen=True)
class Clause:
    subject: Words
    helpers: Words  # auxiliaries and adverbs, up to the main verb
    verb: str  # as written
    lemma: str
    form: Form
    rest: Words
    frame: Words = ()  # what stands before the subject: "if the file is missing"

    @property
    def verbs(self) -> Words:
        return (*self.helpers, self.verb)

    @property
    def auxiliary(self) -> str:
        candidates = self.verbs if self.lemma == "be" else self.helpers
        return next((word for word in candidates if word in AUXILIARIES), "")

    @property
    def modal(self) -> str:
        return self.auxiliary if self.auxiliary in MODALS else ""

    @property
    def passive(self) -> bool:
        return self.form == "participle" and not BE.isdisjoint(self.helpers)

    @property
    def negated(self) -> bool:
        return not {"not", "never"}.isdisjoint(self.helpers) or self.rest[:1] in (
            ("not",),
            ("no",),
            ("never",),
        )

    @property
    def past(self) -> bool:
        return self.form == "past" or self.auxiliary in ("was", "were", "had", "did")

    @property
    def plural(self) -> bool:
        if self.auxiliary in ("are", "were", "have", "do") or (not self.auxiliary and self.form == "base"):
            return True
        singular = self.auxiliary in ("is", "was", "has", "does") or (self.form == "third" and not self.modal)
        return not singular and is_plural_phrase(self.subject)

    def stated(self) -> Words:
        return (*self.subject, *self.verbs)

    def inverted(self) -> Words:
        """As a question has it: "does Billing use"."""
        if self.auxiliary:
            at = self.verbs.index(self.auxiliary)
            return (self.auxiliary, *self.subject, *self.verbs[:at], *self.verbs[at + 1 :])
        do = {"past": "did", "third": "does"}.get(self.form, "do")
        return (do, *self.subject, *self.helpers, inflect(self.lemma, "base"))

    def with_verb(self, lemma: str) -> "Clause":
        return replace(self, lemma=lemma, verb=inflect(lemma, self.form))

    def __str__(self) -> str:
        return text(self.frame and (*self.frame, ","), self.stated(), self.rest)


def with_predicate(subject: Words, words: Words) -> Clause | None:
    """The clause, if `words` begin with a finite verb."""
    expected: tuple[Form, ...] = ("third", "past", "base")
    found = None
    for at, word in enumerate(words):
        if is_verbal_adverb(word):
            continue
        if word in MODALS and found is None:
            expected = ("base",)
            continue
        forms = verb_forms(word)
        form = next((each for each in expected if each in forms), None)
        if word in BE and (found is None or found.lemma in ("be", "have")):
            found = Clause(
                subject, words[:at], word, "be", "past" if word[0] == "w" else "third", words[at + 1 :]
            )
        elif form and not (found and form == "gerund" and is_noun(word) and found.lemma != "be"):
            found = Clause(subject, words[:at], word, forms[form], form, words[at + 1 :])
        else:
            break
        following: dict[str, tuple[Form, ...]] = {
            "be": ("participle",),
            "have": ("participle",),
            "do": ("base",),
        }
        if not (expected := following.get(found.lemma, ())):
            break
    if found and found.lemma == "take" and found.rest[:1] == ("place",):
        return replace(found, verb=f"{found.verb} place", lemma="take place", rest=found.rest[1:])
    return found


def is_verbal_adverb(word: str) -> bool:
    return word in ADVERBS or (
        word.endswith("ly")
        and word.islower()
        and not is_noun(word)
        and not verb_forms(word)
        and (is_adverb(word) or not is_adjective(word))
    )
