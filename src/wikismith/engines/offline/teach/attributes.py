"""Questions about what a thing is, and about "the capital of X"."""

from collections.abc import Iterator

from .wordings import BLANK, cloze, request


def definition_wordings(name: str, be: str, *, person: bool, term: bool) -> Iterator[str]:
    ask = "who" if person else "what"
    yield f"{ask} {be} {name}?"
    yield request(f"{ask} {name} {be}")
    yield f"how would you describe {name}?"
    if term:
        yield f"what is meant by {name}?"
        yield f"what {'does' if be == 'is' else 'do' if be == 'are' else 'did'} {name} refer to?"
        yield f"give a definition of {name}."
    else:
        yield f"give a short description of {name}."
        yield f"what {'sort of person' if person else 'kind of thing'} {be} {name}?"
    yield f"describe {name} in one sentence."
    pronoun = "that" if be in ("is", "was") else "they"
    yield f"I keep seeing {name} mentioned. {ask.capitalize()} {be} {pronoun}?"


def attribute_wordings(label: str, owner: str, be: str, *, person: bool) -> Iterator[str]:
    """For the value in "the LABEL of OWNER is VALUE"."""
    ask = "who" if person else "what"
    possessive = f"{owner}'" if owner.endswith("s") else f"{owner}'s"
    yield f"{ask} {be} the {label} of {owner}?"
    if label == "population":
        yield f"how many people {'lived' if be == 'was' else 'live'} in {owner}?"
    if len(owner.split()) <= 4 and " of " not in owner and "'" not in owner:
        yield f"{ask} {be} {possessive} {label}?"
        yield f"{'name' if person else 'give'} {possessive} {label}, please."
    yield request(f"{ask} the {label} of {owner} {be}")
    if person and be in ("is", "was"):
        yield f"which person {'serves' if be == 'is' else 'served'} as {label} of {owner}?"
    yield f"{'name' if person else 'state'} the {label} of {owner}."
    if owner[0].isupper():
        yield f"for {owner}, {ask} {be} the {label}?"
    yield cloze(("the", label, "of", owner, be, BLANK))


def identity_wordings(phrase: str, be: str, *, person: bool) -> Iterator[str]:
    ask = "who" if person else "what"
    yield f"{ask} {be} {phrase}?"
    yield request(f"{ask} {phrase} {be}")
    yield f"{'name' if person else 'state'} {phrase}."
    yield cloze((phrase, be, BLANK))
    yield f"{ask} {be} given as {phrase}?"


def owner_wordings(label: str, value: str, be: str, noun: str) -> Iterator[str]:
    """For the owner in "the LABEL of OWNER is VALUE"."""
    which = "who" if noun == "person" else f"which {noun}" if noun else "what"
    has = "had" if be in ("was", "were") else "has"
    its = "their" if noun == "person" else "its"
    yield f"{which} {has} {value} as {its} {label}?"
    yield f"{which} {be} {value} the {label} of?"
    yield f"{value} {be} the {label} of {'whom' if noun == 'person' else which}?"
    whose = f"which {noun}'s" if noun and noun != "person" else "whose"
    yield f"{whose} {label} {be} {value}?"
    if noun:
        yield f"name the {noun} whose {label} {be} {value}."
    yield request(f"{which} {value} {be} the {label} of")
    yield cloze((value, be, "the", label, "of", BLANK))
