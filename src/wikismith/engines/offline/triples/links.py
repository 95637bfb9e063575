"""The words that tie a person to a post in an outline. A name among them is the organisation or a rival."""

import re

from .words import words


def _any_of(*forms: str) -> re.Pattern[str]:
    return re.compile(f"(?:{'|'.join(forms)}) ")


_APPOINTED = (
    "(?:re-?)?(?:appointed|elected)|named|made|chosen|selected|confirmed|installed|crowned|proclaimed|declared|hired"
    "|picked|tapped|brought in"
)
_SUCCEEDS = "(?:succeed(?:s|ed|ing)?|replac(?:es?|ed|ing)|follow(?:s|ed)|t(?:akes?|ook|aken|aking) over from)"
_TAKE = "(?:takes|took|taken|assum(?:es|ed))"
_HANDS_OVER = (
    "(?:(?:succeeded|replaced|followed) by|hand(?:s|ed|ing) over to|g(?:ave|ives) way to|ma\\w+ way for)"
)

# The holder comes first.
HOLDS = _any_of(
    "is|was|been|remains|remain|are|were|holds|held|occupies|fills",
    "(?:continues|stays on|carries on|in office|in post|in charge(?: of N)?|at the helm(?: of N| at N)?) as",
    "(?:continues to )?(?:serv(?:es?|ed|ing)|work(?:s|ed|ing)?|act(?:s|ing)|reign(?:s|ed)|sits)"
    " (?:\\w+ N |N )?as",
    "(?:leads|led|runs?|ran|head(?:s|ed)|govern(?:s|ed)|rule[sd]|oversees|presides over) (?:up )?N as",
)
TAKES = _any_of(
    "bec(?:ame|omes?)|won (?:the )?election (?:as|to become)",
    f"(?:{_APPOINTED})(?: as| to(?: be| serve as)?| to {_SUCCEEDS} N as)?",
    "(?:promoted|elevated|rose|ascended) (?:from O )?to",
    "(?:sworn in|sworn into office|voted in|inaugurated|announced|unveiled|introduced) as",
    "(?:join(?:s|ed)|return(?:s|ed)|start(?:s|ed)|began|arrived|came in)"
    "(?: work| serving)?(?: to| at)?(?: N)? as",
    "(?:stepp?(?:s|ed) (?:in|up)|(?:entered|came in?to) (?:office|power)|came to power) as",
    f"{_TAKE} (?:office|over|charge|power|control|the (?:helm|reins|top job|oath of office))"
    "(?: \\w+ N| N)? as",
    "(?:began|begins|begun|start(?:s|ed)) (?:his|her|their|a) (?:\\w+ )?(?:term|tenure|reign|job|role) as",
    f"{_SUCCEEDS} N (?:as|in|to become)",
    f"{_TAKE} (?:over|up|on)|assum(?:es|ed)|inherit(?:s|ed)|stepp?(?:s|ed) into",
)
LEAVES = _any_of(
    "(?:(?:stepp?(?:s|ed)|stood|stands) (?:down|aside)|resign(?:s|ed)|retir(?:es|ed))(?: as| from)?",
    "(?:quits?|abdicated|le(?:ft|aves)(?: N| office)?)(?: as)?",
    "(?:ousted|removed|fired|dismissed|sacked|replaced|succeeded)(?: as| from| in)?",
    f"{_HANDS_OVER} (?P<heir>N) (?:as|in)",
    "hand(?:s|ed)(?: over)?|pass(?:es|ed)",
)
PASSIVE = _any_of(_APPOINTED, "promoted|announced|ousted|removed|fired|dismissed|sacked")
# "Holds the office of mayor", but not "holds the mayor".
NEED_A_WRAPPER = words(
    """holds held occupies fills assumed assumes inherited left leaves handed hands passed passes fired
    dismissed removed"""
)

# The organisation comes first: "Acme named Jane Doe as its CEO".
APPOINTS = words(
    """appointed appoints named names elected elects re-elected reappointed chose chosen chooses selected
    picked picks hired hires promoted promotes confirmed installed made tapped welcomed welcomes announced
    announces unveiled introduced recruited inaugurated"""
)
BEFORE_THE_HOLDER = re.compile(
    f"(?:{'|'.join(sorted(APPOINTS))}|(?:swor[en]|voted|brought) in|(?:appointment|election|arrival) of"
    "|replaced N (?:with|by)|ushered in|, leaving|(?P<holds>has(?: had)?|lists?|shows?|records)) "
    "(?P<holder>N) (?:as |to be |to serve as |to become "
    f"|to (?:lead|run|head) \\w+ as |to {_SUCCEEDS} N as |to )?$"
)

# The post comes first: "The CEO of Acme is Jane Doe".
BEFORE_THE_POST = re.compile(r"(?:whose|successor as|serving as|N is|N has|got) $")
AFTER_THE_POST = re.compile(
    "is no_longer N but |(?:(?P<was>was)|is|remains|has been) (?:(?:held|filled|occupied) by )?|belongs to "
    "|(?:has )?(?:passed|went|gone|changed) (?:from N )?to |: |(?P<aside>, |— |– )|"
)
RESIGNS = re.compile("(?:, )?(?:has )?(?:stepped down|resigned|retired|quit|(?:was|been) (?:fired|ousted)) ")

# Each of these ends just before the other holder's name.
HEIR = re.compile(
    f"(?:by |to |[^.]*?(?:{_HANDS_OVER}|(?:successor|replacement) is) )(?=N (?!'s))"
    "|(?:, |; )?(?:and |with )?(?=N (?:has )?(?:t(?:ook|akes|aken|aking) (?:over|\\w+ place)|succeed|replac))"
)
PREDECESSOR = re.compile(
    f"(?:{_SUCCEEDS}|in place of|in succession to|successor (?:to|of)|office from) (?:O )?(?=N (?!'s))"
)
