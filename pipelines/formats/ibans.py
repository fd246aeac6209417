"""The IBANs in running text."""

import re

from stdnum import iban

_START = re.compile(r"(?<![A-Z0-9])(?=([A-Z]{2} ?\d\d(?:[-.\s]{0,2}[A-Z0-9]){11,30}))")


def ibans_in(text: str) -> tuple[str, ...]:
    """Those whose check digits and length are right, without spaces."""
    starts = (re.sub(r"\W", "", found) for found in _START.findall(text.upper()))
    candidates = (start[:length] for start in starts for length in range(15, len(start) + 1))
    return tuple(dict.fromkeys(found for found in candidates if iban.is_valid(found, check_country=False)))
