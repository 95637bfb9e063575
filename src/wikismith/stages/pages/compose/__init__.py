"""Turns one page's spec into Markdown."""
