"""Destinations such as mailto:legal@example.org and mailto:{recipient.email}."""

import re

from pipelines.domain.record import Record
from pipelines.routing.templates import DATE_PARTS, PLACEHOLDER

MAILTO = "mailto:"
# Narrower than RFC 5321: no quoting, and no slash, since an address is one step of a delivery's key.
ADDRESS = re.compile(r"[\w+'&=#%~-]+(\.[\w+'&=#%~-]+)*@[a-z\d-]+(\.[a-z\d-]+)*", re.ASCII | re.IGNORECASE)
NO_ADDRESS = "none"


def is_mail(destination: str) -> bool:
    return destination.lstrip().lower().startswith(MAILTO)


def check_mailto(template: str) -> str:
    """The template in its one spelling. A ValueError says what is wrong with it."""
    addresses = template.strip()[len(MAILTO) :].strip()
    for name in PLACEHOLDER.findall(addresses):
        if name != "label" and name.partition(".")[2] in ("", *DATE_PARTS):
            raise ValueError(
                f"{{{name}}} cannot be part of an address, since no document may choose who gets it; "
                "use a column of a list, such as {recipient.email}"
            )
    for address in _split(addresses):
        if not PLACEHOLDER.fullmatch(address) and not ADDRESS.fullmatch(PLACEHOLDER.sub("a", address)):
            raise ValueError("write an e-mail address as mailto:name@example.org, with nothing after it")
    return MAILTO + addresses


def recipients(template: str, record: Record) -> list[str]:
    """A list's cell may hold several addresses. Whatever is no address becomes NO_ADDRESS."""

    def filling(placeholder: re.Match[str]) -> str:
        name, _, column = placeholder[1].partition(".")
        return (record.fields or {})[name].entry.get(column, "") if column else record.label or ""

    filled = _split(PLACEHOLDER.sub(filling, template.removeprefix(MAILTO)))
    return [address if ADDRESS.fullmatch(address) else NO_ADDRESS for address in filled]


def _split(addresses: str) -> list[str]:
    return [address.strip() for address in re.split("[,;\n]", addresses.strip(",; \n"))]
