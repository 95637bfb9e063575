"""Puts names in place of "it", "she" and "this proposal", where that is safe."""

from .lexicon import verb_forms
from .naming import name_the_kind, name_the_speaker, named_as
from .nouns import KINDS, PLACE_NOUNS
from .scene import Scene
from .standalone import is_identifiable
from .tokens import (
    Words,
    bare_name,
    is_plural_phrase,
    is_proper,
    owner_in,
    without_possessive,
)
from .words import ARTICLES, PREPOSITIONS, SUBORDINATORS, listed

_AFTER_EMPTY_IT = listed("to that whether if")
_ABOUT_A_PERSON = listed("he she his her")
_NAMED_BY_HEADING = listed("field key table option hook file command attribute function method endpoint")
_LONGEST_OPENING = 14
_LONGEST_ANTECEDENT = 5


def resolve(words: Words, scene: Scene, heading: str) -> Words:
    words = tuple(_in_full(word, scene) for word in _name_the_document(words, scene))
    if (
        words[0] == "this"
        and words[1:]
        and words[1] in _NAMED_BY_HEADING
        and " " not in heading
        and ("`" in heading or "-" in heading)
    ):
        return ("the", heading, *words[1:])
    if (
        words[0] == "the"
        and words[2:3] == ("of",)
        and bare_name(words[3:4])
        and words[1] in KINDS
        and words[1] in PLACE_NOUNS
    ):
        scene.nouns.setdefault(words[3], words[1])
        words = words[3:]  # "the town of Leeds" is Leeds
    if scene.topic and not scene.is_person(scene.topic):
        scene.says_we |= not {"we", "our"}.isdisjoint(words)
        words = name_the_speaker(words, scene.topic)
    starts = [at + 1 for at, word in enumerate(words[:_LONGEST_OPENING]) if word == ","]
    starts += [2] if words[0] in ("in", "on", "since", "each", "every") else []
    for start in (0, *starts):
        named_before = words[0] in SUBORDINATORS and any(
            is_proper(word) or (word in ARTICLES and not scene.topic) for word in words[:start]
        )
        if not named_before and (resolved := _pronoun(words[start:], scene)):
            return name_the_kind(words[:start] + resolved, scene)
    return name_the_kind(_object_pronoun(words, scene), scene)


def _in_full(word: str, scene: Scene) -> str:
    name = without_possessive(word)
    if (
        name != word
        and scene.topic
        and scene.topic[-1].split()[0] == name
        and "company" in KINDS.get(scene.noun_for(scene.topic), ())
    ):
        return scene.topic[-1] + word[len(name) :]
    return scene.full_names.get(name, name) + word[len(name) :]


def _name_the_document(words: Words, scene: Scene) -> Words:
    for at, word in enumerate(words[:-1]):
        noun = without_possessive(words[at + 1])
        own = word == "this" or (word == "the" and noun.isupper() and at == 0)
        if own and noun in scene.document_nouns and scene.document:
            named = named_as((scene.document,), words[at + 1])
            return (*words[:at], *named, *_name_the_document(words[at + 2 :], scene))
    return words


def _pronoun(words: Words, scene: Scene) -> Words:
    opener, before = words[0] if words else "", scene.subject
    if _is_ship(scene.topic, opener, scene) and not (before and scene.is_person(before)):
        meant = scene.topic
    elif opener in _ABOUT_A_PERSON:
        fresh = bare_name(before) and len(before) == 1 and not scene.noun_for(before)
        topic = (
            scene.topic
            if len(scene.topic) == 1
            and scene.thing == scene.topic
            and (not scene.noun_for(scene.topic) or scene.is_person(scene.topic))
            else ()
        )
        if meant := before if fresh and (" " in before[0] or not scene.person) else scene.person or topic:
            scene.learn_person(meant)
    elif opener in ("it", "its", "they"):
        stated_to_be = words[1:2] in (("is",), ("would",), ("should",), ("may",), ("seems",), ("was",))
        empty = stated_to_be and not _AFTER_EMPTY_IT.isdisjoint(words[2 : 4 if scene.topic else 7])
        meant = () if opener == "it" and empty else _antecedent(opener, scene)
    else:
        return ()
    return (*named_as(meant, opener), *words[1:]) if meant else ()


def _antecedent(pronoun: str, scene: Scene) -> Words:
    before = scene.subject
    named = bare_name(before) or before == (scene.document,)
    if pronoun != "they" and scene.says_we and before == scene.topic and scene.complement:
        return scene.complement  # whoever says "we" is not "it"
    surely_known = scene.noun_for(before) or (scene.topic and before != scene.topic)
    if pronoun != "they" and named and not (surely_known and scene.is_person(before)):
        return before
    if pronoun != "they" and scene.topic:
        # An article comes back to its subject.
        return scene.thing if scene.thing and not scene.is_person(scene.thing) else ()
    agrees = 0 < len(before) <= _LONGEST_ANTECEDENT and (pronoun == "they") == is_plural_phrase(before)
    return before if agrees and not named and is_identifiable(before) else ()


def _object_pronoun(words: Words, scene: Scene) -> Words:
    """ "Ada invented it", in an article on the thing."""
    at = words.index("it") if "it" in words[2:7] else 0
    follows_verb = at and (verb_forms(words[at - 1]) or words[at - 1] in PREPOSITIONS)
    thing = scene.thing
    if (
        follows_verb
        and scene.topic
        and thing
        and not scene.is_person(thing)
        and thing[-1] not in words
        and "to" not in words[at:]
    ):
        return (*words[:at], *thing, *words[at + 1 :])
    return words


def with_owner(subject: Words, main: Words, scene: Scene) -> Words:
    """A later clause's "its director" or "she": the main clause's subject, or else the article's."""
    if subject[0] not in ("it", "its", "he", "she", "his", "her") or subject == main:
        return subject
    own = main if bare_name(main) else owner_in(main) if len(subject) > 1 else ()
    if not own and subject[0] == "its" and len(main) <= 3 and any(map(is_proper, main)):
        own = scene.topic if "and" in main else main
    for meant in (own, scene.topic) if own else ():
        if meant and (scene.is_person(meant) or _is_ship(meant, subject[0], scene)) == (
            subject[0] in _ABOUT_A_PERSON
        ):
            return (*named_as(meant, subject[0]), *subject[1:])
    return subject


def _is_ship(name: Words, pronoun: str, scene: Scene) -> bool:
    return pronoun in ("she", "her") and bool(name) and scene.noun_for(name) in KINDS["ship"]
