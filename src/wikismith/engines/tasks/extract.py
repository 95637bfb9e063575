"""The task `extract`: the claims in one document."""

import msgspec

from ...core.claims import Claim
from ...core.documents import Document, decode_document
from ..offline.extract import extract_claims
from ..seam import Task


class ExtractJob(msgspec.Struct, frozen=True):
    document_json: str  # decoded where it is used, which may be another process
    chunks: list[tuple[int, int]]

    @property
    def document(self) -> Document:
        return decode_document(self.document_json)


def _offline(job: ExtractJob) -> list[Claim]:
    return extract_claims(job.document)


EXTRACT: Task[ExtractJob, list[Claim]] = Task("extract", _offline, heavy=True)
