"""The one set of numbers behind every search. benchmarks/retrieval.py measures them."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Weights:
    # How well a source matches the words.
    saturation: float = 0.9  # BM25's k1, on the number of sentences that have a word
    length_penalty: float = 0.6  # BM25's b
    title: float = 2.0  # a word in the title counts as this many sentences
    phrase: float = 0.3  # two words side by side, as in the question
    proper: float = 1.0  # a capitalised word of the question
    passage: float = 0.4  # the share of the best passage, against the whole source
    context: float = 0.6  # a word in the next sentence, or in the title, against one in the sentence itself
    named: float = 0.8  # the question names the source's title

    # The walk.
    seeds: int = 3  # links are followed from this many sources
    answered: float = 0.2  # what a word loses once a chosen source has it
    answered_title: float = 0.4
    topical: float = 0
    framing: float = 0.3
    embedder: float = 0.4
    reranker: float = 0.3
    title_link: float = 1.2  # a chosen source names this one
    name_link: float = 0.5  # a chosen source and this one name the same thing
    in_title_link: float = 0.8  # and this one has it in its title
    aside: float = 0.6  # a link from a sentence that has nothing to do with the question
    decay: float = 0.7  # of links from each further source
    agreement: float = 0.05  # a linked source that also has words which are still unanswered


WEIGHTS = Weights()
