"""The one thing that a document is an article about, if there is one."""

import re

from ....core.lessons import TeachJob
from .lexicon import is_common, is_noun, verb_forms
from .tokens import Words, is_proper
from .words import FUNCTION_WORDS

_LONGEST_NAME = 5  # words


def find_topic(job: TeachJob) -> Words:
    title = re.sub(r" \(.*\)$", "", job.title)
    name = title.removeprefix("The ")
    if not name or not is_proper(name):
        return ()
    text = " ".join(each.text for each in job.statements)
    if job.title_is_topic or name in text:
        return (name,) if name == title else ("the", name)
    if (found := re.search(re.escape(name), text, re.IGNORECASE)) and not found[0].islower():
        return (found[0],)  # "Stilton cheese", under the title "Stilton Cheese"
    words = [word for word in re.findall(r"[\w'’-]+", name) if word.lower() not in FUNCTION_WORDS]
    rare = {word for word in words if word.istitle() and not is_common(word.lower())}
    is_headline = any("third" in verb_forms(word) and not is_noun(word) for word in words)
    before_colon = name.partition(": ")[0]
    if " " in before_colon and rare.intersection(before_colon.split()) and before_colon in text:
        return (before_colon,)  # "Acme Mining: Staff Handbook"
    if not rare or is_headline or re.search(r"[\d:]", name):
        return ()
    # "A short history of Acme", or "Acme Mining Company" over a text that says "Acme".
    candidates = sorted({each.surface for each in job.names if rare.intersection(each.surface.split())})
    if candidates and len(words) <= 2 * _LONGEST_NAME:
        return (max(candidates, key=lambda each: (len(each) * (each in name), text.count(each), len(each))),)
    is_a_name = len(words) <= _LONGEST_NAME and all(word[0].isupper() for word in words[:-1])
    return ((name,) if name == title else ("the", name)) if is_a_name else ()
