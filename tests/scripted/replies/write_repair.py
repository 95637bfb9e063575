"""Puts the first claim that a refused sentence cites in its place, or withdraws it if it cites none."""

import re

from .write import claims_in


def reply(asked):
    statements = {number: statement for number, _, statement in claims_in(asked.content)}
    cited = re.findall(r"^   Cites: \[(\d*)", asked.content, re.MULTILINE)
    return {
        "repairs": [
            {
                "number": at,
                "sentences": [{"text": statements[int(first)], "claims": [int(first)]}] if first else [],
            }
            for at, first in enumerate(cited, start=1)
        ]
    }
