"""A part of a clause that a question word can stand for."""

from dataclasses import dataclass

from .tokens import Words


@dataclass(frozen=True)
class Gap:
    """The question is a word of `asks`, the subject and verb, then `before` and `after`."""

    asks: tuple[str, ...]
    before: Words
    answer: Words
    after: Words = ()
    lead: Words = ()  # stands before the answer but not in the question: the "in" of "in 1962"
    noun: str = ""  # names the answer in an order: "the year in which"
    stand_in: Words = ()  # takes the answer's place in the question: "do"


def thing_gap(person: bool, noun: str, before: Words, answer: Words, after: Words) -> Gap:
    noun = noun or ("person" if person else "")
    asks = ("who" if person else "what", *([f"which {noun}"] if noun else []))
    return Gap(asks, before, answer, after, noun=noun and f"the {noun} that")
