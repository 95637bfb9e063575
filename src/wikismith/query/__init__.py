"""Reads published snapshots only."""
