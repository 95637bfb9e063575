"""Looks for a string in every file of a workspace, through each kind of packing that is in use."""

import re
import sqlite3
import subprocess
import zlib
from contextlib import closing, suppress

import polars as pl
import sqlalchemy as sa


def places_with(root, *needles):
    found = []
    for path in sorted(root.rglob("*")):
        content = b"\n".join([path.name.encode(), *_contents(path)]).lower()
        if any(needle.lower().encode() in content for needle in needles):
            found.append(path)
    return sorted(path.relative_to(root).as_posix() for path in found)


def postgres_tables_with(url, needle):
    engine = sa.create_engine(url.replace("postgresql:", "postgresql+psycopg2:"), poolclass=sa.NullPool)
    listing = "SELECT tablename FROM pg_tables WHERE schemaname IN ('public', 'wikismith')"
    with engine.connect() as connection:
        return sorted(
            table
            for (table,) in connection.exec_driver_sql(listing).all()
            if any(
                needle.lower().encode() in content.lower()
                for content in _cells(connection.exec_driver_sql(f"SELECT * FROM {table}"))
            )
        )


def _contents(path):
    if path.is_dir() and path.suffix == ".git":
        everything = ["git", "--git-dir", str(path), "cat-file", "--batch-all-objects", "--batch"]
        yield subprocess.run(everything, capture_output=True, check=True).stdout
    if not path.is_file():
        return
    content = path.read_bytes()
    yield content
    if content.startswith(b"PAR1"):
        yield from _cells(pl.read_parquet(content).rows())
    elif content.startswith(b"SQLite format"):
        # Packed values, in free pages too.
        for start in re.finditer(rb"\x78[\x01\x9c]", content):
            with suppress(zlib.error):
                yield zlib.decompressobj().decompress(content[start.start() : start.start() + 4096])
        with closing(sqlite3.connect(f"file:{path}?immutable=1", uri=True)) as database:
            tables = "SELECT name FROM sqlite_master WHERE type = 'table' AND sql NOT LIKE '%VIRTUAL%'"
            for (table,) in database.execute(tables).fetchall():
                yield from _cells(database.execute(f'SELECT * FROM "{table}"'))


def _cells(rows):
    for cell in (cell for row in rows for cell in row):
        content = bytes(cell) if isinstance(cell, bytes | memoryview) else str(cell).encode()
        yield content
        with suppress(zlib.error):
            yield zlib.decompress(content)
