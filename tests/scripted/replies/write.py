"""An article that repeats two thirds of its claims. Its heading tells how often it was asked for."""

import re


def claims_in(content):
    """Each claim's number, remark and statement."""
    found = re.findall(r"^\[(\d+)\] (?:\(([^()]*)\) )?(.*)$", content, re.MULTILINE)
    return [(int(number), remark, statement) for number, remark, statement in found]


def reply(asked):
    claims = sorted(claims_in(asked.content), key=lambda claim: "superseded" in claim[1])
    lead, *rest = [{"text": statement, "claims": [number]} for number, _, statement in claims]
    # As the prompt asks, a source's summary is short.
    kept = rest[:9] if asked.content.startswith("Page: source") else rest[: (2 * len(rest) + 2) // 3]
    paragraphs = [{"sentences": kept[at : at + 4], "steps": False} for at in range(0, len(kept), 4)]
    heading = "Written" + " again" * asked.turn
    return {"lead": [lead], "sections": [{"heading": heading, "paragraphs": paragraphs}] if kept else []}
