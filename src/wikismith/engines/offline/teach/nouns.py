"""Nouns that tell what kind of thing a name is."""

import re

from .words import listed

DOCUMENT_NOUNS = listed(
    "document proposal specification spec standard article paper report policy guide essay"
)
_PERSON_NOUNS = listed(
    "person people man woman author writer poet painter composer singer actor actress director producer "
    "engineer architect designer founder president chair chairman mayor governor king queen captain manager "
    "leader head chief executive officer editor teacher professor doctor member maintainer user developer "
    "owner inventor astronomer explorer sculptor player coach keeper father mother son daughter wife "
    "husband brother sister spouse parent child sponsor delegate secretary minister curator contributor "
    "voter candidate administrator nobleman philosopher attendee champion winner chef farmer merchant "
    "conductor illustrator librarian historian navigator pilot surgeon lawyer judge bishop student mentor "
    "assistant apprentice successor predecessor scholar dancer potter miller ruler emperor prince princess "
    "banker diplomat trader soldier sailor nurse priest monk nun baker carpenter inspector ambassador"
)
_PROFESSION = re.compile(r"\w{3,}(?:ist|ician|ographer|maker|smith|wright|master|keeper)")
PLACE_NOUNS = listed(
    "place town city village country island isle region county province state district port harbour harbor "
    "valley bay mountain mount hill lake river coast capital street square park headquarters"
)
LANDMARK_NOUNS = listed(
    "reef cape cave gallery abbey viaduct aqueduct guild war battle treaty cup trophy award comet forest "
    "shipyard harbour strait gulf peninsula glacier desert falls pass gorge sea palace temple monastery "
    "library foundation council committee bank mine dam road avenue orchestra expedition"
)
_ALONE_OF_THEIR_KIND = listed(
    "river lake mountain bridge tunnel canal museum hospital church cathedral castle mill observatory "
    "theatre hotel station stadium album song opera symphony painting series game sport language dish "
    "instrument club team society magazine prize medal"
)
_FAMILIES = (
    "company firm business organisation organization manufacturer maker operator carrier airline publisher",
    "town city village settlement port place",
    "island isle place",
    "country nation state republic kingdom place",
    "film movie picture",
    "book novel",
    "ship vessel boat ferry",
    "railway railroad line",
    "festival event fair",
    "band group",
    "newspaper paper",
    "lighthouse tower",
    "school college university academy institute organisation",
    "system service tool program software application library",
    "species plant animal bird tree",
    *sorted(_ALONE_OF_THEIR_KIND),
)
# For each noun by which a named thing is called "the ...", the nouns that can stand for the same thing.
KINDS = {
    noun: frozenset(other for family in _FAMILIES if noun in family.split() for other in family.split())
    for noun in " ".join(_FAMILIES).split()
    if noun != "place"
}


def is_person_noun(noun: str) -> bool:
    singular = noun.removesuffix("s")
    return noun in _PERSON_NOUNS or singular in _PERSON_NOUNS or bool(_PROFESSION.fullmatch(singular))
