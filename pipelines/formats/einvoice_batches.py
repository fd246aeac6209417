"""A FatturaPA or Facturae file of several invoices, as one file for each."""

import base64
from collections.abc import Iterator
from copy import deepcopy

from lxml import etree

from pipelines.domain.errors import Unreadable
from pipelines.formats.einvoice import syntax_of
from pipelines.formats.einvoice_national import FACTURAE
from pipelines.formats.einvoice_xml import Element, find_all, parse, text

_BATCH_TOTALS = {
    "TotalInvoicesAmount": "InvoiceTotal",
    "TotalOutstandingAmount": "TotalOutstandingAmount",
    "TotalExecutableAmount": "TotalExecutableAmount",
}


def invoices_in(xml: bytes, original: bytes) -> Iterator[bytes]:
    """Nothing unless there are several. `original` is the file as it came, perhaps inside a signature.

    A signature holds only for the whole, so each invoice of a signed file carries that file as an attachment.
    """
    try:
        root = parse(xml)
    except Unreadable:  # reading it as a document says why
        return
    syntax = syntax_of(root)
    if syntax is None or len(invoices := find_all(root, syntax.invoices)) < 2:
        return
    signatures, holder = find_all(root, "Signature"), invoices[0].getparent()
    assert holder is not None
    for signature in signatures:
        root.remove(signature)
    for invoice in invoices:
        holder.remove(invoice)
    signed = base64.b64encode(original).decode() if signatures or original != xml else ""
    for invoice in map(deepcopy, invoices):
        holder.append(invoice)
        if syntax is FACTURAE:
            _as_facturae(root, invoice, signed)
        elif signed:
            name = "original.xml" if original == xml else "original.xml.p7m"
            _add(invoice, "Allegati", NomeAttachment=name, Attachment=signed)
        yield etree.tostring(root, xml_declaration=True, encoding="UTF-8")
        holder.remove(invoice)


def _as_facturae(root: Element, invoice: Element, signed: str) -> None:
    """Its header counts and sums the invoices."""
    for count in find_all(root, "FileHeader/Batch/InvoicesCount"):
        count.text = "1"
    for modality in find_all(root, "FileHeader/Modality"):
        modality.text = "I"
    for of_batch, of_invoice in _BATCH_TOTALS.items():
        for total in find_all(root, f"FileHeader/Batch/{of_batch}/TotalAmount"):
            total.text = text(invoice, f"InvoiceTotals/{of_invoice}")
    if signed:
        more = next(iter(find_all(invoice, "AdditionalData")), None)
        more = _add(invoice, "AdditionalData") if more is None else more
        if not find_all(more, "RelatedDocuments"):
            more.insert(len(find_all(more, "RelatedInvoice")), etree.Element("RelatedDocuments"))
        _add(
            find_all(more, "RelatedDocuments")[0],
            "Attachment",
            AttachmentFormat="xml",
            AttachmentEncoding="BASE64",
            AttachmentDescription="original.xsig",
            AttachmentData=signed,
        )


def _add(parent: Element, name: str, **children: str) -> Element:
    element = etree.SubElement(parent, name)
    for child, value in children.items():
        etree.SubElement(element, child).text = value
    return element
