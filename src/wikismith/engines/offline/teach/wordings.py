"""The ways to put one question: by its word order, its question word, its verb and its voice.

A wording starts in lower case, ends in its own mark, and has no source attached yet.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import xxhash

from .clauses import Clause
from .gap import Gap
from .lexicon import Form, inflect, verb_forms
from .tokens import Words, bare_name, capitalised, is_proper, text
from .verbs import DOERS, OBJECTLESS_VERBS, SYNONYMS
from .words import PREPOSITIONS

BLANK = "____"
YES_OR_NO = " Please answer yes or no."
_SHORT = 12  # words; a longer question with its question word at the end is hard to follow
_REQUESTS = (
    "tell me {}.",
    "do you know {}?",
    "can you tell me {}?",
    "I'd like to know {}.",
    "could you say {}?",
    "remind me {}.",
)
_CLOZES = ("fill in the blank: {}.", "complete this statement: {}.", "what goes in the gap? {}.")
_FIXED_PHRASES = {
    ("choose", "to"),
    ("propose", "to"),
    ("compose", "of"),
    ("describe", "as"),
    ("plan", "for"),
    ("specify", "that"),
}
_MODAL_PHRASES = {
    "must": ("required",),
    "shall": ("required",),
    "should": ("supposed", "expected"),
    "will": ("going",),
}


def rotated(choices: Sequence[str], seed: str) -> list[str]:
    start = xxhash.xxh32_intdigest(seed.encode("utf-8", "replace")) % len(choices)
    return [*choices[start:], *choices[:start]]


def pick(choices: Sequence[str], seed: str) -> str:
    return rotated(choices, seed)[0]


def request(embedded: str) -> str:
    return pick(_REQUESTS, embedded).format(embedded)


def is_request(wording: str) -> bool:
    return wording.startswith(("I have read that ", *(each.partition("{")[0] for each in _REQUESTS)))


def cloze(*parts: Words) -> str:
    sentence = text(*parts)
    template = pick(_CLOZES, sentence)
    return template.format(capitalised(sentence) if "? " in template else sentence)


def paraphrases(clause: Clause) -> list[Clause]:
    """The same clause with another verb or modal."""
    found = []
    if clause.helpers[:1] == (clause.modal,) and not clause.negated:
        be = "are" if clause.plural else "is"
        found += [
            replace(clause, helpers=(be, phrase, "to", *clause.helpers[1:]))
            for phrase in _MODAL_PHRASES.get(clause.modal, ())
        ]
        if clause.modal == "must":
            onward = text(clause.verbs[1:])
            form: Form = "base" if clause.plural else "third"
            lemma = f"have to {onward}"
            found.append(replace(clause, helpers=(), verb=inflect(lemma, form), lemma=lemma, form=form))
    synonyms = SYNONYMS.get(clause.lemma, ())
    if (clause.lemma, *clause.rest[:1]) in _FIXED_PHRASES or (clause.lemma == "aim" and clause.passive):
        synonyms = ()
    return [clause.with_verb(verb) for verb in synonyms] + found


def about_the_rest(clause: Clause, gap: Gap) -> Iterator[str]:
    """Questions for something after the verb."""
    ask, *other_asks = gap.asks
    left = (*gap.before, *gap.stand_in, *gap.after)
    others = paraphrases(clause)
    yield from _by_agent(clause, gap)
    yield f"{text([ask], clause.inverted(), left)}?"
    if gap.lead and bare_name(gap.before) and _can_be_passive(clause):
        be, *verbs = _passive_verbs(clause)
        yield from (f"{text([each, be], gap.before, verbs)}?" for each in gap.asks[:2])
    for number, other in enumerate(others[:2]):
        yield f"{text([gap.asks[(number + 1) % len(gap.asks)]], other.inverted(), left)}?"
    for other_ask in other_asks:
        yield f"{text([other_ask], clause.inverted(), left)}?"
    yield request(text([ask], clause.stated(), left))
    if gap.noun:
        order = "name" if gap.noun.endswith(" that") and "number" not in gap.noun else "give"
        yield f"{text([order, gap.noun], (others[-1] if others else clause).stated(), left)}."
    if gap.before[-1:] and gap.before[-1] in PREPOSITIONS - {"as", "of", "after"} and not gap.stand_in:
        fronted = (gap.before[-1], "whom" if ask == "who" else gap.asks[-1])
        yield f"{text(fronted, clause.inverted(), gap.before[:-1], gap.after)}?"
    if ask == "what" and not gap.before and not gap.lead and _can_be_passive(clause):
        yield f"{text([ask], _passive_verbs(clause), ['by'], clause.subject, gap.after)}?"
    whole = (*clause.stated(), *gap.before)
    if len(whole) <= _SHORT and not gap.after and not clause.frame and ask not in ("why", "how"):
        in_place = "whom" if ask == "who" else gap.asks[1] if gap.lead and other_asks else ask
        yield f"{text(whole, gap.stand_in, [in_place])}?"
    if not (gap.asks[0].startswith("how many") and gap.noun):
        yield cloze(whole, gap.lead, (BLANK,), gap.after)
    if (
        ask in ("what", "who", "when", "where")
        and len(whole) + len(gap.after) <= _SHORT // 2
        and not gap.before
    ):
        yield f"{text([ask, 'was' if clause.past else 'is', 'it that'], clause.stated(), left)}?"
    if others:
        yield request(text([gap.asks[-1]], others[0].stated(), left))


def about_the_subject(clause: Clause, asks: Sequence[str], noun: str) -> Iterator[str]:
    """Questions for a singular subject."""
    ask, typed = asks[0], asks[-1]
    relative = "who" if ask == "who" else "that"
    predicate = (*clause.verbs, *clause.rest)
    others = [(*other.verbs, *other.rest) for other in paraphrases(clause)] or [predicate]
    yield f"{text([ask], predicate)}?"
    yield f"{text([typed], others[0])}?"
    if bare_name(clause.rest) and _can_be_passive(clause):
        be, *verbs = _passive_verbs(clause)
        yield f"{text([ask, be], clause.rest, verbs, ['by'])}?"
        if clause.lemma in DOERS and ask == "who":
            yield f"{text([ask, be, 'the', DOERS[clause.lemma], 'of'], clause.rest)}?"
    by_a_name = clause.rest[0] == "by" and len(clause.rest) <= 4 and is_proper(clause.rest[-1])
    if by_a_name and clause.passive and (active := _active(clause, clause.rest[1:])):
        yield f"{text([ask], active.inverted())}?"
        yield f"{text(active.stated(), [typed])}?"
        yield request(text(["who" if ask == "who" else "what"], active.stated()))
    if noun:
        yield f"{text(['name the', noun, relative], predicate)}."
    yield cloze((BLANK,), predicate)
    if noun:
        yield f"{text(['what is the name of the', noun, relative], others[-1])}?"
    if len(predicate) <= _SHORT and not clause.modal:
        yield f"{text([ask, 'was' if clause.past else 'is', 'it that'], others[-1])}?"
    if others[0] != predicate:
        yield request(text([ask], others[0]))


def yes_or_no(clause: Clause) -> Iterator[str]:
    """`clause` is the positive form."""
    yield f"{text(clause.inverted(), clause.rest)}?"
    for other in paraphrases(clause)[:2]:
        yield f"{text(other.inverted(), other.rest)}?"
    yield request(text(["whether"], clause.stated(), clause.rest))
    if "any" not in clause.rest:  # which needs a question or a denial around it
        yield from _confirmations(text(clause.stated(), clause.rest))
    yield f"{text(clause.inverted(), clause.rest)}?{YES_OR_NO}"


def _confirmations(statement: str) -> Iterator[str]:
    yield f"is it the case that {statement}?"
    yield f"{statement}, correct?"
    yield f"I have read that {statement}. Is that right?"


def _by_agent(clause: Clause, gap: Gap) -> Iterator[str]:
    """ "Who founded X?" for "X was founded by Y"."""
    if gap.before[-1:] != ("by",) or not clause.passive or gap.asks[0] != "who" or "after" in gap.before:
        return
    for variant in (clause, *paraphrases(clause)[:1]):
        if active := _active(variant, ("who",)):
            yield f"{text(active.stated(), clause.subject, gap.before[:-1], gap.after)}?"
    if clause.lemma in DOERS and bare_name(clause.subject):
        yield f"who {'was' if clause.past else 'is'} the {DOERS[clause.lemma]} of {text(clause.subject)}?"


def _active(clause: Clause, agent: Words) -> Clause | None:
    if clause.helpers not in (("is",), ("are",), ("was",), ("were",)):
        return None
    form: Form = "past" if clause.past else "third"
    return Clause(agent, (), inflect(clause.lemma, form), clause.lemma, form, ())


def _can_be_passive(clause: Clause) -> bool:
    stative = clause.lemma in OBJECTLESS_VERBS or clause.lemma in (
        "have",
        "lack",
        "join",
        "star",
        "marry",
        "include",
        "contain",
        "fit",
    )
    stative |= "gerund" in verb_forms(clause.subject[0]) or "to" in clause.rest[1:]
    return not stative and not clause.passive and clause.helpers in ((), (clause.modal,))


def _passive_verbs(clause: Clause) -> Words:
    be = (clause.modal, "be") if clause.modal else ("was",) if clause.past else ("is",)
    return (*be, inflect(clause.lemma, "participle"))
