"""The columns of every table, one module for each part of the pipeline."""

from collections.abc import Iterable
from typing import Any

import msgspec
import polars as pl

_PLAIN_TYPES: dict[Any, Any] = {
    str: pl.String,
    int: pl.Int64,
    bool: pl.Boolean,
    float: pl.Float64,
    list[str]: pl.List(pl.String),
}
encode_lines = msgspec.json.Encoder().encode_lines


def frame(rows: Iterable[Any], schema: pl.Schema) -> pl.DataFrame:
    """A table from dicts or msgspec structs. JSON is Polars' fast way in for nested columns."""
    return frame_of_lines(encode_lines(rows), schema)


def frame_of_lines(lines: bytes, schema: pl.Schema) -> pl.DataFrame:
    return pl.read_ndjson(lines, schema=schema) if lines else pl.DataFrame(schema=schema)


def columns(**types: Any) -> pl.Schema:
    """A schema in which `str`, `int`, `bool`, `float` and `list[str]` stand for Polars' types."""
    return pl.Schema({name: _PLAIN_TYPES.get(kind, kind) for name, kind in types.items()})
