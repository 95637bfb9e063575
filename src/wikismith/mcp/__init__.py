"""Serves a wiki to agents over the Model Context Protocol."""
