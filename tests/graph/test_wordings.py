"""Offices and teams in free wording: each kind of construction, and the near misses that assert nothing."""

import pytest

from .test_triples import read

PRESIDENT = "Peru | president | Jane Doe"
PLAYER = "Eve Sand | plays_for | Ellery FC"

WORDINGS = {
    PRESIDENT: [
        # A title in passing
        "President of Peru Jane Doe met business leaders on Tuesday.",
        "The office of Jane Doe, President of Peru, issued a statement.",
        "A spokesperson for Jane Doe, Peru's President, said the visit would go ahead.",
        "Peru will be represented by its President, Jane Doe, officials confirmed.",
        # The organisation stands apart from the title
        "The delegation from Peru was headed by the country's President, Jane Doe.",
        "Peru, where Jane Doe is President, holds elections in the spring.",
        "With Jane Doe as President, Peru has sought closer ties.",
        "Power changed hands in Peru on Monday as Jane Doe became President.",
        "After months of speculation, Peru has named Jane Doe as President.",
        # Acting as the holder
        "In a first address since becoming President of Peru, Jane Doe appealed for unity.",
        "Jane Doe's inauguration as President of Peru took place on Saturday.",
        "Jane Doe chaired a meeting on Monday in her capacity as President of Peru.",
        "Crowds gathered to watch Jane Doe take the oath as President of Peru.",
        # The post is named in another clause or sentence
        "Peru has a new President after Jane Doe was sworn in on Friday.",
        "Peru has a new President. Jane Doe took over from Bob Roe at a brief ceremony.",
        "Bob Roe is no longer President of Peru. The post now belongs to Jane Doe.",
        "Bob Roe has retired as Peru's President. His successor is Jane Doe.",
        "Power changed hands in Peru today. Jane Doe is the new President.",
    ],
    PLAYER: [
        "Eve Sand scored twice for Ellery FC on Saturday.",
        "Eve Sand and her Ellery FC teammates flew home.",
        "Eve Sand of Ellery FC was in good form.",
        "Eve Sand's transfer to Ellery FC was confirmed today.",
        "Ellery FC have secured the services of Eve Sand.",
        "The Ellery FC squad includes Eve Sand.",
    ],
}

NEAR_MISSES = [
    "Jane Doe is tipped as a future President of Peru.",
    "Jane Doe was nominated on Monday as President of Peru.",
    "Jane Doe is thinking of becoming President of Peru.",
    "Jane Doe has ruled out returning as President of Peru.",
    "Jane Doe gave a last speech as President of Peru on Monday.",
    "Jane Doe's election as President of Peru would be a disaster.",
    "Ann Lee called for the appointment of Jane Doe as President of Peru.",
    "With Jane Doe as President, Peru could thrive.",
    "President Jane Doe said Peru would pay.",
    "Peru congratulated Jane Doe on becoming President.",
    "Jane Doe visited Peru as President on Monday.",
    "Bob Roe resigned as President of Peru. Jane Doe is expected to take over.",
    "Bob Roe resigned as President of Peru. Jane Doe took over the bakery.",
    "Bob Roe, the President of Peru, praised the choir. Jane Doe took over in May.",
    "In 2005, Peru's President Jane Doe opened the plant.",
    "Eve Sand scored twice against Ellery FC on Saturday.",
    "Eve Sand scored ten goals for Ellery FC in 2009.",
    "Eve Sand joined Ellery FC on loan.",
    "Eve Sand's transfer to Ellery FC is unlikely.",
    "Ellery FC are in talks to sign Eve Sand.",
    "Former Ellery FC star Eve Sand has retired.",
]


@pytest.mark.parametrize(
    ("text", "fact"), [(each, fact) for fact, texts in WORDINGS.items() for each in texts]
)
def test_a_wording_gives_its_fact(text, fact):
    assert fact in [triple.removesuffix(" | replaces Bob Roe") for triple in read(text)]


@pytest.mark.parametrize("text", NEAR_MISSES)
def test_a_near_miss_makes_nobody_the_holder(text):
    assert not [triple for triple in read(text) if triple.startswith((PRESIDENT, "Eve Sand"))]


def test_a_successor_starts_when_the_post_fell_vacant():
    found = read("In 1990, Bob Roe resigned as President of Peru. Jane Doe succeeded him.")
    assert f"{PRESIDENT} | from 1990 | replaces Bob Roe" in found


def test_being_established_in_a_country_is_not_the_founding_year():
    assert read("Acme was established in Germany in 2005.") == ["Acme | founded_in | Germany | from 2005"]
