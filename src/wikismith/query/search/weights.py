"""The one set of numbers behind every search. benchmarks/retrieval.py measures them."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Weights:
    # How well a source matches the words.
    saturation: float = 1.3  # BM25's k1, on the number of sentences that have a word
    length_penalty: float = 0.7  # BM25's b
    title: float = 2.0  # a word in the title counts as this many sentences
    phrase: float = 0.4  # two words side by side, as in the question
    proper: float = 1.1  # a capitalised word of the question
    framing: float = 0.3  # a word such as "according" or "mention"
    passage: float = 0.65  # the share of the best passage, against the whole source
    context: float = 0.7  # a word in the next sentence, or in the title, against one in the sentence itself
    named: float = 1.3  # the question names the source's title

    # The walk.
    seeds: int = 3  # links are followed from this many sources
    answered: float = 0.25  # what a word loses once the best passage of a chosen source has it
    answered_title: float = 0.55  # or its title
    title_link: float = 2.4  # a chosen source names this one
    name_link: float = 0.8  # a chosen source and this one name the same thing
    in_title_link: float = 0.9  # and this one has it in its title
    aside: float = 0.7  # a link from a sentence that has nothing to do with the question
    decay: float = 0.5  # of links from each further source
    agreement: float = 0.04  # a linked source that also has words which are still unanswered

    # The optional models, as shares of the best match of words.
    embedder: float = 0.5
    reranker: float = 0.3


WEIGHTS = Weights()
