"""The sentence forms that hang on a verb. `verbs.py` applies them.

A form is the words that may open it, and a pattern for what follows them in the outline. In a
pattern, X is the object (one name or a list), R the name that it replaces, and S the subject where
that is not the verb's own (W, if that must be "we").
A predicate that starts with ~ runs from the object to the subject.
"""

import re
from typing import Literal, NamedTuple

Manner = Literal[
    "state",  # uses X; in the past tense it no longer says anything about today
    "passive state",  # is headquartered in X
    "deed",  # wrote X: true for good
    "passive deed",  # was built by X
    "change",  # migrated from R to X
    "label",  # Rovers striker X
    "end",  # stopped using X
]


class Rule(NamedTuple):
    pattern: re.Pattern[str]
    predicate: str
    manner: Manner


_SLOTS = {
    "X": r"(?P<object>(?:O )?N(?:(?: , N)* (?:, )?and N)?)",
    "R": "(?P<replaces>N)",
    "S": "(?P<subject>N)",
    "W": "(?P<ours>N)",
}
_PLACE = r"(?:the \w+ of |central |downtown )?X"
_OFFICE = r"(?:its|their) (?:\w+ )?(?:headquarters|head office|main office|base)"
_FROM_TO = "(?:over |away )?(?:from|off) R (?:back |over )?(?:to|onto) X"
_PLAYERS = (
    "star player athlete driver rider striker forward midfielder winger defender goalkeeper guard quarterback"
)
PLAYER = f"(?:{_PLAYERS.replace(' ', '|')})"
_SIDE = "(?:roster|squad|line-?up|books|ranks|team|side)"
_MOVES = "moved moves relocated relocates"
_MIGRATES = "migrated migrates switched switches transitioned upgraded converted ported"
_SIGNS = "signed signs re-signed"
_MAKERS = {
    "founder": "founded co-founded established",
    "creator": "created invented conceived devised",
    "designer": "designed",
    "builder": "built constructed",
    "developer": "developed",
    "maker": "manufactured made",
    "author": "written authored co-written",
    "director": "directed",
    "producer": "produced",
    "composer": "composed",
    "performer": "performed sung recorded",
    "publisher": "published",
    "discoverer": "discovered",
    "~acquired": "acquired bought purchased",
}
_FORMS: dict[Manner, list[tuple[str, str, str]]] = {
    "state": [
        ("uses use using used utilises utilizes", "(?:an? )?X", "uses"),
        ("use run", "X (?:for|in) W", "uses"),
        ("runs run running ran", "on (?:top of )?(?:an? )?X", "uses"),
        ("stores keeps stored", r"(?:its |all |their )*\w+ in (?:an? )?X", "uses"),
        ("depends depend relies rely depended relied", "(?:on|upon) X", "depends_on"),
        ("requires", "X", "depends_on"),
        ("has have keeps had", rf"{_OFFICE} (?:in|at) {_PLACE}", "headquarters"),
        ("has have", r"(?:an? |\w+ )?(?:office|branch|factory|plant)(?:e?s)? in X", "office_in"),
        ("has have", "a partnership with X", "partner"),
        ("partners partnered", "with X", "partner"),
        ("leads heads led", r"(?:up )?X(?! (?:in|by|to|with|as) )", "~leader"),
        ("continues", "to (?:lead|head) X", "~leader"),
        ("chairs chaired", "X", "~chair"),
        ("maintains maintain maintained", "X", "~maintainer"),
        ("looks", "after X", "~maintainer"),
        ("operates operate operated", "X", "~operator"),
        ("manages", r"X(?= [.,;])", "~manager"),
        ("captains", "X", "~captain"),
        ("owns owned", "X", "~owner"),
        ("develops", "X", "~developer"),
        ("makes manufactures", r"X(?= [.,;])", "~maker"),
        ("sponsors", "X", "~sponsor"),
        ("supports support", "X", "supports"),
        ("reports report reported", "to X", "reports_to"),
        ("works work working worked", "(?:as an? O )?(?:at|for) X", "works_for"),
        ("works work working", "on X", "works_on"),
        ("lives live living resides lived", f"(?:in|on) {_PLACE}", "lives_in"),
        (
            "plays playing played competes competing competed races racing raced drives rides",
            r"(?:as an? \w+ |\w+ball )?(?:for|with) X",
            "plays_for",
        ),
        ("has have holds", r"an? (?:\S+ )?(?:playing )?(?:contract|deal) (?:with|at) X", "signed_with"),
        ("has have", f"X (?:under contract|(?:on|in) (?:its|their) {_SIDE})", "~plays_for"),
        ("turns lines suits", "(?:out|up) for X", "plays_for"),
        ("wears", "the (?:colou?rs|shirt|jersey) of X", "plays_for"),
        ("competes plays races", "in X colou?rs", "plays_for"),
        ("represents", "X", "represents"),
        ("belongs belong", "to X", "member_of"),
        ("sits serves", "on (?:the board of )?X", "member_of"),
        ("holds has", "a seat on (?:the board of )?X", "member_of"),
        ("sends", r"(?:[a-z]+ ){1,3}to X", "sends_to"),
        ("lies stands", f"(?:in|on) {_PLACE}", "located_in"),
        ("crosses spans", "X", "crosses"),
        ("connects links", "(?:with |to )?X", "connects"),
        ("supersedes obsoletes replaces", "X(?! (?:as|with|in|at|on) )", "supersedes"),
    ],
    "passive state": [
        ("headquartered based", f"(?:in|at|out of) {_PLACE}", "headquarters"),
        ("located situated housed", f"(?:in|on|at) {_PLACE}", "located_in"),
        ("powered backed", "by (?:an? )?X", "uses"),
        ("built hosted deployed", "(?:on|with) (?:top of )?X", "uses"),
        ("used", "by X", "~uses"),
        ("written implemented", "in X", "written_in"),
        ("led headed run", "by (?=N)X", "leader"),
        ("chaired", "by X", "chair"),
        ("managed", "by X", "manager"),
        ("captained", "by X", "captain"),
        ("maintained", "by X", "maintainer"),
        ("operated", "by X", "operator"),
        ("owned", "by X", "owner"),
        ("sponsored funded", "by X", "sponsor"),
        ("employed", "(?:by|at) X", "works_for"),
        ("under", "contract (?:with|at|to) X", "plays_for"),
        ("signed contracted", "(?:to|with) X", "plays_for"),
        ("on in", "X (?:'s )?(?:roster|squad|line-?up)", "plays_for"),
        ("on in", "the (?:roster|squad|books) (?:of|at) X", "plays_for"),
        ("with", "X(?= [.,;]| after leaving)", "joined"),
        ("in", r"(?:a|his|her) (?:\w+ )?season (?:with|at) X", "plays_for"),
        ("a an", r"(?:\w+ )?member (?:state )?of X", "member_of"),
        ("registered", "(?:with|to|at) X", "signed_with"),
        ("one", f"of X 's {PLAYER}s", "plays_for"),
        ("members", "of X", "member_of"),
        ("a an", rf"(?:\w+ )?{PLAYER} (?:for|at|with|of) X", "plays_for"),
        ("a an", f"X {PLAYER}", "plays_for"),
        ("part", "of X", "part_of"),
        ("part", "of X (?:'s )?(?:roster|squad|line-?up)", "plays_for"),
        ("a", "member of X (?:'s )?(?:roster|squad|line-?up)", "plays_for"),
        ("a an", r"(?:\w+ )?(?:part|subsidiary|division|unit|branch|component) of X", "part_of"),
        ("in", "charge of X", "~leader"),
        ("married", "to X", "spouse"),
    ],
    "deed": [
        *(
            (verbs.replace("written", "wrote").replace(" made", ""), "X", f"~{name}".replace("~~", ""))
            for name, verbs in _MAKERS.items()
        ),
        ("acquires buys", "X", "acquired"),
        ("invested invests", "in X", "invested_in"),
        ("married", "X", "spouse"),
        ("won received", r"X(?! (?:as|by|from) )", "won"),
        ("studied graduated", r"(?:\w+ )?(?:at|from) X", "studied_at"),
        ("stars starred", "X", "stars"),
        ("stars starred", "in X", "~stars"),
        ("died", f"(?:in|at) {_PLACE}", "died_in"),
        ("superseded obsoleted", "X(?! as )", "supersedes"),
    ],
    "passive deed": [
        *((verbs, r"(?:and \w+ )?(?:in N )?by (?:[a-z]+ ){0,2}X", name) for name, verbs in _MAKERS.items()),
        ("named", r"(?:after|for|in hono(?:u)?r of) (?:the )?(?:[a-z]+ ){0,2}X", "named_after"),
        ("based", "on X", "based_on"),
        ("starring", "X", "stars"),
        ("born", f"(?:in|at) {_PLACE}", "birthplace"),
        ("founded established", f"(?:by N )?in {_PLACE}", "founded_in"),
        ("educated", "at X", "studied_at"),
        ("awarded", "X", "won"),
        ("superseded obsoleted", "by X(?! as )", "~supersedes"),
        ("replaced", "by X(?! (?:as|in|at|on) )", "~supersedes"),
    ],
    "change": [
        (f"{_MOVES} shifted transferred", rf"{_OFFICE} (?:from R )?to {_PLACE}", "headquarters"),
        (f"{_MOVES} shifted", rf"{_OFFICE} to X from R", "headquarters"),
        (
            "opened opens",
            f"(?:its|their|a) new (?:headquarters|head office) (?:in|at) {_PLACE}",
            "headquarters",
        ),
        ("opened opens", r"an? (?:new )?(?:office|branch|factory|plant) in X", "office_in"),
        (
            "ownership",
            "of S (?:has |was |been )*(?:moved|passed|transferred|gone|went|handed(?: over)?)"
            " (?:from R )?to X",
            "owner",
        ),
        ("took takes taken", "(?:over )?ownership of X(?: from R)?", "~owner"),
        (
            _MIGRATES,
            rf"(?:S |(?:its|their) (?:\w+ ){{1,2}})?{_FROM_TO}",
            "uses",
        ),
        (_MIGRATES, r"(?:S |(?:its|their) (?:\w+ ){1,2})?(?:over |back )?to X(?: from R)?", "uses"),
        (
            f"{_MOVES} transferred traded changed",
            f"(?:S |(?:its|their) (?:database|data|storage) )?{_FROM_TO}",
            "moved_to",
        ),
        (_MOVES, "(?:back )?to X(?: from R)?", "moved_to"),
        ("transferred traded", "(?:back )?to X(?: from R)?", "joined"),
        ("completed sealed made", "(?:a|his|her) (?:move|transfer|switch) (?:from R )?to X", "joined"),
        (
            "migration move switch",
            "of S from R to X (?:is|was|has been) (?:complete|finished|done)\\w*",
            "moved_to",
        ),
        (
            "completed finished",
            "(?:its|the) (?:migration|move|switch|transfer) (?:of S )?(?:from R )?to X",
            "moved_to",
        ),
        ("replaced replaces", "R (?:with|for) X(?! as (?:its |the )?O)", "uses"),
        ("dropped abandoned ditched", "R (?:for|in favou?r of) X", "uses"),
        ("uses", "X (?:instead of|rather than|in place of) R", "uses"),
        ("adopted", "X", "uses"),
        ("rewritten", "(?:from R )?in X", "written_in"),
        ("joined joins rejoined", r"X(?! as (?:\w+ ){0,2}O)(?: from R)?", "joined"),
        ("replaced replaces", "R (?:in|for) X", "~uses"),
        ("replaced swapped", "R with X (?:in|for) W", "uses"),
        (_SIGNS, "for X(?: from R)?", "plays_for"),
        (
            "left leaves departed quit",
            r"R (?:for|(?:to|and) (?:has )?(?:join\w*|sign\w* \w+|moved? to)) X",
            "joined",
        ),
        ("arrived arrives", "at X from R", "joined"),
        ("became", f"(?:an? X {PLAYER})", "plays_for"),
        ("made", "(?:his|her|a) debut (?:for|with) X", "plays_for"),
        ("debuted", "(?:for|with) X", "plays_for"),
        ("agreed", r"(?:terms|(?:to )?an? (?:\S+ )?(?:contract|deal)) with X", "signed_with"),
        ("completed sealed", "the (?:signing|transfer) of S(?: from R)?", "~signed_with"),
        ("recruited acquired bought", "S from R", "~signed_with"),
        ("added welcomed", f"S to (?:the|its|their) {_SIDE}", "~signed_with"),
        ("unveiled", r"S as (?:its|their) (?:\w+ )?signing", "~signed_with"),
        ("recruited", "S(?! as )", "~joined"),
        ("put", r"pen to paper (?:on an? (?:\S+ ){1,3})?(?:with|at) X", "signed_with"),
        ("swapped", "R for X", "moved_to"),
        (_SIGNS, r"(?:an? (?:\S+ ){0,2}(?:contract|deal) )?with X(?: from R)?", "signed_with"),
        (_SIGNS, "S(?: from R)?", "~signed_with"),
        ("announced confirmed", "the (?:signing|arrival) of S(?: from R)?(?! as )", "~signed_with"),
    ],
    "label": [(_PLAYERS, "X", "~plays_for")],
    "end": [
        ("stopped", "using X", "uses"),
        ("dropped abandoned", "X(?= [.,;])", "uses"),
        (_MIGRATES + " moved", "(?:away from|off) X(?= [.,;]| and (?!N ))", "uses"),
        ("left quit", "X(?= [.,;])", "joined"),
        ("withdrew resigned", "from X(?= [.,;])", "joined"),
    ],
}


def _by_opening_word() -> dict[str, list[Rule]]:
    rules: dict[str, list[Rule]] = {}
    for manner, forms in _FORMS.items():
        for openers, pattern, predicate in forms:
            compiled = re.compile(re.sub(r"(?<!\\)[XRSW]", lambda slot: _SLOTS[slot[0]], pattern) + " ")
            for opener in openers.split():
                rules.setdefault(opener, []).append(Rule(compiled, predicate, manner))
    return rules


RULES = _by_opening_word()
