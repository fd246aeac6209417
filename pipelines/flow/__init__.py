"""The way of one upload through the stages."""
