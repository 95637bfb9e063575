"""Proposes one convention."""


def reply(asked):
    text = f"Say who runs each system (reading {asked.turn + 1})."
    return {"proposals": [{"kind": "schema", "title": "Operators", "text": text, "pages": []}]}
