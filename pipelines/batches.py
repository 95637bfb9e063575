"""Picks up Message Batches when they end."""

from typing import Any

import dagster as dg

from wikismith.core.errors import Refused
from wikismith.core.workspace import Workspace
from wikismith.engines.batches import collect_batches, follow_up
from wikismith.store.record import Record

_SECONDS_BETWEEN_LOOKS = 120


def batch_sensor(workspace: Workspace, job: Any) -> dg.SensorDefinition:
    @dg.sensor(
        name="batch_ended",
        job=job,
        minimum_interval_seconds=_SECONDS_BETWEEN_LOOKS,
        default_status=dg.DefaultSensorStatus.RUNNING,
    )
    def sensor() -> dg.RunRequest | dg.SkipReason:
        """Takes in the replies of a batch that has ended, and builds, which sends the next batch."""
        current = Workspace.open(workspace.root)
        with Record.open(current) as record:
            try:
                ended = collect_batches(record, current.settings.models)
            except Refused as error:
                return dg.SkipReason(str(error))
            if not ended:
                return dg.SkipReason("No batch has ended.")
            options = follow_up(record, ended[-1])
        chosen = {"engine": options.engine, "max_cost": options.max_cost, "batch": options.batch}
        config = {"root": str(current.root)} | {
            name: value for name, value in chosen.items() if value is not None
        }
        return dg.RunRequest(run_key=ended[-1], run_config={"resources": {"workspace": {"config": config}}})

    return sensor
