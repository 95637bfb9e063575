"""Several dependencies call home unless they are told not to, before they are imported."""

import os

_OPT_OUTS = {
    "DO_NOT_TRACK": "1",
    "SCARF_NO_ANALYTICS": "true",
    "UNSTRUCTURED_DISABLE_NOTICE": "1",
    "DAGSTER_DISABLE_TELEMETRY": "1",
    "ORT_DISABLE_TELEMETRY": "1",
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "HF_UPDATE_DOWNLOAD_COUNTS": "0",
}


def switch_off_telemetry() -> None:
    for name, value in _OPT_OUTS.items():
        os.environ.setdefault(name, value)
