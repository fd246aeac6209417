"""Stamps and handwritten words from a small lexicon, read whole, at any angle and size."""
