"""Who acts "as" a post, whatever the verb: "In her first speech as chair of Acme, Jane Doe ..."."""

import re

from .clauses import subject_of
from .outline import Outline
from .posts import Post
from .words import HEDGES, PAST, words

_STARTING = re.compile(
    r"\b(?:first|inaugural|maiden|debut|opening|new|beg[aiu]n\w*|start\w*|commenc\w+|embark\w+|settl\w+"
    r"|bec[oa]m\w+|t(?:ak\w+|ook)|assum\w+|succe(?:ed\w*|ssor|ssion)|replac\w+|sw[oe]a?r\S*|oath|inaugurat\w+"
    r"|install\w+|invest(?:ed|iture)|enthron\w+|crowned|coronation|access?ion|acced\w+|ascen\w+|appoint\w+"
    r"|(?:re-?)?elect(?:ed|ion)|named|chosen|confirm\w+|approved|ratified|promot\w+|elevat\w+|arriv\w+"
    r"|enter\w*|return\w*|stepp?\w* (?:in|into|up)|moved? \w+|sworn|won|secured|welcomed?) "
)
_ACTS = re.compile(r"(?:spoke|attended|addressed|chaired|hosted|opened|signed|presided|represented) ")
_IN_THE_ACT = re.compile(r"|with |(?:speak|answer|attend|appear|host|address|writ)ing .*")
_GOING_ON = re.compile(
    r"\b(?:capacity|role|continu\w+|remains?|stays?|serv(?:es|ing)|(?:is|has been) in|in (?:office|post)"
    r"|has (?:\w+ed|been|run|spent|held)|duties|responsibilit\w+|(?:\w+ )?(?:year|month|week"
    r"|day)s? into|in (?:a|his|her) \w+ year"
    r"|leads|heads|runs|governs|represents|chairs|presides|oversees|signs|speaks|acts|holds|sits|steers) "
)
# The post is over, or only hoped for, or only somebody's picture of the person.
_NOT_HELD = words(
    """last final farewell end ends ended ending over down aside out resign resigns resigned resigning
    resignation retired retires retiring retirement quit quits left leaves leaving departure exit ousted
    removed fired sacked dismissed dismissal removal died death before until former predecessor legacy time
    tipped touted seen viewed regarded described mentioned floated suggested backed backing endorsed nominated
    nominee nomination candidate candidacy bid campaign campaigning race contender favourite favorite
    front-runner frontrunner seek seeks seeking sought set due poised line slated about chance prospect
    prospects talk talks calls urged failed fails lost declined refused rejected blocked denied ideal best
    perfect right natural obvious possible potential likely emerged turned posing posed poses cast stars
    starred plays played playing portrays such same well known against without"""
)
_NOT_YET = re.compile(
    r"\bto (?!N |the |an? |his |her |office |power |\w+s |welcome )|\b(?:of|about|at|towards?|from) \w+ing "
)
_SOMEONE_ELSE = re.compile(
    r"(?<!\bin )(?<!\bat )(?<!\bto )(?<!represents )(?<!spoke for )N |(?:and|but) (?:after|before|on) "
)
_PREDECESSOR = re.compile(r"(?:succeed\w+|replac\w+|from|(?:successor|succession) to|place of) N ")
_IN_DOUBT = re.compile(
    r"(?:, N )?(?:would|will|could|may|might|(?:is|was|has been|has|seems|looks|remains) (?:not|un\w+|likely"
    r"|expected|due|set|scheduled|planned|in doubt|over|blocked|annulled|postponed|delayed|ended)"
    r"|ended [.,]) "
)
_HARMLESS = re.compile(r"(?:t(?:ak\w+|ook)|hand\w+) over|won \w+ \w+ to become|(?:for|over) \w+ \w+s\b")
_VERB = re.compile(r"\w+(?:s|ed)|took|beg[aiu]n|became|won|spent|made|gave|had|sworn|met|spoke|held|led|take")
_HAD_BY = re.compile(r"N 's (?:[a-z-]+ ){1,4}(?:(?:to|in|at) N )?$")
_SEEN = re.compile(
    r"(?:(?:swearing-in|inauguration|installation|accession|coronation|confirmation|investiture) of"
    r"|watch(?:ed)?|saw|witness(?:ed)?|to welcome|(?:^|, )with) (?P<holder>N) (?:[a-z]+ ){0,4}$"
)
_THANKED = re.compile(r"N (?:on|upon|after) (?:his |her |being )?(?:[a-z-]+ ){0,2}$")


def acting_as(outline: Outline, post: Post) -> tuple[int, bool, int] | None:
    """The holder's place, whether the post is newly taken, and where the words that say so start."""
    link = outline.at(post.start - 1)
    if link not in ("as", "becoming", "become", "became", "elected", "named", "appointed") and post.start:
        return None
    end = post.start - (link == "as")
    for holder, start in _candidates(outline, post, end):
        said = " ".join([*(outline.words[at] for at in range(start, end) if at != holder), ""])
        said = _HARMLESS.sub("took", _PREDECESSOR.sub("succeeds ", said))
        if _SOMEONE_ELSE.search(said) or _NOT_YET.search(said):
            continue
        if not _NOT_HELD.isdisjoint(said.split()) or (
            re.search(r"\b(?:term|tenure|reign) $", said)
            and (not re.search(r"beg[aiu]n|start|commenc|embark|into|new|sw[oe]|secured|won", said))
        ):
            continue
        if not HEDGES.isdisjoint(said.split()) or _IN_DOUBT.match(outline.between(post.end)):
            continue
        if re.search(r"(?:replaced|succeeded) (?:in \w+ )?$", said):
            continue
        if _STARTING.search(said) and not any(time.bygone for time in outline.times.values()):
            return holder, True, start
        if (
            (_GOING_ON.search(said) and not _is_past(outline))
            or (outline.recent and _ACTS.match(said))
            or (_IN_THE_ACT.fullmatch(said) and not _is_past(outline))
        ):
            return holder, False, start
    return None


def _is_past(outline: Outline) -> bool:
    dated = any(time.start and not time.lasting for time in outline.times.values())
    return not outline.recent and (dated or not PAST.isdisjoint(outline.words))


def _candidates(outline: Outline, post: Post, end: int) -> list[tuple[int, int]]:
    """Each person whom the phrase may be about, with the start of the words that lead up to "as"."""
    before = outline.between(0, end)
    if found := _HAD_BY.search(before) or _THANKED.search(before):
        name = before.count(" ", 0, found.start())
        return [(name, name - 2 if outline.at(name - 2) in ("start", "beginning") else name + 1)]
    if found := _SEEN.search(before):
        name = before.count(" ", 0, found.start("holder"))
        return [(name, before.count(" ", 0, found.start()))]
    opening = max((at + 1 for at in range(end) if outline.at(at) in ".;:"), default=0)
    verbs = (at for at in range(end - 1, opening, -1) if outline.at(at - 1) in ("N", "who", ","))
    verbs = (at for at in verbs if _VERB.fullmatch(outline.at(at)))
    subjects = [(places[0], at) for at in verbs if len(places := subject_of(outline, at).places) == 1]
    if before.endswith(("N , ", "N , who ", "N , in office ", "N , in post ")) and (
        outline.at(post.end) in (",", ".") or before.endswith("who ")
    ):
        return [(before.count(" ", 0, before.rindex("N")), end)]
    fronted = re.match(r"(?:[^,.;]+ )?, (?=N (?!'s|, N|and ))", outline.between(post.end))
    if (
        fronted
        and (post.start or outline.at(post.end) == ",")
        and not subjects
        and "," not in outline.words[opening:end]
    ):
        return [(post.end + fronted[0].count(" "), opening)]
    return [each for each in subjects[:1] if each[0] != post.owner]
