"""Who gets a post that is named elsewhere: "Bob Roe quit as CEO of Acme. Jane Doe took over"."""

import re

from .clauses import subject_of
from .naming import may_be_a_person
from .outline import Outline
from .posts import Post
from .words import words

_JOB = (
    "(?:the|that|this) (?:top |vacant )?"
    "(?:post|role|job|office|position|title|seat|duties|throne|crown|presidency|premiership)(?! of| as)"
)
_TAKE = r"(?:t(?:akes|ook|aken|aking)|assum(?:es|ed|ing))"
_HEIR = "(?:successor|replacement)"
_FOLLOWS = r"(?:succeed(?:s|ed|ing)|replac(?:es|ed|ing))"
_CHOSEN = "(?:appointed|named|elected|chosen?|picked|selected|promoted|installed|confirmed|hired)"
_TO_IT = (
    rf"(?:(?:to|for|in) {_JOB}|(?:as )?(?:his|her|the|N 's) {_HEIR}|to (?:succeed|replace|take over)"
    r"|in \w+ place)"
)
_BY_THE_HOLDER = re.compile(
    rf"(?<= )(?:(?P<named>(?:{_TAKE}(?: on| up| over)?|inherit\w+|stepp?\w+ into|moves into|holds|held|fills"
    rf"|occupies|won|got|gets|ascend\w+(?: to)?|acceded to|\w+ up|(?:beg[aiu]n|start)\w* in) {_JOB})"
    rf"|{_TAKE} (?:over|office|charge|power|the (?:helm|reins|oath)|(?:his|her|N 's) place)"
    rf"|(?:is|was|been) (?:sworn in|inaugurated|installed|crowned|{_CHOSEN}(?= [.,;]| by| after| {_TO_IT}))"
    rf"|{_FOLLOWS} (?:N|him|her)|(?:is|becomes|became) (?:his|her|the|N 's) {_HEIR}"
    r"|(?:beg[aiu]n|start)(?:s|ed)? work|stepp?(?:s|ed) (?:in|up)|is in(?= [.,;]| charge [.,;]))"
    r" (?!(?:\w+ )?as (?!\S+ (?:'s )?(?:succ|repl))|N |the (?!top|new))"
)
_TO_THE_HOLDER = re.compile(
    rf"(?:(?P<named>(?:{_JOB}|officeholder|office-holder|incumbent|holder|occupant) (?:has |is |was |been )*"
    r"(?:(?:passe[sd]|goes|went|gone|falls|fell|belongs|handed|given) (?:from N )?to |(?:held|filled"
    r"|occupied|taken(?: over| up)?|assumed) by |: |, |(?<=is )))"
    rf"|{_HEIR} (?:is |, |: )|(?:succeeded|replaced) by |in (?:his|her|N 's) place (?:is |comes |, )"
    r"|(?:hand(?:s|ed|ing)|pass(?:es|ed|ing)|transferred) (?:over )?(?:\w+ ){0,2}(?:from N )?to "
    r"|(?:ma\w+|g[ai]v\w+) way (?:for|to) |in comes |replac\w+ O N with |\. (?:it|he|she|that) is (?=N [.,])"
    rf"|{_CHOSEN} (?=N (?:{_TO_IT}|[.,;]))|sw(?:ore|orn) in )(?=N (?!'s))"
)
_VACANCY = words(
    """new change changed changes down aside resigned resigns resignation retired retires retirement left
    leaves leaving quit end ended ends over departure departed handover transition succession search vacancy
    vacant out no_longer outgoing replaced succeeded died death abdicated ousted fired dismissed removed
    sacked last final farewell"""
)
CUES = words(
    """took takes taken taking assumed assumes inherited holds held fills filled occupies sworn swore
    inaugurated installed crowned appointed named elected chosen chose picked selected promoted succeeds
    succeeded replaces replaced successor replacement passed passes handed hands incumbent occupant belongs"""
)


def hints_at_a_handover(outline: Outline) -> bool:
    text = f". {outline.between(0)}"
    return not CUES.isdisjoint(outline.words) and bool(
        _BY_THE_HOLDER.search(text) or _TO_THE_HOLDER.search(text)
    )


def tells_of_a_vacancy(said: list[str]) -> bool:
    return not _VACANCY.isdisjoint(said)


def heir_to(outline: Outline, post: Post) -> tuple[int, int] | None:
    """The holder's place and the verb's, if one person alone takes or holds the post."""
    titles = {text.lower() for word, text in zip(outline.words, outline.texts, strict=True) if word == "O"}
    if len(titles) > 1 or (outline.at(post.start) in ("a", "an") and "new" not in outline.words):
        return None
    text, vacant = outline.between(0), tells_of_a_vacancy(outline.words[: post.end + 6])
    heirs: dict[int, int] = {}
    for found in _BY_THE_HOLDER.finditer(text):
        verb = text.count(" ", 0, found.start())
        name = verb - 1 - (outline.at(verb - 1) == "has")
        absolute = outline.at(name) == "N" and outline.at(name - 1) in ("with", "as")
        places = [name] if absolute else subject_of(outline, verb).places
        if len(places) == 1 and (vacant or found["named"]):
            heirs.setdefault(places[0], verb)
    for found in _TO_THE_HOLDER.finditer(text):
        if vacant or found["named"]:
            heirs.setdefault(text.count(" ", 0, found.end()), text.count(" ", 0, found.start()))
    heirs = {name: verb for name, verb in heirs.items() if name != post.owner}
    return next(
        (heir for heir in heirs.items() if len(heirs) == 1 and may_be_a_person(outline.texts[heir[0]])), None
    )
