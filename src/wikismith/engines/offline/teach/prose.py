"""Lessons from a document's sentences."""

from collections.abc import Iterator
from dataclasses import replace

from ....core.lessons import Lesson, Statement, TeachJob
from .altering import altered
from .asked import Asked
from .asking import ask_about, prepared
from .clauses import Clause
from .common_topics import common_name, with_capital, without_capital
from .cues import ask_by_cues
from .entries import as_sentence, dated_entry
from .mentions import ask_by_mentions
from .placing import follow_up, placed, source_phrase
from .reading import plain_sentences, read_sentence
from .references import with_owner
from .scene import Scene
from .standalone import is_clear, points_elsewhere
from .summaries import summaries
from .tokens import Words, bare_name, is_proper, text, written

_SHORT_DOCUMENT = 60  # statements


def teach_document(job: TeachJob) -> list[Lesson]:
    if name := common_name(job):
        return [without_capital(each, name) for each in teach_document(with_capital(job, name))]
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
    entries = (dated_entry(number, each, scene) for number, each in enumerate(job.statements) if each.wanted)
    return [*lessons, *filter(None, entries), *summaries(lessons, scene)]


def _sentences(job: TeachJob, scene: Scene) -> Iterator[tuple[int, Words, list[Clause]]]:
    paragraph = None
    for number, statement in enumerate(job.statements):
        if paragraph != (paragraph := statement.paragraph):
            scene.thing = scene.topic or scene.thing
            scene.subject = scene.topic
        for sentence in plain_sentences(as_sentence(statement), scene):
            words, clauses = read_sentence(sentence, scene, statement.heading)
            scene.remember(words, clauses)
            yield number, words, clauses


def _lessons(
    number: int, statement: Statement, words: Words, clauses: list[Clause], scene: Scene
) -> Iterator[Lesson]:
    if not words or (statement.kind == "procedure" and not (clauses and clauses[0].auxiliary)):
        return
    whole = not points_elsewhere(words) and is_clear(clauses[0].subject if clauses else words[:1])
    found: list[tuple[Asked, Clause | None, str]] = []
    for stated in clauses:
        clause = prepared(
            replace(stated, subject=with_owner(stated.subject, clauses[0].subject, scene)), scene
        )
        sentence = (
            text(words) if whole and (clause.subject == stated.subject or len(clauses) > 1) else str(clause)
        )
        found += [(asked, clause, sentence) for asked in ask_about(clause, scene)]
    # In an article, "you" is anyone, and "they" and "here" can mean only what it is about.
    plain = tuple(word for word in words if word not in ("you", "your", "here"))
    if not statement.attributed_to and not points_elsewhere(plain) and words[0] not in ("he", "she", "it"):
        loose = [*ask_by_mentions(words, [each[0] for each in found], scene), *ask_by_cues(words, scene)]
        found += [(asked, None, text(words)) for asked in loose]
    for asked, about, sentence in found:
        if (source := _source(statement, about, asked, scene, sentence)) is not None:
            yield _lesson(number, asked, about, sentence, source, scene, statement.kind == "opinion")


def _lesson(
    number: int, asked: Asked, clause: Clause | None, sentence: str, source: str, scene: Scene, opinion: bool
) -> Lesson:
    needed = scene.document if scene.document in asked.shown else source
    names_another = clause and any(is_proper(word) and word not in scene.topic for word in clause.subject)
    needed = needed or ("" if names_another else text(scene.topic))
    implied = not needed or needed.removeprefix("the ") in sentence
    alone = written(sentence if implied else f"{source_phrase(needed, scene)}, {sentence}")
    answer = asked.reply + (alone if opinion or scene.topic else written(sentence))
    frame, setting = clause.frame if clause and asked.framed else (), source and source_phrase(source, scene)
    subject = clause.subject if clause else ()
    return Lesson(
        asked.task,
        [placed(wording, frame, setting, place) for place, wording in enumerate(asked.wordings)],
        answer,
        text(asked.answer),
        subject=scene.document if subject == (scene.document,) else bare_name(subject),
        statement=alone,
        wrong_answer=altered(answer, text(asked.answer)),
        follow_up=follow_up(asked, clause, scene) if clause else "",
        rests_on=(number,),
    )


def _source(
    statement: Statement, clause: Clause | None, asked: Asked, scene: Scene, sentence: str
) -> str | None:
    """Whose word the question must ask for: empty if it stands without, None if it cannot stand."""
    speaker = statement.attributed_to
    if speaker and statement.kind == "opinion" and speaker not in sentence:
        return speaker
    if clause is None:
        return "" if scene.topic[-1] in text(asked.shown) else text(scene.topic)
    words = (*clause.subject, *asked.shown, *clause.frame * asked.framed)
    if scene.document and any(word.startswith(scene.document) for word in words):
        return ""
    if statement.kind == "opinion" and not speaker:
        return scene.document or None
    about_a_name = any(map(is_proper, words if clause.past and not scene.topic else clause.subject))
    about_a_name |= bool(scene.topic) and scene.topic[-1] in text(words, asked.answer)
    if about_a_name and not scene.numbered and (clause.modal in ("", "can") or scene.topic):
        return ""
    return text(scene.topic) or scene.document or None
