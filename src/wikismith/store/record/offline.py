"""Documents that an offline build has served. Their verbatim claims stand in until a model's are ready."""

from collections.abc import Iterable

import sqlalchemy as sa

from . import METADATA, Record

SERVED_OFFLINE = sa.Table("served_offline", METADATA, sa.Column("document_hash", sa.Text, primary_key=True))


def served_offline(record: Record) -> set[str]:
    return {key for (key,) in record.select(SERVED_OFFLINE.select())}


def mark_served_offline(record: Record, hashes: Iterable[str]) -> None:
    new = sorted(set(hashes) - served_offline(record))
    record.insert_new(SERVED_OFFLINE, [{"document_hash": key} for key in new])
