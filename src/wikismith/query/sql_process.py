"""Runs one query for sql.py. DuckDB gets the tables through Arrow, and no access to any file."""

import pickle
import sys
from typing import Any

import duckdb
import pyarrow.dataset

_CONFIG: dict[str, Any] = {
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
    "python_enable_replacements": False,
    "temp_directory": "",
    "memory_limit": "4GB",
}
_LOCK_UP = (
    "SET enable_progress_bar = false; SET enable_external_access = false; SET lock_configuration = true"
)


def rows_of(
    query: str, limit: int, files: dict[str, str], conditions: dict[str, str], calls: Any
) -> list[Any]:
    database = duckdb.connect(config=_CONFIG)
    for table, file in files.items():
        rows = database.from_arrow(pyarrow.dataset.dataset(file, format="parquet"))
        if table in conditions:  # what has been superseded since was current then
            rows = rows.filter(conditions[table]).project(
                "* REPLACE (replace(status, 'superseded', 'current') AS status)"
            )
        rows.create_view(table)
    if calls is not None:
        database.from_arrow(calls).create_view("calls")
    database.execute(_LOCK_UP)

    statements = database.extract_statements(query)
    if not statements:
        sys.exit("The query is empty. Try: SELECT * FROM sources LIMIT 5")
    if len(statements) > 1 or statements[0].type != duckdb.StatementType.SELECT:
        sys.exit("The tables are read-only: give exactly one SELECT, DESCRIBE, SHOW or SUMMARIZE.")
    result = database.execute(statements[0])
    names = _distinct([column[0] for column in result.description])
    return [dict(zip(names, row, strict=True)) for row in result.fetchmany(limit)]


def _distinct(names: list[str]) -> list[str]:
    distinct: list[str] = []
    for name in names:
        spellings = (name, *(f"{name}_{number}" for number in range(1, len(names) + 1)))
        distinct.append(next(spelling for spelling in spellings if spelling not in distinct))
    return distinct


if __name__ == "__main__":
    try:
        pickle.dump(rows_of(**pickle.load(sys.stdin.buffer)), sys.stdout.buffer)
    except duckdb.Error as error:
        sys.exit(str(error))
