"""Passes every statement but those with the word "unfounded"."""

import re


def reply(asked):
    statements = re.findall(r"^S(\d+) \[[\d,]+\] (.*)$", asked.content, re.MULTILINE)
    problem = f"the evidence does not say so (reading {asked.turn + 1})"
    return {
        "verdicts": [
            {"statement": int(number), "problem": problem * failed, "supported": not failed}
            for number, text in statements
            for failed in ["unfounded" in text]
        ]
    }
