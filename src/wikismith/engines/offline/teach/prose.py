"""Lessons from a document's sentences."""

import re
from collections.abc import Iterator

from ....core.lessons import Lesson, Statement, TeachJob
from ....core.sentences import sentence_spans
from .altering import altered
from .asked import Asked
from .asking import ask_about, prepared
from .clauses import Clause
from .placing import follow_up, placed, source_phrase
from .references import resolve
from .scene import Scene
from .splitting import simple_clauses
from .standalone import is_clear, points_elsewhere
from .summaries import summaries
from .tokens import Words, bare_name, is_proper, text, tokenise, written
from .words import FUNCTION_WORDS

_LONGEST_SENTENCE = 60  # words
_SHORT_DOCUMENT = 60  # statements
_ABBREVIATION = re.compile(r"\b(?:e\.g|i\.e|etc|[A-Z]|St|Dr|Mr|Mrs|No)\.")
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
_ADVERBIAL = re.compile(r"(Currently|Historically|Typically|Usually|Generally|Traditionally|Originally|Initially|Ideally),? ")


def teach_document(job: TeachJob) -> list[Lesson]:
    scene = Scene(job)
    if len(job.statements) <= _SHORT_DOCUMENT and not scene.numbered:
        # A first reading learns that a name is a company or a woman from the sentences after it.
        for _ in _sentences(job, scene):
            pass
        scene.restart()
    lessons = [
        lesson
        for number, words, clauses in _sentences(job, scene)
        if job.statements[number].wanted
        for lesson in _lessons(number, job.statements[number], words, clauses, scene)
    ]
    return lessons + list(summaries(lessons, scene))


def _sentences(job: TeachJob, scene: Scene) -> Iterator[tuple[int, Words, list[Clause]]]:
    paragraph = None
    for number, statement in enumerate(job.statements):
        if paragraph != (paragraph := statement.paragraph):
            scene.thing = scene.topic or scene.thing
            scene.subject = scene.topic
        spans = sentence_spans(statement.text) if ". " in statement.text else [(0, len(statement.text))]
        for start, end in spans:
            words, clauses = _read(statement.text[start:end], scene, statement.heading)
            scene.remember(words, clauses)
            yield number, words, clauses


def _read(sentence: str, scene: Scene, heading: str) -> tuple[Words, list[Clause]]:
    sentence = _ASIDE.sub(lambda found: found[1] or "", sentence)
    if found := _CONNECTIVE.match(sentence):
        sentence = sentence[found.end() :]
    if sentence.endswith(('."', ".”")):
        sentence = f"{sentence[:-2]}{sentence[-1]}."
    masked = _CODE.sub(lambda found: "x" * len(found[0]), sentence)
    end = found.start() if (found := _BREAK.search(masked)) else len(sentence) - 1
    adverb = _ADVERBIAL.match(sentence)
    words = tokenise(sentence[adverb.end() if adverb else 0 : end], scene.names, scene.common)
    # Before a colon, a sentence is often only a lead-in.
    whole = found[0] != ": " if found else sentence.endswith(".")
    if not whole or _UNREADABLE.search(_ABBREVIATION.sub("", masked[:end])) or not 2 < len(words) <= _LONGEST_SENTENCE:
        return words, []
    words = resolve(words, scene, heading)
    reports_speech = words[0].endswith((',"', ",”"))
    clauses = [] if reports_speech or words[-1] in FUNCTION_WORDS - {"it", "them"} else simple_clauses(words)
    return ((adverb[1].lower(), ",", *words) if adverb else words), clauses


def _lessons(
    number: int, statement: Statement, words: Words, clauses: list[Clause], scene: Scene
) -> Iterator[Lesson]:
    if statement.kind == "procedure" and clauses and not clauses[0].auxiliary:
        return
    for stated in clauses:
        clause = prepared(stated, scene)
        changed = clause.subject != stated.subject or points_elsewhere(words) or not is_clear(clauses[0].subject)
        sentence = str(clause) if changed else text(words)
        for asked in ask_about(clause, scene):
            source = _source(statement, clause, asked, scene, sentence)
            if source is None:
                continue
            named_in_it = scene.document if scene.document in asked.shown else source
            sourced = written(sentence if named_in_it in sentence else f"{source_phrase(named_in_it, scene)}, {sentence}")
            answer = asked.reply + (sourced if statement.kind == "opinion" else written(sentence))
            setting = source and source_phrase(source, scene)
            yield Lesson(
                asked.task,
                [placed(wording, clause.frame, setting, place) for place, wording in enumerate(asked.wordings)],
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
    words = (*clause.subject, *asked.shown, *clause.frame)
    if scene.document and any(word.startswith(scene.document) for word in words):
        return ""
    if statement.kind == "opinion" and not speaker:
        return scene.document or None
    about_a_name = any(map(is_proper, words if scene.topic or clause.past else clause.subject))
    if about_a_name and not scene.numbered and (clause.modal in ("", "can") or scene.topic):
        return ""
    return text(scene.topic) or scene.document or None
