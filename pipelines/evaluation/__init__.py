"""Figures and reports on labelled scans."""
