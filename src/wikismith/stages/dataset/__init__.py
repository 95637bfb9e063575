"""sft_dataset: training rows from a published snapshot's claims."""

from pathlib import Path

import polars as pl

from ...core.files import replacing
from ...store.tables import View
from ..context import Context


def export(view: View, folder: Path, context: Context) -> dict[str, int]:
    """Bring `folder` up to a published snapshot. Returns counts."""
    claims = view.read("claims").filter(status="current", kind="definition")
    rows = claims.select(id="claim_id", text="statement", claim_ids=pl.concat_list("claim_id"))
    path = folder / f"train-{view.fingerprint('claims')}.parquet"
    if not path.exists():
        with replacing(path) as temporary:
            rows.write_parquet(temporary)
    return {"rows": rows.height}
