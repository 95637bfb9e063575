"""A model's prose as Markdown. The model gives words and claim numbers; code makes links and footnotes."""

from dataclasses import replace

from ....engines.tasks.write import Article, Paragraph, Sentence
from ..spec import Claim, Link
from .evidence import cited_claims
from .outline import Outline
from .passages import Passage
from .pen import Pen


class Prose:
    def __init__(self, pen: Pen, outline: Outline, article: Article) -> None:
        self._pen = pen
        self._outline = outline
        self._article = article
        self._claims = cited_claims(outline)
        # A name of several words is no accident, whichever claims the sentence cites.
        known = (link for claim in self._claims for link in claim.links or () if " " in link.name)
        self._long_names = dict.fromkeys((link.name + end, link.page) for link in known for end in ("", "s"))
        self._cited = {claim for sentence in article.sentences() for claim in self._citations(sentence)}

    def lead(self) -> tuple[list[str], str]:
        """The lead's blocks, and its gist as plain text."""
        header = self._outline.spec.header
        first, *rest = self._article.lead
        names = [header.title, *header.aliases] if header.kind in ("entity", "concept") else []
        spellings = [spelling for name in names for spelling in (name, name[:1].upper() + name[1:])]
        bold = next((name for name in spellings if name in first.text), None)
        return [" ".join([self._sentence(first, bold), *map(self._sentence, rest)])], first.text

    def sections(self) -> list[str]:
        blocks = []
        for section in self._article.sections:
            if paragraphs := [paragraph for paragraph in section.paragraphs if paragraph.sentences]:
                blocks += [self._pen.heading(section.heading), *map(self._paragraph, paragraphs)]
        return blocks

    def left_out(self) -> list[Passage]:
        """The passages with a claim that the prose does not cite, so that no fact is dropped."""
        outline = self._outline
        leading = [Passage([claim], outline.sources[claim.source_page], claim) for claim in outline.lead]
        passages = []
        for passage in (*([] if outline.document else leading), *outline.body):
            unsaid = [claim for claim in passage.claims if claim not in self._cited]
            if any(claim.role == "about" for claim in unsaid):
                passages.append(passage if passage.key.is_procedure else replace(passage, claims=unsaid))
        return passages

    def _citations(self, sentence: Sentence) -> list[Claim]:
        return [self._claims[number - 1] for number in dict.fromkeys(sentence.claims)]

    def _paragraph(self, paragraph: Paragraph) -> str:
        sentences = [self._sentence(sentence) for sentence in paragraph.sentences]
        if paragraph.steps:
            return "\n".join(f"{number}. {text}" for number, text in enumerate(sentences, start=1))
        return " ".join(sentences)

    def _sentence(self, sentence: Sentence, bold: str | None = None) -> str:
        """A single word is linked only if the cited claims name it, not for being a page's title."""
        claims = self._citations(sentence)
        named = [link for claim in claims for link in claim.links or ()]
        sources = [self._pen.sources[claim.source_page] for claim in claims]
        links = [
            *named,
            *(Link(link.name, link.page, link.name, link.is_everywhere) for link in named),
            *(Link(f"{link.name}s", link.page, link.name) for link in named),
            *(Link(name, page, name) for name, page in self._long_names),
            *(Link(source.label, source.page, source.label) for source in sources if source.titled),
        ]
        longest_first = sorted(dict.fromkeys(links), key=lambda link: -len(link.surface))
        return self._pen.text(sentence.text, longest_first, bold) + self._pen.cite(*claims)
