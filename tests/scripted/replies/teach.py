"""A lesson for each claim, whose answer is the claim. A claim about a "rumour" gets an invented number."""

import re


def reply(asked):
    wordings = int(re.match(r"WORDINGS (\d+)", asked.content)[1])
    lessons = []
    for number, claim in re.findall(r"^\[(\d+)\] (.*)$", asked.content, re.MULTILINE):
        words = claim.rstrip(".").split()
        about = " ".join(words[:-1])
        lessons.append(
            {
                "claims": [int(number)],
                "task": "direct",
                "subject": "",
                "questions": [f"Take {asked.turn}, wording {n}: {about} what?" for n in range(wordings)],
                "answer": f"{claim} That was 987 times." if "rumour" in claim else claim,
                "short_answer": words[-1],
                "wrong_answer": f"{about} nothing.",
            }
        )
    return {"lessons": lessons}
