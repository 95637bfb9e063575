"""Questions on the names, dates and amounts in an article's sentence, whatever its grammar."""

from collections.abc import Iterator

from .asked import Asked
from .lexicon import is_noun, is_plural
from .quantities import is_time
from .scene import Scene
from .tokens import Words, capitalised, content_words, is_date, is_number, is_proper, text, without_possessive
from .wordings import BLANK, cloze
from .words import ARTICLES, FUNCTION_WORDS, PREPOSITIONS, PRONOUNS

_LONGEST = 28  # words
_MOST_NAMES = 2  # with more, a sentence is a list or a family tree, and none of them points back to the topic


def ask_by_mentions(words: Words, asked: list[Asked], scene: Scene) -> Iterator[Asked]:
    """For what the questions on the sentence's clauses have left out."""
    topic = scene.topic[-1] if scene.topic else ""
    if not topic or len(words) > _LONGEST or not content_words(words):
        return
    answered = {word for each in asked for word in each.answer}
    given = {word for each in asked if topic in text(each.answer) for word in each.shown}
    values = [
        at
        for at, word in enumerate(words)
        if is_date(word) or is_number(word) or (is_proper(word) and without_possessive(word) not in topic)
    ]
    few_names = sum(is_proper(words[at]) for at in values) <= _MOST_NAMES
    for at in values:
        word = words[at]
        if is_proper(word) and _is_part_of_a_name(words, at):
            continue
        half_a_number = is_number(word) and any(map(is_number, words[at - 1 : at] + words[at + 1 : at + 2]))
        if word not in answered and not half_a_number and without_possessive(word) == word:
            yield Asked("direct", list(_for_value(words, at, scene)), (word,), words[:at] + words[at + 1 :])
        telling = is_proper(word) and few_names and scene.noun_for((word,)) != "place"
        if telling and not is_time((word,)) and word not in given and _stands_alone(words, at):
            yield Asked("reverse", list(_for_topic(words, at, scene)), scene.topic, (word, topic))
    if not asked and not values:
        start = max(at for at, word in enumerate(("the", *words)) if word in FUNCTION_WORDS)
        if 2 < start < len(words) and topic not in text(words[start:]) and PRONOUNS.isdisjoint(words):
            wordings = [cloze(words[:start], (BLANK,)), f"finish this sentence: {text(words[:start])} ..."]
            yield Asked("direct", wordings, words[start:], words[:start])


def _is_part_of_a_name(words: Words, at: int) -> bool:
    """ "Earl of Devon", "Leeds, England"."""
    before, after = words[max(0, at - 2) : at], words[at + 1 : at + 3]
    return (
        words[at].endswith("-")
        or (
            len(before) > 0 and before[-1].startswith("The ") and without_possessive(before[-1]) != before[-1]
        )
        or (
            len(before) == 2
            and (before[1].endswith("-") or (before[1] in ("of", ",") and is_proper(before[0])))
        )
        or (len(after) == 2 and after[0] == "of" and is_proper(after[1]))
    )


def _stands_alone(words: Words, at: int) -> bool:
    """False for a name that only describes the next noun: "Italian film"."""
    ends = at + 1 == len(words) or not is_noun(words[at + 1])
    return ends and without_possessive(words[at]) == words[at] and "of" not in words[max(0, at - 1) : at + 2]


def _for_value(words: Words, at: int, scene: Scene) -> Iterator[str]:
    word, before, after = words[at], words[:at], words[at + 1 :]
    yield cloze(before, (BLANK,), after)
    if is_date(word):
        ask = "what year" if word.isdigit() else "what date"
    elif is_proper(word):
        ask = "whom" if scene.is_person((word,)) else "what"
    else:
        ask = "how many" if after else "what number"
    placed_well = not is_proper(word) or (before and before[-1] in PREPOSITIONS | {"called", "named"})
    if is_number(word) and len(after) > 4 and is_plural(after[0]) and len(before) >= 3:
        after = after[:1]  # the rest of the sentence is no part of the question
    if placed_well and before and before[-1] not in ARTICLES and len(after) <= 4:
        yield f"{text(before, [ask], after)}?"
    kind = "date" if is_date(word) else "name" if is_proper(word) else "number"
    yield f"which {kind} is missing? {capitalised(text(before, [BLANK], words[at + 1 :]))}."


def _for_topic(words: Words, at: int, scene: Scene) -> Iterator[str]:
    name = text(words[at - 1 : at + 1]) if words[at - 1 : at] == ("the",) else words[at]
    noun = "person" if scene.is_person(scene.topic) else scene.noun_for(scene.topic)
    yield f"{f'which {noun}' if noun else 'what'} is {name} associated with?"
    if scene.is_person(words[max(0, at - 1) : at + 1]) or scene.is_person(words[at : at + 1]):
        yield f"who is {name}?"
        yield f"what did {name} do?"
    else:
        yield f"what do you know about {name}?"
    yield f"in connection with {'whom' if noun == 'person' else f'what {noun}'.strip()} is {name} known?"
