"""Two statements of a timeout that differ in a number have changed; two of how long it lasted contradict."""

import re


def reply(asked):
    first, second = (line[3:] for line in asked.content.splitlines()[1:3])
    if sorted(re.findall(r"\w+", first.lower())) == sorted(re.findall(r"\w+", second.lower())):
        return {"matter": "", "relation": "same"}
    if re.sub(r"\b\d+\b", "", first) != re.sub(r"\b\d+\b", "", second) or (
        "timeout" not in first + second and " lasted " not in first
    ):
        return {"matter": "", "relation": "compatible"}
    past = " lasted " in first
    return {"matter": "duration" if past else "timeout", "relation": "contradictory" if past else "changed"}
