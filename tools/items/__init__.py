"""Rebuilds the tagger of line items: `python -m tools.items DATA`."""
