"""Questions for clauses in which no single phrase can be asked for."""

from collections.abc import Iterator
from dataclasses import replace

from .asked import Asked
from .clauses import Clause
from .gap import Gap
from .gaps import take_condition
from .lexicon import Form, inflect, is_noun, is_plural, verb_forms
from .scene import Scene
from .standalone import is_clear, is_unnamed
from .tokens import (
    bare_name,
    content_words,
    head_end,
    is_literal,
    is_number,
    is_proper,
    label_and_owner,
    text,
)
from .wordings import BLANK, about_the_rest, cloze, request, yes_or_no
from .words import APPROXIMATIONS, CONDITIONS, FUNCTION_WORDS, RELATIVES, SUBORDINATORS, VAGUE, listed

_LONGEST_POLAR = 18  # words
_LONGEST_TOPIC = 10
_MOST_MENTIONS = 4
_DO: dict[str, Form] = {"do": "base", "does": "third", "did": "past"}
_PREVENTING = listed("avoid prevent")
_COMPLICATIONS = (SUBORDINATORS | RELATIVES | listed(", and but only either")) - listed("if when as than")


def how_many(clause: Clause, scene: Scene) -> Iterator[Asked]:
    counted, predicate = clause.subject, (*clause.verbs, *clause.rest)
    if counted == ("there",) and clause.rest:
        end = head_end(clause.rest[1:]) + 1
        counted, predicate = clause.rest[:end], (clause.verb, "there", *clause.rest[end:])
    end = 1 + (counted[0] in APPROXIMATIONS)
    things = counted[end:]
    if not things or not is_number(counted[end - 1]) or not is_plural(things[-1]) or clause.negated:
        return
    rest = tuple(word for word in predicate if word != "there")
    if (
        (scene.topic or any(map(is_proper, rest)))
        and is_clear(rest)
        and is_clear(things)
        and things[0] != "of"
    ):
        what = text(things)
        wordings = [
            f"how many {what} {text(predicate)}?",
            f"what is the number of {what} that {text(rest)}?",
            request(f"how many {what} {text(rest)}"),
            cloze((BLANK, what), rest),
        ]
        yield Asked("direct", wordings, counted[:end], (*things, *rest))


def conduct(clause: Clause) -> Iterator[Asked]:
    """What someone must do in a stated case."""
    rest, condition = take_condition(clause.rest)
    conditional = condition or (clause.frame and clause.frame[0] in CONDITIONS)
    if not conditional or clause.modal not in ("must", "should", "shall", "will") or clause.negated:
        return
    if clause.lemma not in ("be", "have") and not clause.passive and is_clear(condition, has_antecedent=True):
        doing = replace(clause, helpers=(clause.modal,), verb="do", lemma="do")
        gap = Gap(("what",), (), (clause.verb, *rest), condition)
        wordings = [each for each in about_the_rest(doing, gap) if BLANK not in each]
        yield Asked("direct", wordings, gap.answer, (*clause.subject, *condition))


def polar(clause: Clause) -> Iterator[Asked]:
    """A rule or a denial."""
    denies = "not" in clause.helpers
    if not (denies or clause.modal in ("must", "should", "may", "can")) or clause.negated != denies:
        return
    shown = (*clause.subject, clause.verb, *clause.rest)
    if not is_clear(clause.rest, has_antecedent=True) or not _COMPLICATIONS.isdisjoint(
        clause.rest + clause.helpers
    ):
        return
    if len(content_words(shown)) < 4 or len(shown) > _LONGEST_POLAR or shown[-1] in FUNCTION_WORDS:
        return
    if "another" in clause.rest[:2] or (denies and not _PREVENTING.isdisjoint(clause.rest)):
        return  # in "must not use X to avoid Y", the purpose is the ban's
    if clause.lemma in ("wish", "want", "seem", "need") and clause.modal == "may":
        return
    if denies and (clause.modal == "may" or "as" in clause.rest or len(clause.helpers) > 3):
        return
    helpers = tuple(word for word in clause.helpers if word not in ("not", "yet"))
    positive = replace(clause, helpers=helpers)
    if helpers and (form := _DO.get(helpers[0])):
        positive = replace(clause, helpers=helpers[1:], form=form, verb=inflect(clause.lemma, form))
    elif clause.modal == "may" or (clause.modal in ("must", "shall") and denies):
        positive = replace(clause, helpers=tuple("can" if word == clause.modal else word for word in helpers))
    reply = "No" if denies else "Yes"
    yield Asked("direct", list(yes_or_no(positive)), (reply,), shown, reply=f"{reply}. ")


def topic(clause: Clause, scene: Scene) -> Iterator[Asked]:
    """What a document says about a subject that is specific enough to ask by."""
    subject, answer = clause.subject, (clause.verb, *clause.rest)
    about, source = text(subject), scene.document
    if len(subject) > _LONGEST_TOPIC or len(content_words(answer)) < 2:
        return
    parts = label_and_owner(subject)
    if parts and bare_name(parts[1]) and not scene.numbered:
        wordings = [
            f"what is known about {about}?",
            f"describe {about}.",
            f"what {'are' if clause.plural else 'is'} {about} like?",
            f"can you tell me something about {about}?",
        ]
        yield Asked("direct", wordings, answer, subject)
        return
    content = content_words(subject)
    specific = any(map(is_literal, subject)) or len(content) >= 2 or any(map(is_proper, subject))
    specific &= not is_number(subject[0]) and not (
        bare_name(subject) and (scene.is_person(subject) or not scene.numbered)
    )
    # A document says many things about what it often mentions, and nobody could tell which is wanted.
    specific &= scene.times_mentioned(subject) <= _MOST_MENTIONS
    opens_well = subject[0] not in listed(
        "each every all any no some several many"
    ) and "gerund" not in verb_forms(subject[0])
    opens_well &= not is_unnamed(answer)
    # The verb may have been found too early, inside the real subject.
    opens_well &= RELATIVES.isdisjoint(subject) and subject[-1] not in VAGUE
    opens_well &= is_noun(subject[0]) or "base" not in verb_forms(subject[0].lower())
    if (
        source
        and not scene.topic
        and specific
        and opens_well
        and not any(word.startswith(source) for word in subject)
    ):
        rule = clause.modal in ("must", "shall")
        wordings = [
            f"what does {source} say about {about}?",
            f"what rule does {source} set for {about}?"
            if rule
            else f"what point does {source} make about {about}?",
            f"summarise what {source} has to say on {about}.",
            f"I am reading {source}. What should I know about {about}?",
            f"regarding {about}, what does {source} {'call for' if rule else 'state'}?",
            f"what can I learn about {about} from {source}?",
        ]
        yield Asked("direct", wordings, answer, (*subject, source), framed=False)
