import json


def reply(asked):
    pair = json.loads(asked.content)
    first, second = (pair[side]["name"].split()[0] for side in ("first", "second"))
    return {"reason": f"Look {asked.turn + 1}.", "verdict": "same" if first == second else "unsure"}
