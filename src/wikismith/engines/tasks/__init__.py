"""Each task: its job, its result, and how rules or a model serve it."""
