"""gated_claims: checks each claim against its quote, and settles which revision each source serves."""

from ...store.tables import View
from ..context import Context, Tables
from .serving import serve


def run(view: View, context: Context) -> Tables:
    return serve(view, view.read("revision_claims"), view.read("stalled"))
