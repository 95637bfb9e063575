"""Decides which pages exist and what goes into each, for the whole wiki at once, in Polars."""
