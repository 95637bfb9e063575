"""live_wiki: audits the candidate, commits its manifest, and rolls the files forward from it."""

from dataclasses import dataclass
from pathlib import Path

from ..core.errors import Refused, WikismithError
from ..core.workspace import Workspace
from ..stages.context import Context
from ..store.generations import Generation
from ..store.index import ensure_index
from ..store.lock import workspace_lock
from ..store.manifests import Manifest, commit_manifest, latest_manifest, next_number
from ..store.record import now
from ..store.tables import View
from .audit import audit
from .cleanup import clean_up
from .rollout import roll_forward
from .steps import STEPS, newest_output


@dataclass(frozen=True)
class Publication:
    manifest: Manifest
    changed: bool
    kept_edits: list[Path]


def publish(context: Context) -> Publication:
    workspace = context.workspace
    with workspace_lock(workspace):
        candidate = newest_output(workspace, STEPS[-1])
        base = latest_manifest(workspace)
        if base and (base.views, base.scopes, base.engine) == (
            candidate.views,
            candidate.scopes,
            candidate.engine,
        ):
            manifest = base
        else:
            manifest = commit(workspace, candidate, base)
        # Even with nothing new, since the last build may have died between its commit and here.
        kept_edits = roll_forward(context, manifest)
        clean_up(workspace)
        return Publication(manifest, manifest is not base, kept_edits)


def commit(workspace: Workspace, candidate: Generation, base: Manifest | None) -> Manifest:
    number = next_number(workspace)
    if base and candidate.read_at < base.read_at:
        raise Refused("This candidate is older than the published snapshot. Build again from raw_corpus.")
    for audience in candidate.views:
        view = candidate.view(workspace, audience)
        if problems := audit(view):
            raise WikismithError(f"The candidate was not published: {'; '.join(problems)}.")
        previous = (
            View(view.store, base.views[audience], audience) if base and audience in base.views else None
        )
        ensure_index(view, previous)
    manifest = Manifest(number, now(), candidate.read_at, candidate.engine, candidate.views, candidate.scopes)
    commit_manifest(workspace, manifest)
    return manifest
