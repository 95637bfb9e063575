"""Gaps for what a verb itself calls for: an object, a clause, an infinitive, or its own preposition."""

from .clauses import Clause
from .gap import Gap, thing_gap
from .lexicon import is_adjective, is_adverb, is_noun, is_plural, verb_forms
from .nouns import PLACE_NOUNS
from .scene import Scene
from .tokens import Words, bare_name, head, is_date, is_literal, is_proper
from .verbs import (
    INFINITIVE_VERBS,
    OBJECTLESS_VERBS,
    PERMITTING_VERBS,
    PLACING_VERBS,
    REPORTING_VERBS,
)
from .words import DETERMINERS, FUNCTION_WORDS, PARTICLES, PREPOSITIONS, STRANDABLE, TIME_UNITS, listed

_WHERE = listed("in at near inside within under beside off outside aboard on along above below")
_NAMING_VERBS = listed("call name nickname title rename")
_CONCRETE_VERBS = listed("make keep take give bring become have")  # clear enough when a name is the subject
_HIRING_VERBS = listed("appoint elect hire nominate")
_TELLING_VERBS = listed("warn inform notify alert contact prompt")
_COLOURS = listed(
    "red orange yellow green blue purple violet pink brown black white grey gray silver gold golden crimson "
    "scarlet amber turquoise indigo"
)
_NOT_PLACES = listed("way manner form format terms order case context time style honour honor memory")
_IDIOMS = listed(
    "order general addition particular default case fact turn example part place use sense care respect "
    "regard"
)


def opens_infinitive(words: Words) -> bool:
    if words[:1] != ("to",) or len(words) < 2:
        return False
    verb = words[2] if len(words) > 2 and words[1].endswith("ly") else words[1]
    return "base" in verb_forms(verb) and (not is_noun(verb) or (len(words) > 2 and words[2] != "on"))


def complement_gap(clause: Clause, scene: Scene, before: Words, phrase: Words, after: Words) -> Gap | None:
    first, lemma = phrase[0], clause.lemma
    if phrase[:2] == ("after", "by"):
        return thing_gap(True, "", phrase[:2], phrase[2:], after)
    if opens_infinitive(phrase) or (
        lemma == "be" and first == "to" and "base" in verb_forms(phrase[-1]) and len(phrase) == 2
    ):
        takes_one = (
            PERMITTING_VERBS | listed("design intend mean use") if clause.passive else INFINITIVE_VERBS
        )
        if lemma in takes_one and phrase[1] not in ("be", "have"):
            return Gap(("what",), (*before, "to"), phrase[1:], after, stand_in=("do",))
        return None
    if first == "that":
        says = lemma in REPORTING_VERBS and not clause.passive and len(phrase) > 3
        return Gap(("what",), before, phrase[1:] + after, lead=("that",)) if says else None
    if first in PREPOSITIONS:
        return _prepositional(clause, scene, before, phrase, after)
    if phrase[-1] in _COLOURS and len(phrase) <= 3 and (clause.passive or lemma == "be"):
        return Gap(("what colour", "which colour"), before, phrase, after)
    if clause.passive:
        given = lemma in listed("award give grant") and first in DETERMINERS
        return Gap(("what",), before, phrase, after) if lemma in _NAMING_VERBS or given else None
    if (
        lemma in _NAMING_VERBS
        and len(phrase) > 1
        and (at := next((at for at in (1, 2) if bare_name(phrase[:at])), 0))
    ):
        return Gap(("what",), phrase[:at], phrase[at:], after) if phrase[at:] else None
    if lemma in PERMITTING_VERBS and "to" in phrase[1:6] and opens_infinitive(phrase[phrase.index("to") :]):
        at = phrase.index("to") + 1
        return (
            None if phrase[at] == "be" else Gap(("what",), phrase[:at], phrase[at:], after, stand_in=("do",))
        )
    return _object(clause, scene, before, phrase, after)


def _object(clause: Clause, scene: Scene, before: Words, phrase: Words, after: Words) -> Gap | None:
    lemma = clause.lemma
    concrete = lemma in _CONCRETE_VERBS and scene.topic and phrase[0] not in ("its", "his", "her")
    concrete = concrete or (
        lemma in listed("start begin end leave find") and scene.topic and is_proper(head(phrase))
    )
    required = lemma in ("be", "have") and clause.modal in ("must", "should") and phrase[0] in ("a", "an")
    if (lemma in OBJECTLESS_VERBS and not concrete and not required) or not _opens_noun_phrase(phrase):
        return None
    if lemma == "have" and not required:
        described = [word for word in phrase[:-1] if word not in DETERMINERS]
        if described and len(phrase) <= 4 and FUNCTION_WORDS.isdisjoint(described) and is_noun(phrase[-1]):
            kinds = ("colour",) if described[-1] in _COLOURS else ("kind of", "sort of")
            return Gap(tuple(f"what {kind} {phrase[-1]}" for kind in kinds), before, phrase, after)
    named = is_proper(phrase[-1]) and len(phrase) <= 4
    noun = (
        scene.noun_for(phrase)
        if bare_name(phrase)
        else phrase[-2]
        if named and is_noun(phrase[-2:][0]) and not scene.numbered
        else ""
    )
    if lemma in _HIRING_VERBS or (lemma in _TELLING_VERBS and scene.is_person(phrase)):
        return Gap(("who",), before, phrase, after)
    return thing_gap(named and scene.is_person(phrase), noun, before, phrase, after)


def place_gap(clause: Clause, scene: Scene, before: Words, phrase: Words, after: Words) -> Gap | None:
    lead, value = phrase[:1], phrase[1:]
    noun = scene.noun_for(value) or head(value)
    is_place = noun in PLACE_NOUNS
    if (
        lead == ("to",)
        and clause.lemma in ("move", "travel", "emigrate", "return", "retire")
        and not before
        and not scene.numbered
    ):
        return Gap(("where",), lead, value, after)
    if lead[0] not in _WHERE or (clause.lemma, lead[0]) in (
        ("base", "on"),
        ("build", "on"),
        ("work", "on"),
        ("play", "on"),
    ):
        return None
    venue = scene.topic and lead[0] in ("at", "in") and is_proper(value[-1]) and clause.lemma != "write"
    if (
        not is_place
        and not venue
        and not (clause.lemma in PLACING_VERBS and _NOT_PLACES.isdisjoint(value[:5]))
    ):
        return None
    if any(word in TIME_UNITS or is_date(word) for word in value[:4]):
        return None
    asks = ("where", f"{lead[0]} which {noun}") if is_place else ("where",)
    return Gap(asks, before, value, after, lead, noun="" if scene.numbered else "the place where")


def _prepositional(clause: Clause, scene: Scene, before: Words, phrase: Words, after: Words) -> Gap | None:
    lead, value, lemma = phrase[:1], phrase[1:], clause.lemma
    if not value or (lead == ("as",) and "participle" in verb_forms(value[0])):
        return None
    if lemma == "be" and not before:
        placed = bare_name(clause.subject) and any(map(is_proper, value))
        return place_gap(clause, scene, before, phrase, after) if placed else None
    if lead == ("via",) or (lead == ("by",) and "gerund" in verb_forms(value[0])):
        return Gap(("how", "by what means"), before, value, after, lead)
    if not _opens_noun_phrase(value) or value[0] in _IDIOMS or {"mind", "perspective"} & set(value[:3]):
        return None
    if lemma != "be" and (gap := place_gap(clause, scene, before, phrase, after)):
        return gap
    usual = {
        "in": lemma in listed("result write specialise specialize participate invest wrap cover"),
        "by": clause.passive,
        "for": clause.passive
        or bool(before)
        or lemma in listed("call allow stand look search check account"),
        "to": lemma not in REPORTING_VERBS,
        "after": lemma == "name",
    }
    natural = usual.get(lead[0], lead[0] not in ("at", "over", "through", "under"))
    if lead[0] not in STRANDABLE or not (natural or (scene.topic and lead[0] not in ("by", "after"))):
        return None
    return thing_gap(
        scene.is_person(value) and lead[0] in ("by", "to", "after"), "", before + lead, value, after
    )


def _opens_noun_phrase(words: Words) -> bool:
    first = words[0]
    if first in DETERMINERS - {"no"} or is_proper(first) or is_literal(first):
        return True
    if first in FUNCTION_WORDS or first in PARTICLES or first in listed("itself themselves again more less"):
        return False
    if len(words) == 1 or words[1] in FUNCTION_WORDS - {"and", "or", ","}:
        return is_plural(first) or not (is_adverb(first) or (is_adjective(first) and not is_noun(first)))
    return not (first.endswith("ly") and is_adverb(first))
