"""The trained head: features in, a calibrated judgement out."""
