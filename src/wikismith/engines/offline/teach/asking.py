"""Every question that one clause answers."""

from collections.abc import Iterator
from dataclasses import replace

from .asked import Asked
from .attributes import attribute_wordings
from .clauses import Clause
from .describing import attributes, definition, identity
from .fallbacks import conduct, how_many, polar, topic
from .gap import Gap
from .gaps import find_gaps
from .naming import belonging_to_topic
from .quantities import is_time
from .reversing import ask_for_owner, ask_for_subject
from .scene import Scene
from .standalone import is_clear, is_distinctive, is_identifiable, points_elsewhere
from .tokens import Words, bare_name, content_words, is_date, is_proper, text
from .wordings import about_the_rest
from .words import DIMENSIONS, FUNCTION_WORDS, POSSESSIVES, PRONOUNS, listed

_LONGEST_QUESTION = 22  # words
_CONNECTIVES = listed("also then thus therefore instead further still additionally simply since just")
_COMPARING = listed("different another same other similar")
_PURPOSE_VERBS = listed(
    "propose describe specify define present introduce outline document provide supersede replace depend"
)
_REASONS = listed("as since because")


def prepared(clause: Clause, scene: Scene) -> Clause:
    """Without what ties it to the sentence before."""
    helpers = tuple(word for word in clause.helpers if word not in _CONNECTIVES)
    clause = replace(clause, helpers=helpers, subject=belonging_to_topic(clause.subject, scene))
    if len(clause.frame) == 2 and is_time(clause.frame[1:]):
        return replace(clause, rest=clause.rest + clause.frame, frame=())
    scenery = (
        scene.topic
        and clause.frame[:1] not in (("if",), ("unless",), ("until",), ("before",))
        and not clause.modal
    )
    if scenery or (len(clause.frame) > 3 and clause.frame[0] in _REASONS):
        return replace(clause, frame=())
    return clause


def ask_about(clause: Clause, scene: Scene) -> list[Asked]:
    if not is_clear(clause.frame) or points_elsewhere(clause.rest):
        return []
    if clause.subject[:1] == ("the",) and clause.subject[-1] in scene.series:
        return []
    if clause.lemma == "be" and clause.rest[:1] in (("more",), ("less",)) and "than" not in clause.rest:
        return []
    if not clause.negated and clause.helpers[:1] in (("do",), ("does",), ("did",)):
        return []  # it answers something said before
    if clause.subject == (scene.document,) and clause.modal in ("must", "may"):
        return []  # "this document" was a file that the rule is about
    found = list(how_many(clause, scene))
    if found or not (is_identifiable(clause.subject) or _is_identified_by_rest(clause, scene)):
        return found
    if clause.modal not in ("might", "could", "would"):
        found = list(attributes(clause, scene))
        if not found:
            found = list(definition(clause, scene)) or list(identity(clause, scene))
            found += [*_rest(clause, scene), *ask_for_subject(clause, scene), *ask_for_owner(clause, scene)]
        found = _askable(found, clause) or _askable(list(conduct(clause)) or list(polar(clause)), clause)
    if not any(each.task != "reverse" for each in found):
        found += topic(clause, scene)
    return found


def _is_identified_by_rest(clause: Clause, scene: Scene) -> bool:
    """In an article on one thing, "the roof" and "admission" need only that thing's name."""
    return bool(scene.topic) and is_clear(clause.subject) and clause.subject[-1] not in FUNCTION_WORDS


def _askable(found: list[Asked], clause: Clause) -> list[Asked]:
    def gives_itself_away(asked: Asked) -> bool:
        return set(content_words(asked.answer)) <= {*asked.shown, *clause.frame}

    short = [each for each in found if len(each.shown) + len(clause.frame) <= _LONGEST_QUESTION]
    return [each for each in short if not gives_itself_away(each)]


def _rest(clause: Clause, scene: Scene) -> Iterator[Asked]:
    for gap in find_gaps(clause, scene):
        shown = (*clause.stated(), *gap.before, *gap.after)
        enough = 2 if scene.topic else 3
        specific = any(map(is_distinctive, shown)) or len(content_words(shown + clause.frame)) >= enough
        if not specific or gap.answer in ((), (scene.document,)) or gap.answer[0] in PRONOUNS - POSSESSIVES:
            continue
        nothing_else = not (gap.before or gap.after or clause.frame)
        if clause.subject == (scene.document,) and nothing_else and clause.lemma not in _PURPOSE_VERBS:
            continue  # a document uses, adds and requires many things
        if len(gap.answer) <= 4 and not _COMPARING.isdisjoint(gap.answer):
            continue
        if not is_clear(gap.before + gap.after, has_antecedent=True):
            continue
        wordings = list(about_the_rest(clause, gap))
        if not scene.numbered and any(map(is_proper, clause.subject)) and (brief := _briefly(gap)) != gap:
            wordings[1:] = about_the_rest(clause, brief)
        if label := _measure(clause, gap):
            be = "was" if clause.past else "is"
            wordings[1:1] = list(attribute_wordings(label, text(clause.subject), be, person=False))[:2]
        yield Asked("direct", wordings, gap.answer, shown)


def _measure(clause: Clause, gap: Gap) -> str:
    """The noun for what is asked: "length" for "how long"."""
    if clause.modal or gap.before:
        return ""
    if gap.asks[0] in ("how many inhabitants", "how many residents") and clause.lemma == "have":
        return "population"
    by_verb = {"cost": "price", "weigh": "weight"}.get(clause.lemma, "") if gap.asks[0] == "how much" else ""
    return DIMENSIONS.get(gap.answer[-1], by_verb) if gap.asks[0].startswith("how") else ""


def _briefly(gap: Gap) -> Gap:
    """People ask "when was it built?", not "when was it built by Ada in Leeds?"."""
    circumstances = ("in", "on", "at", "by") if gap.lead else ("in", "on", "at")

    def trimmed(words: Words) -> Words:
        for at, word in enumerate(words):
            value = words[at + 1 : at + 5]
            if word in circumstances and value and (is_date(value[0]) or any(map(is_proper, value))):
                stranded = words[-1:] if words[-1] in FUNCTION_WORDS else ()
                keeps_object = at > 0 and not bare_name(words[:at]) and not is_date(value[0])
                return words if keeps_object else words[:at] + stranded
        return words

    return replace(gap, before=trimmed(gap.before), after=trimmed(gap.after))
