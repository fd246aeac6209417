"""Trains the model that chooses fields."""
