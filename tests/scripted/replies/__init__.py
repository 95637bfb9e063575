"""One module for each prompt, with `reply(asked)` that returns a dict, a msgspec struct or raw text.

`asked.turn` counts how often the same thing was asked before. Let the reply depend on it, so that a
request that is bought twice shows in the output.
"""
