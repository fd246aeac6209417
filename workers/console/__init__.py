"""The web console: upload, review, find and learn."""
