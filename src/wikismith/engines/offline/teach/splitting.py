"""The simple clauses that a sentence states."""

from collections.abc import Iterator
from dataclasses import replace

from .asides import after_a_comma, inside_description, is_participial, said_of, titled_name
from .clauses import Clause, is_verbal_adverb, with_predicate
from .lexicon import inflect, is_adjective, is_noun, verb_forms
from .openings import CONCESSIONS, described, is_frame, take_frame
from .parsing import parse_clause
from .tokens import Words, bare_name, is_date, is_number, is_proper, parts_adjectives
from .verbs import SELF_ACTING_VERBS
from .words import (
    ARTICLES,
    AUXILIARIES,
    DETERMINERS,
    POSSESSIVES,
    PREPOSITIONS,
    RELATIVES,
    SUBORDINATORS,
    listed,
)

_ASIDES = listed("but so and which who where while whereas although though as since with e.g. i.e. such")


def simple_clauses(words: Words) -> list[Clause]:
    """The main clause first. Empty if that one is not understood."""
    frame, words = take_frame(words)
    aside, words = _take_aside(words)
    main = parse_clause(words)
    if main is None or (frame and not is_frame(frame)):
        return []
    whole: list[Clause | None] = []
    if _is_names(aside) and not bare_name(main.subject):
        main, aside = replace(main, subject=aside), ()  # "two sisters, Ada and Eve Orr, began"
    elif (name := titled_name(aside)) and not bare_name(main.subject):
        # "Its mayor, Greta Olm, was elected" says who the mayor is, and then speaks of her.
        whole.append(with_predicate(main.subject, ("is" if not main.past or main.passive else "was", *aside)))
        main, aside = replace(main, subject=name), ()
    fronted = said_of(main.subject, frame, main.past) if is_participial(frame) else described(main, frame)
    set_apart = is_participial(frame) or fronted or (frame and frame[0] in CONCESSIONS)
    if (
        frame[:1] in (("when",), ("after",))
        and main.past
        and (event := parse_clause(frame[1:]))
        and event.past
    ):
        fronted = event if any(map(is_date, frame)) else None
    whole += [
        replace(main, frame=() if set_apart else frame),
        fronted,
        said_of(main.subject, aside, main.past) if "except" not in main.subject else None,
    ]
    clauses = [part for each in filter(None, whole) for part in _coordinated(each)]
    inside = filter(None, map(inside_description, clauses))
    return clauses + [part for each in inside for part in _coordinated(each)]


def _is_names(words: Words) -> bool:
    return len(words) == 3 and words[1] == "and" and is_proper(words[0]) and is_proper(words[2])


def _take_aside(words: Words) -> tuple[Words, Words]:
    """What stands between commas after a name: "Ada Byron, a mathematician, wrote"."""
    commas = [at for at, word in enumerate(words) if word == ","]
    if len(commas) > 1 and commas[0] <= 6:
        name, aside, rest = words[: commas[0]], words[commas[0] + 1 : commas[1]], words[commas[1] + 1 :]
        describes = bare_name(name) or (
            aside
            and (
                titled_name(aside)
                or _is_names(aside)
                or is_participial(aside)
                or aside[0] in ("who", "which")
            )
            and not parse_clause(name)
        )
        if name and aside and describes and with_predicate(name, rest):
            return aside, name + rest
    return (), words


def _coordinated(clause: Clause) -> Iterator[Clause]:
    rest = clause.rest
    for at, word in enumerate(rest):
        joins = word in ("and", "but") or (
            word in ("while", "whereas")
            and rest[at - 1] == ","
            and not DETERMINERS.isdisjoint(rest[at + 1 : at + 2])
        )
        if not joins and (word in RELATIVES or word in SUBORDINATORS - PREPOSITIONS):
            break
        if joins and at and (second := _second_clause(clause, rest[at + 1 :], rest[at - 1])):
            yield from _coordinated(replace(clause, rest=rest[: at - (rest[at - 1] == ",")]))
            yield from _coordinated(second)
            return
    yield _without_tail(clause)
    if aside := after_a_comma(clause):
        yield from _coordinated(aside)


def _second_clause(first: Clause, words: Words, last: str) -> Clause | None:
    if len(words) < 2:
        return None
    opener, after = words[1:3] if is_verbal_adverb(words[0]) and words[2:] else words[:2]
    forms = verb_forms(opener)
    shares_auxiliary = "participle" in forms and not (forms["participle"] in SELF_ACTING_VERBS and first.past)
    if first.passive and shares_auxiliary and after in PREPOSITIONS:
        return with_predicate(first.subject, first.helpers + words) if not first.negated else None
    takes_object = (
        after in DETERMINERS
        or is_number(after)
        or after == "them"
        or not after.islower()
        or after in PREPOSITIONS - {"of"}
    )
    ends_a_phrase = is_proper(last) or any(map(is_number, first.rest[:3]))
    takes_object |= ends_a_phrase and first.form == "third" and "third" in forms and is_noun(after)
    finite = ("third" in forms or "past" in forms) and not first.modal
    modified = is_adjective(after) or is_verbal_adverb(after)
    if first.form == "base" and not first.auxiliary and "base" in forms and modified:
        return with_predicate(first.subject, words)
    if opener in AUXILIARIES or (finite and (takes_object or not (is_noun(opener) or "participle" in forms))):
        if is_noun(opener) and opener not in AUXILIARIES and after in PREPOSITIONS and not ends_a_phrase:
            return None
        second = with_predicate(first.subject, words)
        return second and replace(second, frame=first.frame if first.modal else ())
    if "gerund" in forms and first.passive and is_proper(after):
        return with_predicate(first.subject, (inflect(forms["gerund"], "third"), *words[1:]))
    if opener in ("it", "he", "she") and bare_name(first.subject):
        return with_predicate(words[:1], words[1:])
    if last == "," or opener in ARTICLES | POSSESSIVES or not AUXILIARIES.isdisjoint(words[1:5]):
        second = parse_clause(words)
        if second and not second.auxiliary and is_noun(second.verb) and PREPOSITIONS & set(second.rest[:1]):
            return None  # the last of a list of nouns
        return second and replace(second, frame=first.frame if first.modal else ())
    return None


def _without_tail(clause: Clause) -> Clause:
    """Without what a comma sets apart. A list's commas stay."""
    rest = clause.rest
    for at, word in enumerate(rest):
        if word != ",":
            continue
        after = rest[at + 1 :]
        if at == 2 and rest[0] in ("a", "an") and clause.lemma != "be" and bare_name(after):
            return replace(clause, rest=("the", rest[1], *after))  # "wrote a memoir, Ashes"
        if after[:1] and after[0] in ("if", "unless", "because", "to"):
            return _without_tail(replace(clause, rest=rest[:at] + after))
        in_list = not {"and", "or"}.isdisjoint(after[:8]) and AUXILIARIES.isdisjoint(after)
        in_list &= bool(after) and (after[0] not in _ASIDES | PREPOSITIONS or "," in rest[:at])
        between_adjectives = at > 0 and is_adjective(rest[at - 1]) and not is_noun(rest[at - 1])
        between_adjectives |= "," in rest[max(0, at - 3) : at] and not is_noun(rest[at - 1])
        if not (in_list or between_adjectives or parts_adjectives(rest, at)):
            return replace(clause, rest=rest[:at])
    return clause
