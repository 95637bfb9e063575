"""Offline rules and model transports, behind the seam in `seam.py`."""
