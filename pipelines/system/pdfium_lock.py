"""Pdfium fails at random when two threads are in it, even on different files."""

import threading

PDFIUM = threading.RLock()
