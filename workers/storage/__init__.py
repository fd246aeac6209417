"""Buckets and folders behind one small interface."""
