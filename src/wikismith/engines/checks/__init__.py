"""Checks in code of a statement against its evidence: numbers, names and negation.

They reject only what is plainly not there. Whatever needs reading is left to the supervisor.
"""

from .numbers import unsupported_number
from .words import flipped_negation, unsupported_name


def check_statement(statement: str, evidence: str, surroundings: str = "") -> str | None:
    """Why the evidence cannot support the statement, or None.

    `surroundings` is text that was not cited, but from which a statement may take a name or a year.
    """
    if statement in evidence and statement[:1].isupper() and statement.endswith("."):
        return None
    return (
        unsupported_number(statement, evidence, surroundings)
        or unsupported_name(statement, f"{evidence}\n{surroundings}")
        or flipped_negation(statement, evidence)
    )
