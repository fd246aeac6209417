"""Values in an e-invoice's XML, by the paths of `einvoice_syntax`."""

import re
from collections.abc import Iterator
from datetime import date
from decimal import Decimal
from functools import cache

from lxml import etree

from pipelines.domain.errors import Unreadable
from pipelines.formats import reasons

Element = etree._Element
_NUMBER = re.compile(r"[-+]?(\d{1,18}(\.\d{0,10})?|\.\d{1,10})")


def parse(content: bytes) -> Element:
    """The document's root, without the envelope that Peppol may put around it."""
    # A scan that an invoice carries can be one text of more than libxml2's usual 10 MB.
    parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True, huge_tree=True)
    try:
        root = etree.fromstring(content.lstrip(), parser)
    except etree.XMLSyntaxError:
        raise Unreadable(reasons.DAMAGED_XML) from None
    if next(root.iter(etree.Entity), None) is not None:
        raise Unreadable(reasons.XML_WITH_DOCTYPE)
    return root[-1] if name_of(root) == "StandardBusinessDocument" and len(root) else root


def name_of(element: Element) -> str:
    return etree.QName(element).localname


def find_all(element: Element, paths: str) -> list[Element]:
    return [found for path in paths.replace("+", " ").split() for found in element.iterfind(_anywhere(path))]


def texts(element: Element, paths: str) -> list[str]:
    found = []
    for path in paths.split():
        pieces = list(_contents(element, path))
        found += [" ".join(pieces)] if "+" in path and pieces else pieces
    return found


def text(element: Element, paths: str) -> str:
    return next(iter(texts(element, paths)), "")


def number(element: Element, paths: str, currency: str = "") -> Decimal | None:
    """With a currency, amounts in any other are passed over: a tax is given again in the one that is owed."""
    for path in paths.split():
        written = filter(_NUMBER.fullmatch, _contents(element, path, currency))
        if values := list(map(Decimal, written)):
            return sum(values, Decimal()) if "+" in path else values[0]
    return None


def as_amount(value: Decimal | None) -> str:
    """With two decimals, or more where it has them."""
    if value is None:
        return ""
    return as_count(value) if 100 % value.as_integer_ratio()[1] else f"{value:.2f}"


def as_count(value: Decimal | None) -> str:
    return "" if value is None else f"{value.normalize():f}"


def iso_date(written: str) -> str:
    try:
        return date.fromisoformat(written.replace("-", "")[:8]).isoformat()
    except ValueError:
        return ""


def _contents(element: Element, path: str, currency: str = "") -> Iterator[str]:
    for found in find_all(element, path):
        if not currency or found.get("currencyID", currency).upper() == currency:
            yield from filter(None, [" ".join((found.text or "").split())])


@cache
def _anywhere(path: str) -> str:
    """A name stands for itself in any namespace."""
    return re.sub(r"(\w+)", r"{*}\1", path)
