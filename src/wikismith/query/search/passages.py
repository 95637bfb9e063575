"""The sources as passages, for the optional models. Vectors are kept in a Parquet file, by their text."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from ...core.ids import digest
from ...core.workspace import OWNER, Workspace
from ...store.cache import KEY, RowCache
from ...store.index.reading import Ids, Index
from . import encoders

_PASSAGE_LENGTH = 900  # characters
_VECTORS = pl.Schema({"vector": pl.Binary})


class Passages:
    def __init__(self, workspace: Workspace, audience: str, index: Index) -> None:
        self.embedder, self.reranker = workspace.settings.search.embedder, workspace.settings.search.reranker
        rows = index.passages(_PASSAGE_LENGTH)
        self.starts = np.array([start for start, _ in rows], dtype=np.int64)  # the first unit of each
        self._texts = [text for _, text in rows]
        if self.embedder and rows:
            self._vectors = self._stored_vectors(workspace, audience)

    def __len__(self) -> int:
        return len(self._texts)

    def similarities(self, query: str) -> NDArray[np.float64]:
        return (self._vectors @ encoders.embed_query(self.embedder, query)).astype(np.float64)

    def relevance(self, query: str, passages: Ids) -> NDArray[np.float64]:
        return encoders.rerank(self.reranker, query, [self._texts[at] for at in passages]).astype(np.float64)

    def _stored_vectors(self, workspace: Workspace, audience: str) -> encoders.Vectors:
        keys = [digest(text) for text in self._texts]
        texts = dict(zip(keys, self._texts, strict=True))

        def embed(missing: list[str]) -> pl.DataFrame:
            vectors = encoders.embed_passages(self.embedder, [texts[key] for key in missing])
            return pl.DataFrame({KEY: missing, "vector": [vector.tobytes() for vector in vectors]})

        name = "vectors" if audience == OWNER else f"audiences/{audience}/vectors"
        stored = dict(
            RowCache(workspace, name, _VECTORS, self.embedder).rows(pl.Series(keys), embed).iter_rows()
        )
        return np.frombuffer(b"".join(stored[key] for key in keys), np.float32).reshape(len(keys), -1)
