"""Brings a `state` that was restored from a backup up to date with the destinations."""
