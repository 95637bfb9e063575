"""The documents that a note is checked against: those that everyone who would see the note can see.

A check against anything more would let a hidden source decide what an audience is told.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import polars as pl

from ...core.schemas.claims import SHOWN_STATUSES
from ...core.workspace import OWNER, Workspace
from ...store.manifests import Manifest
from .wording import Wording

_RAREST_WORDS = 4
_CANDIDATES_FOR_A_SENTENCE = 12


class Known(NamedTuple):
    claim_id: str
    source: str
    status: str
    wording: Wording


class CommonGround:
    def __init__(self, workspace: Workspace, manifest: Manifest, scope: str) -> None:
        declared = workspace.settings.audiences
        readers = {name: set(scopes) for name, scopes in sorted(declared.items()) if scope in scopes}
        shared = set.intersection(*readers.values()) if readers else None
        exact = next(
            (name for name, scopes in readers.items() if scopes == shared), None if readers else OWNER
        )
        published = exact is not None and manifest.scopes.get(exact, []) == declared.get(exact, [])
        self.view = manifest.view(workspace, exact if exact and published else OWNER)
        # Statuses and merged names follow from all that a view holds, so only an exact view's count.
        self.exact = published
        sources = self.view.scan("sources").remove(format="note")
        sources = sources if shared is None else sources.filter(pl.col("scope").is_in(list(shared)))
        self.claims = (
            self.view.scan("claims")
            .filter(pl.col("status").is_in(SHOWN_STATUSES), pl.col("kind").is_in(["opinion", "plan"]).not_())
            .join(sources.select("source_id", "path"), on="source_id", maintain_order="left")
            .select(
                "claim_id",
                "path",
                "statement",
                "triples",
                status="status" if self.exact else pl.lit("current"),
            )
            .collect()
        )

    def own_names(self) -> dict[str, str]:
        """Each spelling, in lower case, with its entity's name."""
        if not self.exact:
            return {}
        names = self.view.read("names", "name", "entity_id").join(
            self.view.read("entities", "entity_id", "name"), on="entity_id", maintain_order="left"
        )
        return {spelling.casefold(): name for spelling, _, name in names.iter_rows()}

    def similar(self, sentences: Sequence[Wording]) -> list[list[Known]]:
        """For each sentence, the few claims that share most of its rarest words."""
        asked = pl.DataFrame(
            [(number, word) for number, sentence in enumerate(sentences) for word in sorted(sentence.words)],
            schema={"sentence": pl.Int64, "word": pl.String},
            orient="row",
        )
        words = asked["word"].unique().to_list()
        if not words:
            return [[] for _ in sentences]
        found = pl.col("statement").str.to_lowercase().str.extract_many(words, overlapping=True).list.unique()
        postings = self.claims.with_row_index("row").select("row", word=found).explode("word").drop_nulls()
        rarest = (
            asked.join(postings.group_by("word").len(), on="word")
            .sort("len", "word")
            .group_by("sentence")
            .head(_RAREST_WORDS)
        )
        best = (
            rarest.join(postings, on="word")
            .group_by("sentence", "row")
            .agg(weight=(1 / pl.col("len").sqrt()).sum().round(6))
            .sort("weight", "row", descending=[True, False])
            .group_by("sentence")
            .head(_CANDIDATES_FOR_A_SENTENCE)
        )
        candidates = defaultdict(list)
        rows = self.claims.select("claim_id", "path", "status", "statement")[best["row"]].iter_rows()
        for number, (claim_id, path, status, statement) in zip(best["sentence"], rows, strict=True):
            candidates[number].append(Known(claim_id, path, status, Wording.of(statement)))
        return [candidates[number] for number in range(len(sentences))]
