"""Puts an article's own name in place of "we", "the company" and "the roof"."""

from .lexicon import inflect, is_noun, is_plural, verb_forms
from .nouns import KINDS
from .scene import Scene
from .tokens import (
    Words,
    bare_name,
    is_literal,
    is_number,
    without_possessive,
)
from .words import ARTICLES, FUNCTION_WORDS, MODALS


def named_as(phrase: Words, replaced: str) -> Words:
    possessive = replaced in ("its", "his", "her", "their") or without_possessive(replaced) != replaced
    mark = "'" if is_plural(phrase[-1].split()[-1].lower()) else "'s"
    return (*phrase[:-1], phrase[-1] + mark * possessive)


def name_the_speaker(words: Words, topic: Words) -> Words:
    """An organisation that writes about itself says "we" and "our"."""
    named: list[str] = []
    for at, word in enumerate(words):
        goes_on = words[0] == "we" and words[at - 1] == "and" and _opens_predicate(words[at:])
        if (
            at
            and (words[at - 1] == "we" or goes_on)
            and "past" not in verb_forms(word)
            and word not in MODALS
        ):
            singular = {"are": "is", "were": "was"}.get(word) or (
                inflect(verb_forms(word)["base"], "third")
                if "base" in verb_forms(word) and word != "be"
                else ""
            )
            if not singular:
                return words
            word = singular
        named += named_as(topic, "its" if word == "our" else word) if word in ("we", "our", "us") else [word]
    return tuple(named)


def _opens_predicate(words: Words) -> bool:
    takes_object = len(words) > 1 and (is_number(words[1]) or words[1] in ARTICLES or not is_noun(words[0]))
    return takes_object and "base" in verb_forms(words[0])


def name_the_kind(words: Words, scene: Scene) -> Words:
    """ "The bridge", after a bridge was named."""
    for at, word in enumerate(words[:-1] if not scene.numbered else ()):
        noun, after = without_possessive(words[at + 1]), words[at + 2] if at + 2 < len(words) else ""
        if word not in ("the", "this") or after == "of" or not is_noun(noun):
            continue
        is_modifier = noun == words[at + 1] and after and after not in FUNCTION_WORDS
        if is_modifier and not (
            (at < 4 or words[at - 1] == ",") and verb_forms(after).keys() & {"third", "past"}
        ):
            continue
        for thing in (scene.thing, scene.topic):
            known = scene.noun_for(thing) if thing and not scene.is_person(thing) else None
            in_its_name = bool(thing) and noun in thing[-1].lower().split()
            vague = (
                known in ("", "organisation", "place") and noun in KINDS and (at < 4 or thing == scene.topic)
            )
            unclaimed = vague or (in_its_name and "company" not in KINDS.get(known or "", ()))
            if known is not None and (noun == known or known in KINDS.get(noun, ()) or unclaimed):
                if bare_name(thing) not in scene.nouns:
                    scene.nouns[bare_name(thing)] = noun
                return (*words[:at], *named_as(thing, words[at + 1]), *words[at + 2 :])
    return words


def belonging_to_topic(subject: Words, scene: Scene) -> Words:
    """ "The roof", in an article that has spoken only of one mill, is that mill's."""
    if (
        not scene.topic
        or scene.thing != scene.topic
        or scene.is_person(scene.topic)
        or not 1 < len(subject) <= 4
    ):
        return subject
    plain = all(
        word.islower() and word not in FUNCTION_WORDS - {"first"} and not is_literal(word)
        for word in subject[1:]
    )
    if subject[0] == "the" and plain and subject[-1] not in KINDS:
        return (*subject, "of", *scene.topic)
    return subject
