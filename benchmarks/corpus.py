"""Generates a company's documents, with a few hubs and a long tail of names.

python -m benchmarks.corpus FOLDER DOCUMENTS [WORDS]
"""

import random
import sys
from itertools import accumulate
from pathlib import Path

ONSETS = ["b", "br", "d", "f", "g", "k", "l", "m", "n", "p", "r", "s", "st", "t", "v", "z"]
SYLLABLES = [start + vowel for start in ONSETS for vowel in ["a", "e", "i", "o", "u", "ar", "en", "ol"]]
NOUNS = """budget schedule backlog contract audit rollout cache queue invoice forecast release outage index
warehouse shipment policy migration dashboard licence sensor supplier prototype archive payroll inspection
gateway certificate survey tender replica alert ledger roster permit benchmark firmware pipeline quota
refund backup catalogue deadline estimate handover incident lease manifest network order patch""".split()  # noqa: SIM905
ADJECTIVES = [
    "weekly",
    "regional",
    "manual",
    "nightly",
    "shared",
    "external",
    "pending",
    "legacy",
    "quarterly",
    "revised",
    "critical",
    "annual",
]
VERBS = "delayed reduced doubled improved blocked simplified exposed shortened covered validated".split()  # noqa: SIM905
SENTENCES = [
    "{person} reviewed the {adjective} {noun} for {system} and found {number} problems with the {other}.",
    "The {adjective} {noun} {verb} the {other} by {number} percent during the last quarter.",
    "{system} handles about {number} requests a second when the {adjective} {noun} is running.",
    "{company} signed a {noun} agreement worth {number} thousand euros with the office in {place}.",
    "After the {noun} was {verb}, the team kept the {adjective} {other} for another {number} days.",
    "{person} said that the {noun} in {place} is more urgent than the {adjective} {other}.",
    "Each {noun} must be checked against the {adjective} {other} within {number} hours of its arrival.",
    "The team in {place} plans to move the {adjective} {noun} to {system} within {number} weeks.",
    "Nobody could explain why the {adjective} {noun} had {verb} the {other} on {number} separate occasions.",
    "A second {noun} was added because the {adjective} {other} had grown past {number} entries.",
]
# With these, a sentence has about 19 words, as in news prose.
ENDINGS = [
    ", although the {adjective} {noun} had been ready for some time",
    ", which was more than anyone had expected at the start of the year",
    " while the rest of the group worked through the {adjective} {noun}",
    ", according to the notes that were kept with the {noun}",
    " before the next {noun} was due",
    "",
]
RARE_SENTENCES = [
    "{system} is a service that manages the {adjective} {noun}.",
    "{system} uses {other_system}.",
    "{person} works for {company}.",
    "The chief executive of {company} is {person}.",
    "{company} is headquartered in {place}.",
]


class Names:
    """Names drawn by Zipf's law from a stock that grows with the corpus."""

    def __init__(self, chance, count, spell):
        self.chance = chance
        self.names = [spell() for _ in range(max(count, 5))]
        self.weights = list(accumulate(1 / rank for rank in range(1, len(self.names) + 1)))

    def draw(self):
        return self.chance.choices(self.names, cum_weights=self.weights)[0]


class Blanks:
    def __init__(self, chance, documents):
        def word():
            return "".join(chance.choices(SYLLABLES, k=3)).capitalize()

        systems = Names(chance, documents, word)
        self.fillers = {
            "person": Names(chance, documents * 2, lambda: f"{word()} {word()}").draw,
            "company": Names(chance, documents // 2, lambda: f"{word()} Group").draw,
            "place": Names(chance, documents // 4, lambda: f"Port {word()}").draw,
            "system": systems.draw,
            "other_system": systems.draw,
            "noun": lambda: chance.choice(NOUNS),
            "other": lambda: chance.choice(NOUNS),
            "adjective": lambda: chance.choice(ADJECTIVES),
            "verb": lambda: chance.choice(VERBS),
            "number": lambda: chance.randrange(2, 900),
        }

    def __getitem__(self, name):
        return self.fillers[name]()


def sentence_form(chance):
    if chance.random() < 0.06:
        return chance.choice(RARE_SENTENCES)
    return f"{chance.choice(SENTENCES)[:-1]}{chance.choice(ENDINGS)}."


def document(chance, blanks, number, words):
    date = f"{chance.randrange(2019, 2027)}-{chance.randrange(1, 13):02}-{chance.randrange(1, 29):02}"
    parts = [
        f"---\ndate: {date}\nauthor: {blanks['person']}\n---",
        f"# {blanks['system']} {blanks['noun']} report {number}",
    ]
    while words > 0:
        if len(parts) % 5 == 2:
            parts.append(f"## The {blanks['adjective']} {blanks['noun']}")
        forms = (sentence_form(chance) for _ in range(chance.randint(3, 6)))
        parts.append(" ".join(form.format_map(blanks) for form in forms))
        words -= parts[-1].count(" ") + 1
    return "\n\n".join(parts) + "\n"


def generate(raw, documents, words=1000, seed=0):
    chance = random.Random(seed)
    blanks = Blanks(chance, documents)
    for number in range(documents):
        file = Path(raw) / f"team-{number % 40:02}" / f"report-{number}.md"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(document(chance, blanks, number, words))


if __name__ == "__main__":
    generate(sys.argv[1], *map(int, sys.argv[2:]))
