"""Prometheus series and the health endpoint."""
