"""Turns one source's lessons into rows: each wording, passages with distractors, chats, and pairs.

A row draws only on its own source's lessons, and chooses among them by content, so that a change
to another source leaves it alone.
"""

import re
from collections import defaultdict

from ...engines.offline.teach.words import FUNCTION_WORDS
from .lessons import REJECTED, words_of
from .rows import CLOSED_BOOK, OPEN_BOOK, TRAIN, Rows, Taught

NOT_SAID = "The knowledge base does not say in these passages."
_WITH_PASSAGES_ONE_IN = 6
_UNANSWERABLE_ONE_IN = 17
_DISTRACTORS = 2
_NEIGHBOURS = 12  # how far to look for them
_TURNS = 3
_INSTRUCTIONS = (
    "Answer from these passages of the knowledge base, and cite the one you use.",
    "Use only the passages below, and give the number of your source.",
    "Here are some search results. Answer from them alone, with a citation.",
)
_ONE_NAME = re.compile(r"[A-Z][\w'’-]*(?: [A-Z0-9][\w'’-]*)*")


def compose(lessons: list[Taught], rows: Rows) -> None:
    # Before hygiene, whose verdicts depend on other sources; but never what the gate or a filter refused.
    pool = [
        each
        for each in lessons
        if each.statement
        and not (each.from_graph or each.held_out)
        and not (each.reason or "").startswith(REJECTED)
    ]
    places = {id(each): at for at, each in enumerate(pool)}
    for lesson in lessons:
        questions = lesson.questions or []
        if lesson.reason:
            rows.drop(lesson.task, next(iter(questions), None), lesson.answer, [lesson], lesson.reason)
        elif lesson.task == "text":
            rows.add_text(lesson)
        elif lesson.task == "superseded":
            if not lesson.held_out:
                rows.add_pair("current_over_superseded", questions[0], lesson, lesson.wrong_answer or "", [])
        else:
            at = places.get(id(lesson), lesson.mark % len(pool) if pool else 0)
            _questions(
                lesson, pool[at + 1 : at + _NEIGHBOURS] + pool[max(0, at - _NEIGHBOURS) : at + 1][::-1], rows
            )
    _chats(pool, rows)


def _questions(lesson: Taught, neighbours: list[Taught], rows: Rows) -> None:
    questions, own = lesson.questions or [], []
    for question, known_by in zip(questions, lesson.prints, strict=True):
        if known_by in (lesson.shared or ()):
            rows.drop(lesson.task, question, lesson.answer, [lesson], "another lesson has this wording")
        else:
            own.append(question)
    test = questions[0] if lesson.held_out else lesson.test_question
    if test and lesson.leaks:
        rows.drop(lesson.task, test, lesson.answer, [lesson], "a test question too like another question")
    elif test and not lesson.held_out:
        rows.add_chat(CLOSED_BOOK, lesson.task, [test, lesson.answer], [lesson], lesson.short_answer)
    elif test and lesson.statement:
        _with_passages(OPEN_BOOK, test, lesson, _distractors(lesson, neighbours), rows)
    if lesson.held_out or not own:
        return
    for question in own:
        rows.add_chat(TRAIN, lesson.task, [question, lesson.answer], [lesson], lesson.short_answer)
    _pair(own[0], lesson, neighbours, rows)
    if lesson.statement and lesson.mark % _WITH_PASSAGES_ONE_IN == 1:
        _with_passages(TRAIN, own[0], lesson, _distractors(lesson, neighbours), rows)
    elif lesson.mark % _UNANSWERABLE_ONE_IN == 0 and lesson.task == "direct":
        _unanswerable(own[0], lesson, _distractors(lesson, neighbours), rows)


def _distractors(lesson: Taught, neighbours: list[Taught]) -> list[Taught]:
    """Statements from nearby that do not give the answer away."""
    telling = set(words_of(lesson.short_answer or "")) - FUNCTION_WORDS
    found: dict[str | None, Taught] = {}
    for other in neighbours:
        related = not set(other.claim_ids).isdisjoint(lesson.claim_ids)
        if not related and 2 * len(telling.intersection(words_of(other.statement or ""))) < max(
            len(telling), 1
        ):
            found.setdefault(other.statement, other)
        if len(found) == _DISTRACTORS:
            break
    return list(found.values())


def _prompt(question: str, passages: list[Taught]) -> str:
    numbered = "\n".join(f"[{number}] {each.statement}" for number, each in enumerate(passages, 1))
    return f"{_INSTRUCTIONS[passages[0].mark % len(_INSTRUCTIONS)]}\n\n{numbered}\n\n{question}"


def _with_passages(split: str, question: str, lesson: Taught, distractors: list[Taught], rows: Rows) -> None:
    at = (lesson.mark >> 16) % (len(distractors) + 1)
    passages = [*distractors[:at], lesson, *distractors[at:]]
    turns: list[str | None] = [_prompt(question, passages), f"{lesson.answer} [{at + 1}]"]
    rows.add_chat(split, "open_book", turns, passages, lesson.short_answer)


def _unanswerable(question: str, lesson: Taught, distractors: list[Taught], rows: Rows) -> None:
    if distractors and lesson.short_answer not in ("Yes", "No"):
        turns: list[str | None] = [_prompt(question, distractors), NOT_SAID]
        rows.add_chat(TRAIN, "unanswerable", turns, [lesson, *distractors], "does not say")


def _pair(question: str, lesson: Taught, neighbours: list[Taught], rows: Rows) -> None:
    answer, short = lesson.answer or "", lesson.short_answer or ""
    if lesson.wrong_answer and lesson.wrong_answer != answer:
        rows.add_pair("supported_over_altered", question, lesson, lesson.wrong_answer, [])
    elif _ONE_NAME.fullmatch(short) and answer.count(short) == 1 and question.startswith("Who "):
        for other in neighbours:
            name = other.short_answer or ""
            if (
                (other.questions or [""])[0].startswith("Who ")
                and _ONE_NAME.fullmatch(name)
                and name not in answer
            ):
                rows.add_pair(
                    "supported_over_altered", question, lesson, answer.replace(short, name), [other]
                )
                return


def _chats(pool: list[Taught], rows: Rows) -> None:
    by_subject: dict[str, dict[str, Taught]] = defaultdict(dict)
    for lesson in pool:
        if lesson.subject and lesson.task in ("direct", "definition"):
            by_subject[lesson.subject].setdefault(lesson.claim_ids[0], lesson)
    for lessons in by_subject.values():
        chat = list(lessons.values())[:_TURNS]
        if (
            len(chat) > 1
            and all(each.reason in (None, "duplicate") for each in chat)
            and any(each.reason is None for each in chat)
        ):
            turns = [
                text
                for at, each in enumerate(chat)
                for text in ((at and each.follow_up) or (each.questions or [""])[0], each.answer)
            ]
            rows.add_chat(TRAIN, "chat", turns, chat)
