"""All that one page is made from. `gather` fills it from the tables; `compose` sees nothing else."""

from typing import Literal

import msgspec

PageKind = Literal["source", "entity", "concept", "topic", "overview"]
# about: names the subject or matches the topic; context: completes such a claim's passage;
# own: from the document that the page is about; support: backs a fact or a side of a dispute.
Role = Literal["about", "context", "own", "support"]


class Source(msgspec.Struct, frozen=True):
    page: str
    path: str
    title: str
    titled: bool
    label: str  # what a citation calls it: "PEP 517" rather than its long title
    date: str | None
    author: str | None
    is_agent_note: bool


class Link(msgspec.Struct, frozen=True, gc=False):
    surface: str
    page: str
    name: str
    is_everywhere: bool = False  # so many sources name it that it tells no passage from another


class Claim(msgspec.Struct, eq=False, gc=False):
    claim_id: str
    statement: str
    kind: str
    attributed_to: str | None
    status: str
    date: str | None
    valid_to: str | None
    event_date: str | None  # when its text says that something began or changed
    section: str | None
    block: int
    block_kind: str
    locator: str | None
    passage: int  # equal for the claims of one source that are to be read together
    changes_something: bool  # it supersedes another claim
    is_procedure: bool
    stands_in: bool  # found by rules, until a model has read its source
    fingerprint: int  # of the statement: breaks ties without regard to ids and paths
    source_page: str
    links: list[Link] | None
    role: Role
    surface: str | None  # the page's subject, as the statement spells it
    weight: int  # how strongly it bears on the page's subject
    side: str | None  # in a comparison, the side that it is about; in the overview, the page that it leads
    # What its wording shows: see cues.STATEMENT_CUES.
    continues: bool
    opens_with_its_document: bool
    has_own_voice: bool
    points_elsewhere: bool
    is_rule: bool
    is_past: bool
    is_passing: bool

    @property
    def place(self) -> tuple[str, int]:
        return self.source_page, self.passage


class Fact(msgspec.Struct, frozen=True):
    predicate: str
    value: str
    value_page: str | None
    inverse: bool  # the page's subject is the fact's object, and `value` its subject
    status: str
    valid_from: str | None
    valid_to: str | None
    claim_id: str
    side: str | None


class DisputeSide(msgspec.Struct, frozen=True):
    dispute_id: str
    subject: str
    predicate: str
    value: str
    claim_id: str


class Header(msgspec.Struct, frozen=True, omit_defaults=True, gc=False):
    path: str
    title: str
    kind: PageKind
    about: str | None = None
    aliases: list[str] = []
    category: str | None = None
    document: str | None = None  # the source page of an entity that is a document
    article: str | None = None  # the reverse: the entity page of a source
    url: str | None = None
    keywords: list[str] = []
    brief: str = ""
    sides: list[str] = []
    notes: list[str] = []
    extent: str = ""  # for the overview: how much the wiki rests on
    topics: list[tuple[str, str]] = []  # for the overview: paths and titles


class Spec(msgspec.Struct, frozen=True):
    header: Header
    claims: list[Claim]  # source by source, each in its own order
    sources: list[Source]
    facts: list[Fact]
    disputes: list[DisputeSide]
    further_reading: list[str]  # source pages, those that say most first


decode_spec = msgspec.json.Decoder(Spec).decode
