"""Errors that are the user's to act on. Their message names the file, the cause and the fix."""


class WikismithError(Exception):
    """Something went wrong part-way (exit status 1)."""


class Refused(WikismithError):
    """Nothing was changed (exit status 2)."""
