"""All that one page is made from. `gather` fills it from the tables, and a page sees nothing else."""

from typing import Literal

import msgspec

from ...core.documents import Block
from ...core.schemas import OUT_OF_FORCE

PageKind = Literal["source", "topic", "entity", "overview", "index"]
PageLink = tuple[str, str]  # a page's path, and what to call it


class Target(msgspec.Struct, frozen=True, array_like=True):
    """Where a link to another source leads."""

    page: str
    anchor: str
    article: str  # the page of the topic that the linked part belongs to


class Source(msgspec.Struct, frozen=True, omit_defaults=True):
    source_id: str
    page: str
    path: str
    title: str
    titled: bool
    label: str  # what a citation calls it: "PEP 517" rather than its long title
    length: int = 0
    date: str | None = None
    author: str | None = None
    language: str | None = None
    is_agent_note: bool = False
    standing: str | None = None
    stated_status: str | None = None  # its own word for that
    note: str | None = None  # on its standing
    successor: PageLink | None = None
    targets: dict[str, Target] = {}  # by the address that the document gives
    pictures: dict[str, str] = {}  # from a picture's hash to its path in the wiki

    @property
    def is_in_force(self) -> bool:
        return self.standing not in OUT_OF_FORCE


class ShownClaim(msgspec.Struct, frozen=True, array_like=True, gc=False):
    """Each field is a column of `claims`, or one that `gather` adds to it."""

    claim_id: str
    source_id: str
    anchor: str
    char_start: int
    char_end: int
    statement: str
    restated: bool
    kind: str
    attributed_to: str | None
    status: str  # also "retracted", which no page shows, and "footer", which only its source's page shows
    date: str | None
    valid_to: str | None
    section: str | None


class Quoted(msgspec.Struct, omit_defaults=True, gc=False):
    """A passage. Its blocks and claims are filled in only for a page that has to be composed."""

    passage_id: str
    source_id: str
    body_start: int
    char_end: int
    headings: list[str]
    form: str
    lead_in: str | None = None
    first_number: int = 1
    home: bool = True
    whole: bool = True
    topic: str = ""  # in a guide, the title of the article that it is from
    only: list[int] = []  # in a guide, where the claims start that it needs
    blocks: list[tuple[int, Block]] = []
    claims: list[ShownClaim] = []


class Fact(msgspec.Struct, frozen=True):
    label: str
    value: str
    value_page: str | None
    claim: ShownClaim
    side: str = ""  # of a comparison


class Dispute(msgspec.Struct, frozen=True):
    about: str
    sides: list[ShownClaim]


class Change(msgspec.Struct, frozen=True):
    old: ShownClaim
    new: ShownClaim | None
    matter: str = ""  # what changed, where a model has named it


class Spec(msgspec.Struct, omit_defaults=True):
    path: str
    title: str
    kind: PageKind
    about: str | None = None
    aliases: list[str] = []
    category: str | None = None
    purpose: str = ""
    sides: list[str] = []
    is_titled: bool = True
    is_settled: bool = True
    group: str = ""  # stands for all of the articles that an editor reads together with it
    url: str | None = None
    keywords: list[str] = []
    notes: list[str] = []
    parent: PageLink | None = None
    children: list[PageLink] = []  # for a source, the topics that draw on it
    siblings: list[PageLink] = []
    names: list[PageLink] = []  # the words that lead to other articles
    sources: dict[str, Source] = {}
    passages: list[Quoted] = []  # a topic's own first, and then the closest
    earlier: list[Quoted] = []  # dated passages that it only points to
    facts: list[Fact] = []
    disputes: list[Dispute] = []
    changes: list[Change] = []
    reports: list[ShownClaim] = []  # from agents' notes
    # For a source's page, filled in like a passage's blocks.
    document: str = ""
    claims: list[ShownClaim] = []

    @property
    def is_guide(self) -> bool:
        return self.kind in ("overview", "index")


decode_spec = msgspec.json.Decoder(Spec).decode
