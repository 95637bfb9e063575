"""A cited answer to a question, from one snapshot."""

import uuid

from msgspec import structs

from ...core.errors import Refused
from ...core.options import BuildOptions
from ...core.settings import EngineName
from ...core.workspace import OWNER
from ...engines.router import Engines
from ...engines.seam import Unfinished
from ...store.record import Record
from ...store.record.calls import spend
from ..as_of import last_day
from ..reader import Reader
from ..search.question import refuse_if_too_long
from .answer import Answer
from .loop import answer_with_model
from .offline import answer_offline

__all__ = ["Answer", "ask"]


def ask(
    reader: Reader,
    question: str,
    *,
    engine: EngineName | None = None,
    max_cost: float | None = None,
    as_of: str | None = None,
    wants_chart: bool = False,
) -> Answer:
    """If a model cannot finish, the answer is the offline one, and its `problem` says why."""
    question = " ".join(question.encode(errors="replace").decode().split())
    if not question:
        raise Refused("The question is empty.")
    refuse_if_too_long(question)
    day = None if as_of is None else last_day(as_of)
    workspace, run_id = reader.workspace, uuid.uuid4().hex
    cap = workspace.settings.search.ask_max_cost if max_cost is None else max_cost
    with Record.open(workspace) as record:
        engines = Engines(workspace, record, BuildOptions(engine=engine, max_cost=cap), run_id)
        if not engines.uses_model("answer"):
            return structs.replace(answer_offline(reader.corpus, question, day), as_of=day)
        answer = answer_with_model(reader, engines, question, day, wants_chart)
        # What was paid tells whether someone has asked before, so it is for the owner's eyes only.
        cost = spend(record, run_id).cost_usd if reader.view.audience == OWNER else 0
    if isinstance(answer, Unfinished):
        problem = f"The model's answer is {answer.status}: {answer.reason}"
        answer = structs.replace(answer_offline(reader.corpus, question, day), problem=problem)
    return structs.replace(answer, as_of=day, cost_usd=cost)
