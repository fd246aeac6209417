"""Rules that say where a document goes."""
