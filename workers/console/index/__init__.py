"""What the console lists and searches. It is a copy of `state`, and can be deleted at any time."""
