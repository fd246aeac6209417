"""The JSON API, and the pages that show the same."""
