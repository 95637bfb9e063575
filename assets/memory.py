"""Consolidation of agents' notes, ahead of the nightly build."""

from datetime import UTC, datetime

import dagster as dg

from wikismith.stages.memory import consolidate
from wikismith.store.record.notes import count_notes

from .resources import WorkspaceResource


@dg.asset(group_name="memory")
def agent_notes(
    context: dg.AssetExecutionContext, workspace: WorkspaceResource
) -> dg.MaterializeResult[None]:
    """Gates the inbox: promotes what is new and sound, merges repeats, and sends conflicts to review."""
    with workspace.building(context.run.run_id) as build:
        decided = consolidate(build, datetime.now(UTC))
        metadata = {f"newly {status}": count for status, count in decided.items()}
        return dg.MaterializeResult(
            metadata=metadata | {"dagster/row_count": sum(count_notes(build.record).values())}
        )
