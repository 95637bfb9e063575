"""What kind of thing a name is: "Ellery is a fishing town in Norway"."""

from collections.abc import Iterator

from .outline import Outline
from .words import CONJUNCTIONS, NEVER_NAMES, PREPOSITIONS, words

_ENDS_A_KIND = PREPOSITIONS | CONJUNCTIONS | words("N , . ; : — – known written built made born set run led")
_VAGUE_KINDS = words(
    "bit lot little way result part member matter problem good bad example number kind type sort"
)
_PLACES = words(
    "town city village island municipality district river lake mountain county suburb harbour port region"
)
_LONGEST_KIND = 6


def kind_facts(outline: Outline, name: str, article: int) -> Iterator[tuple[str, str, str]]:
    end = article + 1
    while end < len(outline.words):
        word, after = outline.words[end], outline.at(end + 1)
        adjective = word == "N" and after not in _ENDS_A_KIND and after != "'s"
        participle = (
            word.endswith(("ed", "ing")) and end > article + 1 and after in _ENDS_A_KIND | {"the", "a", "an"}
        )
        if (
            (word in _ENDS_A_KIND and not adjective)
            or participle
            or word in NEVER_NAMES
            or not word[0].isalnum()
        ):
            break
        end += 1
    head = outline.words[end - 1]
    if (
        not 1 < end - article <= _LONGEST_KIND
        or head in _VAGUE_KINDS
        or head == "N"
        or head.endswith(("ed", "al", "ive"))
    ):
        return
    if (
        outline.at(end) in (",", "and")
        and head.endswith(("y", "ful", "ous", "ic", "less"))
        and end == article + 2
    ):
        return  # the first of several adjectives
    if outline.at(end) == "of" and outline.at(end + 1) != "N" and head not in _PLACES:
        return  # "a set of rules" is not "a set"
    yield name, "is_a", " ".join(outline.texts[article:end]).replace("- ", "-")
    if outline.at(end + 1) == "N" and outline.at(end + 2) != "'s":
        if outline.at(end) == "in" and head in _PLACES:
            yield name, "located_in", outline.texts[end + 1]
        elif outline.at(end) == "by" and head in ("book", "novel", "play", "poem", "essay", "paper", "story"):
            yield name, "author", outline.texts[end + 1]
