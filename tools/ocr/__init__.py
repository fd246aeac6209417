"""Rebuilds the two small OCR networks in pipelines/ocr, which are distilled from PP-OCR.

    python -m tools.ocr.gather DATA FONTS WORK   # pages that are not held out, glyphs and words
    python -m tools.ocr.label WORK               # PP-OCR reads the pages
    python -m tools.ocr.train WORK detector      # and: recogniser
    python -m tools.ocr.export WORK

FONTS is a folder of fonts. The shipped weights used about 80 of Debian's font packages, and were trained
on one core each: the recogniser for 46 minutes, and the detector for about 20. Both were still improving.
Training on a GPU is untested.
"""
