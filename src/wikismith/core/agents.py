"""Who is asking: fixed by a token or a command's flags, and never by a tool's arguments."""

import re
from dataclasses import dataclass

from .errors import Refused
from .settings import PRIVATE_SCOPE
from .workspace import OWNER, Workspace

NOTES_FOLDER = "@notes"  # where promoted notes stand in `sources.path`
_NAME = re.compile(r"\w[\w.@-]{0,63}")


@dataclass(frozen=True)
class Agent:
    name: str
    audience: str
    scope: str | None  # of the notes that it writes; None if it may only read


def make_agent(
    workspace: Workspace, name: str, audience: str, *, writes: bool, scope: str | None = None
) -> Agent:
    if not _NAME.fullmatch(name):
        raise Refused(f"An agent's name is 1 to 64 letters, digits and . @ _ -, which {name[:80]!r} is not.")
    if not writes:
        return Agent(name, audience, None)
    settings = workspace.settings
    known = {
        PRIVATE_SCOPE,
        *settings.scopes.values(),
        *(s for seen in settings.audiences.values() for s in seen),
    }
    allowed = sorted(known if audience == OWNER else settings.audiences[audience])
    if scope is None and audience == OWNER:
        scope = PRIVATE_SCOPE
    elif scope is None and allowed:
        # An agent may repeat what it has read, so its notes go where the fewest can see them.
        scope = min(allowed, key=lambda each: sum(each in seen for seen in settings.audiences.values()))
    if scope not in allowed:
        raise Refused(f"Notes cannot go to the scope {scope!r}. Choose from: {', '.join(allowed) or 'none'}.")
    return Agent(name, audience, scope)
