"""Connects the first two pages."""

import re


def reply(asked):
    pages = re.findall(r"^# (.*)$", asked.content, re.MULTILINE)[:2]
    text = f"How they bear on each other (reading {asked.turn + 1})."
    return {"proposals": [{"kind": "connection", "title": " and ".join(pages), "text": text, "pages": pages}]}
