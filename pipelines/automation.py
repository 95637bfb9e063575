"""What starts a build when nobody is there."""

from typing import Any

import dagster as dg
import msgspec

from wikismith.core.workspace import Workspace
from wikismith.stages.corpus import corpus_fingerprint

_SECONDS_BETWEEN_LOOKS = 30


class _Seen(msgspec.Struct):
    latest: str = ""
    built: str = ""


def nightly_schedule(workspace: Workspace, job: Any) -> dg.ScheduleDefinition:
    run = workspace.settings.run
    return dg.ScheduleDefinition(
        name="nightly",
        job=job,
        cron_schedule=run.schedule,
        execution_timezone=run.timezone,
        default_status=dg.DefaultScheduleStatus.RUNNING,
    )


def raw_sensor(workspace: Workspace, job: Any) -> dg.SensorDefinition:
    @dg.sensor(name="raw_changed", job=job, minimum_interval_seconds=_SECONDS_BETWEEN_LOOKS)
    def sensor(context: dg.SensorEvaluationContext) -> dg.RunRequest | dg.SkipReason:
        """Builds once raw/ has changed and then stayed still, so that a long copy starts one build."""
        seen = msgspec.json.decode(context.cursor or "{}", type=_Seen)
        now = corpus_fingerprint(Workspace.open(workspace.root))
        settled = now == seen.latest and now != seen.built
        context.update_cursor(msgspec.json.encode(_Seen(now, now if settled else seen.built)).decode())
        if settled:
            return dg.RunRequest()
        return dg.SkipReason(
            "Nothing in raw/ has changed." if now == seen.built else "raw/ is still changing."
        )

    return sensor
