"""Hebrew, Arabic and their kin."""

import re

# Without the digits of those scripts, which run like ours.
_RANGES = "\u0590-\u065f\u066d-\u06ef\u06fa-\u08ff\ufb1d-\ufdff\ufe70-\ufefc"
BACKWARD, FORWARD = f"[{_RANGES}]", rf"[^\W\d_{_RANGES}]"


def runs_backwards(text: str) -> bool:
    """By most of its letters."""
    return not text.isascii() and len(re.findall(BACKWARD, text)) > len(re.findall(FORWARD, text))
