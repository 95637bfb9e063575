"""Lessons from a document's sentences."""

import re
from collections.abc import Iterator

from ....core.lessons import Lesson, Statement, TeachJob
from ....core.sentences import sentence_spans
from .altering import altered
from .asking import Asked, ask_about
from .clauses import Clause
from .placing import follow_up, placed
from .scene import Scene
from .splitting import simple_clauses
from .standalone import points_elsewhere
from .summaries import summaries
from .tokens import Words, bare_name, is_proper, text, tokenise, written

_LONGEST_SENTENCE = 60  # words
_ASIDE = re.compile(r"(`[^`]*`)| \((?:[^()]|\([^()]*\))*\)| ?\[[\w#*-]{1,30}\]_?")
_CODE = re.compile(r'`[^`]*`|"[^"]*"|“[^”]*”')
_BREAK = re.compile(r"; |: | [-–—]{1,3} |—")
_UNREADABLE = re.compile(r'[()\[\]{}<>|?!"“”`*=]|://|\. ')
_CONNECTIVE = re.compile(
    r"(?:(?:However|Also|Additionally|In addition|Furthermore|Moreover|Therefore|Thus|Hence|Finally|Similarly|"
    r"Likewise|Instead|Specifically|In particular|In general|In practice|Importantly|Unfortunately|"
    r"Consequently|As a result|As such|Accordingly|Notably|Further|First|Second|Third|Firstly|Secondly|"
    r"Meanwhile|Nevertheless|In other words|In short|Conversely|By contrast|In contrast|Today|That is|"
    r"Of course|In fact|Indeed|Lastly|So|But|And|Yet),? |(?:Please n|N)ote(?: also)? that |Note: )(?=[^ ])"
)
_ADVERBIAL = re.compile(r"(Currently|Historically|Typically|Usually|Generally|Traditionally|Originally),? ")


def teach_document(job: TeachJob) -> list[Lesson]:
    scene = Scene(job)
    lessons = []
    for number, statement in enumerate(job.statements):
        spans = sentence_spans(statement.text) if ". " in statement.text else [(0, len(statement.text))]
        for start, end in spans:
            words, clauses = _read(statement.text[start:end], scene)
            scene.remember(clauses)
            if statement.wanted:
                lessons += _lessons(number, statement, words, clauses, scene)
    return lessons + list(summaries(lessons, scene))


def _read(sentence: str, scene: Scene) -> tuple[Words, list[Clause]]:
    sentence = _ASIDE.sub(lambda found: found[1] or "", sentence)
    if found := _CONNECTIVE.match(sentence):
        sentence = sentence[found.end() :]
    masked = _CODE.sub(lambda found: "x" * len(found[0]), sentence)
    if not sentence.endswith("."):
        return (), []
    end = found.start() if (found := _BREAK.search(masked)) else len(sentence) - 1
    # Before a colon or a dash, a sentence is often only a lead-in.
    if (found and found[0] != "; ") or _UNREADABLE.search(
        re.sub(r"\b(e\.g|i\.e|etc|[A-Z]|St|Dr|Mr|Mrs|No)\.", "", masked[:end])
    ):
        return (), []
    adverb = _ADVERBIAL.match(sentence)
    words = tokenise(sentence[adverb.end() if adverb else 0 : end], scene.names)
    if not 2 < len(words) <= _LONGEST_SENTENCE:
        return (), []
    words = scene.resolve(words)
    return ((adverb[1].lower(), ",", *words) if adverb else words), simple_clauses(words)


def _lessons(
    number: int, statement: Statement, words: Words, clauses: list[Clause], scene: Scene
) -> Iterator[Lesson]:
    for clause in clauses:
        sentence = str(clause) if points_elsewhere(words) else text(words)
        for asked in ask_about(clause, scene):
            source = _source(statement, clause, asked, scene, sentence)
            if source is None:
                continue
            sourced = (
                f"According to {source}, {sentence}."
                if source and source not in sentence
                else written(sentence)
            )
            answer = asked.reply + (sourced if statement.kind == "opinion" else written(sentence))
            yield Lesson(
                asked.task,
                [
                    placed(wording, clause.frame, source, place)
                    for place, wording in enumerate(asked.wordings)
                ],
                answer,
                text(asked.answer),
                subject=scene.document if clause.subject == (scene.document,) else bare_name(clause.subject),
                statement=sourced,
                wrong_answer=altered(answer, text(asked.answer)),
                follow_up=follow_up(asked, clause, scene),
                rests_on=(number,),
            )


def _source(statement: Statement, clause: Clause, asked: Asked, scene: Scene, sentence: str) -> str | None:
    """Whose word the question must ask for: empty if it stands without, None if it cannot stand."""
    speaker = statement.attributed_to
    if speaker and statement.kind == "opinion" and speaker not in sentence:
        return speaker
    if scene.document and any(
        word.startswith(scene.document) for word in (*clause.subject, *asked.shown, *clause.frame)
    ):
        return ""
    named = (
        any(map(is_proper, clause.subject))
        or ((asked.answer == clause.subject or clause.past)
        and any(map(is_proper, asked.shown)))
    )
    unattributed = statement.kind == "opinion" and not speaker
    if named and not scene.numbered and not unattributed and clause.modal in ("", "can"):
        return ""
    return scene.document or None
