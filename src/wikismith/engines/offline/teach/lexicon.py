"""English words: their parts of speech and their forms."""

import csv
import gzip
from collections import defaultdict
from dataclasses import dataclass, field
from functools import cache
from importlib.metadata import distribution
from typing import Literal

Form = Literal["base", "past", "participle", "gerund", "third"]
_FORMS: tuple[Form, ...] = ("base", "past", "participle", "gerund", "third")
_IRREGULAR_PLURALS = frozenset({"people", "staff", "police", "cattle"})


@dataclass
class _Lexicon:
    lemmas: dict[str, dict[Form, str]] = field(default_factory=lambda: defaultdict(dict))
    verbs: dict[str, dict[Form, str]] = field(default_factory=dict)
    plurals: dict[str, str] = field(default_factory=dict)
    words: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))  # by part of speech


@cache
def _lexicon() -> _Lexicon:
    # Importing LemmInflect would load spaCy, which takes seconds. Only its word list is needed.
    path = distribution("lemminflect").locate_file("lemminflect/resources/infl_lu.csv.gz")
    lexicon = _Lexicon()
    with gzip.open(str(path), "rt", encoding="utf-8") as file:
        for lemma, part, *forms in csv.reader(file):
            lexicon.words[part].add(lemma)
            if part == "noun":
                lexicon.words["plural"].update(set(forms[0].split("/")) - {lemma})
                lexicon.plurals[lemma] = forms[0].split("/")[0]
            elif part == "verb" and len(forms) == 4:
                past, participle, gerund, third = forms
                spelled = dict(zip(_FORMS, (lemma, past, participle or past, gerund, third), strict=True))
                lexicon.verbs[lemma] = {form: each.split("/")[0] for form, each in spelled.items()}
                for form, spellings in spelled.items():
                    for spelling in spellings.split("/"):
                        lexicon.lemmas[spelling].setdefault(form, lemma)
            elif part == "adj":
                lexicon.words["adj"].update(filter(None, forms))
    return lexicon


def verb_forms(word: str) -> dict[Form, str]:
    """Each form that the word can be, with the verb that it is then a form of."""
    return _lexicon().lemmas.get(word, {})


def inflect(verb: str, form: Form) -> str:
    """`verb` may have a particle: "set up"."""
    head, *particles = verb.split()
    return " ".join([_lexicon().verbs[head][form], *particles])


def plural_of(phrase: str) -> str:
    *modifiers, noun = phrase.split()
    return " ".join([*modifiers, _lexicon().plurals.get(noun) or noun])


def is_plural(word: str) -> bool:
    word = word.rpartition("-")[2]
    if word in _IRREGULAR_PLURALS or word in _lexicon().words["plural"]:
        return True
    regular = word.isalpha() and word.endswith("s") and not word.endswith(("ss", "us", "is"))
    return regular and (word.islower() or word[:-1].isupper()) and not is_common(word)


def is_noun(word: str) -> bool:
    return word in _lexicon().words["noun"] or word in _lexicon().words["plural"]


def is_adjective(word: str) -> bool:
    return word in _lexicon().words["adj"]


def is_adverb(word: str) -> bool:
    return word in _lexicon().words["adv"]


def is_common(word: str) -> bool:
    return is_noun(word) or is_adjective(word) or is_adverb(word) or bool(verb_forms(word))
