"""Labelled scans in, a model out."""
