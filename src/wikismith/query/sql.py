"""Read-only SQL over a snapshot's tables."""

from typing import Any

import duckdb

from ..core.errors import Refused
from ..core.workspace import Workspace
from ..store.manifests import published_view


def run_sql(workspace: Workspace, audience: str, query: str) -> list[dict[str, Any]]:
    view = published_view(workspace, audience)
    with duckdb.connect(config={"autoinstall_known_extensions": False}) as database:
        for table in view.files:
            database.register(table, view.read(table))
        database.execute("SET enable_external_access = false")
        try:
            result: Any = database.sql(query).to_arrow_table()
            rows: list[dict[str, Any]] = result.to_pylist()
        except duckdb.Error as error:
            raise Refused(str(error)) from error
    return rows
