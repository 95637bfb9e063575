"""The pages behind a search: those about its claims' entities and sources, and saved answers."""

from collections import Counter

import polars as pl

from ...store.index.words import phrase
from .corpus import Corpus
from .hits import Found
from .question import Question

_NAMED_IN_THE_QUESTION = 1.2
_ONLY_MENTIONED = 0.6
_SAVED_ANSWER = 1.3
_SHARE_OF_THE_WORDS = 0.6  # that a saved answer must have


def page_hits(corpus: Corpus, question: Question, claims: list[Found]) -> list[tuple[str, Found]]:
    """Each page with the best claim that leads to it, best first."""
    mentioned = [entity_id for found in claims for entity_id, _ in found.unit.mentions()]
    entities = corpus.catalog.entities_by_id(mentioned)
    answers = _claims_of_answers(corpus, question)
    pages: dict[str, Found] = {}
    for found in claims:
        leads = [(corpus.sources[found.source].page, 1.0)]
        leads += [
            (page, _SAVED_ANSWER) for page, cited in answers if found.unit.claim_id in cited or not cited
        ]
        for entity_id, _ in found.unit.mentions():
            share = _NAMED_IN_THE_QUESTION if entity_id in question.entity_ids else _ONLY_MENTIONED
            leads.append((entities[entity_id].page, share))
        for page, share in leads:
            if page and (page not in pages or pages[page].score < found.score * share):
                pages[page] = found._replace(score=found.score * share)
    return sorted(pages.items(), key=lambda pair: (-pair[1].score, pair[0]))


def saved_answers(corpus: Corpus, question: Question) -> list[str]:
    """The paths of those that have most of the question's words."""
    words = [term.text for term in question.terms if not term.is_phrase]
    counts = Counter(path for word in words for path in corpus.index.answers(phrase(word)))
    enough = (path for path, count in counts.items() if count >= _SHARE_OF_THE_WORDS * len(words))
    return sorted(enough, key=lambda path: (-counts[path], path))


def _claims_of_answers(corpus: Corpus, question: Question) -> list[tuple[str, list[str]]]:
    if not (paths := saved_answers(corpus, question)):
        return []
    pages = corpus.catalog.view.scan("pages").filter(pl.col("path").is_in(paths))
    return list(pages.select("path", "claim_ids").collect().iter_rows())
