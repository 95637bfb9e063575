"""Runs one query for sql.py. DuckDB may open the files of these tables, and no others."""

import glob
import pickle
import sys
from typing import Any

import duckdb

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


def rows_of(query: str, limit: int, files: dict[str, str], conditions: dict[str, str]) -> list[Any]:
    database = duckdb.connect(config=_CONFIG)
    for table, file in files.items():
        rows = f"FROM read_parquet({_literal(glob.escape(file))}, hive_partitioning = false)"
        if table in conditions:  # what has been superseded since was current then
            status = "replace(status, 'superseded', 'current') AS status"
            rows = f"SELECT * REPLACE ({status}) {rows} WHERE {conditions[table]}"
        database.execute(f"CREATE VIEW {table} AS {rows}")
    allowed = [spelling for file in files.values() for spelling in (file, glob.escape(file))]
    database.execute(f"SET allowed_paths = [{', '.join(map(_literal, allowed))}]")
    database.execute(_LOCK_UP)

    statements = database.extract_statements(query)
    if not statements:
        sys.exit("The query is empty. Try: SELECT * FROM sources LIMIT 5")
    if len(statements) > 1 or statements[0].type != duckdb.StatementType.SELECT:
        sys.exit("The tables are read-only: give exactly one SELECT, DESCRIBE, SHOW or SUMMARIZE.")
    result = database.execute(statements[0])
    names = _distinct([column[0] for column in result.description])
    return [dict(zip(names, row, strict=True)) for row in result.fetchmany(limit)]


def _literal(text: str) -> str:
    """Not a bound parameter, for which DuckDB would first import pandas."""
    return "'" + text.replace("'", "''") + "'"


def _distinct(names: list[str]) -> list[str]:
    distinct: list[str] = []
    for name in names:
        spellings = (name, *(f"{name}_{number}" for number in range(1, len(names) + 1)))
        distinct.append(next(spelling for spelling in spellings if spelling not in distinct))
    return distinct


if __name__ == "__main__":
    try:
        pickle.dump(rows_of(*pickle.load(sys.stdin.buffer)), sys.stdout.buffer)
    except duckdb.Error as error:
        sys.exit(str(error))
