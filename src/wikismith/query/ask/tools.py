"""The tools that a model may use, and the evidence that they have shown it."""

from typing import Any

import msgspec
from msgspec import structs

from ...core.errors import Refused
from ...engines.tasks.answer import Tool
from ..browse import Fact
from ..evidence import Evidence, evidence_for
from ..reader import Reader
from ..sql import query_view
from .changes import other_sides, successors

_HITS = 12
_ROWS = 30
_LONGEST_LINE = 700  # characters


class Tools:
    def __init__(self, reader: Reader, day: str | None) -> None:
        self._reader, self._day = reader, day
        self.evidence: list[Evidence] = []
        self._numbers: dict[str, int] = {}

    def use(self, tool: Tool, argument: str) -> str:
        try:
            lines: list[str] = getattr(self, f"_{tool}")(argument)
        except Refused as error:
            lines = [f"Refused: {error}"]
        return "\n".join(" ".join(line.split())[:_LONGEST_LINE] for line in lines) or "Nothing was found."

    def _search(self, query: str) -> list[str]:
        return self._show([*self._reader.search(query, _HITS, as_of=self._day)])

    def _read_page(self, name: str) -> list[str]:
        # The claims and not the prose, since no generated page is evidence.
        page = self._reader.trace(name, _ROWS)
        return self._show([claim for claim in page.claims if claim.status not in ("rejected", "revised")])

    def _neighbours(self, name: str) -> list[str]:
        found = self._reader.neighbours(name, _ROWS)
        pages = [f"Linked pages: {'; '.join(found.links)}"] if found.links else []
        return self._facts(found.facts) + pages

    def _timeline(self, name: str) -> list[str]:
        return self._facts(self._reader.timeline(name, _ROWS).facts)

    def _sql(self, query: str) -> list[str]:
        rows = query_view(
            self._reader.workspace, self._reader.view, query, self._day, _ROWS + 1, with_calls=False
        )
        lines = [msgspec.json.encode(row, enc_hook=str).decode() for row in rows[:_ROWS]]
        cells = [cell for row in rows[:_ROWS] for cell in row.values()]
        if len(rows) == 1 and all(isinstance(cell, int | float) for cell in cells):
            result = f"The query {' '.join(query.split())} gives {', '.join(map(str, cells))}."
            counted = Evidence(
                source="SQL", quote=result, claim_id=None, statement=result, title="SQL", kind="query"
            )
            return self._show([counted])
        claims = evidence_for(self._reader.catalog, _texts(cells))[:_ROWS]
        shown = self._show([claim for claim in claims if claim.status not in ("rejected", "revised")])
        return [*lines, *(["There are more rows."] if len(rows) > _ROWS else []), *shown]

    def _facts(self, facts: list[Fact]) -> list[str]:
        columns = ((f.subject, f.predicate, f.object, f.status, f.valid_from, f.valid_to) for f in facts)
        lines = ["{} | {} | {} | {} from {} to {}".format(*(cell or "?" for cell in row)) for row in columns]
        return lines + self._show([fact.evidence for fact in facts if fact.evidence])

    def _show(self, evidence: list[Evidence]) -> list[str]:
        catalog = self._reader.catalog
        evidence = [*evidence, *successors(catalog, evidence), *other_sides(catalog, evidence)]
        lines = []
        for each in evidence:
            known = (each.claim_id or each.quote) in self._numbers
            lines.append(f"[{self.number(each)}] {'as above' if known else described(each)}")
        return list(dict.fromkeys(lines))

    def number(self, evidence: Evidence) -> int:
        key = evidence.claim_id or evidence.quote
        if key not in self._numbers:
            self.evidence.append(
                Evidence(**{name: structs.asdict(evidence)[name] for name in Evidence.__struct_fields__})
            )
            self._numbers[key] = len(self.evidence)
        return self._numbers[key]


def described(evidence: Evidence) -> str:
    """For the model and for the gate: all that an answer may say on this evidence."""
    notes = [evidence.title, evidence.date and f"dated {evidence.date}", *evidence.caveats]
    if evidence.valid_from and evidence.valid_from != evidence.date:
        notes.append(f"holds from {evidence.valid_from}")
    return f"({'; '.join(filter(None, notes))}) {evidence.statement}"


def _texts(cells: list[Any]) -> list[str]:
    flat = (item for cell in cells for item in (cell[:3] if isinstance(cell, list) else [cell]))
    return [item for item in flat if isinstance(item, str)]
