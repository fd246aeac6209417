"""Learns the weights of `pipelines/senders`."""
