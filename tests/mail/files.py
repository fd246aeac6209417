"""Mail, archives, Office files and e-invoices, built as their usual programs write them."""

import datetime
import functools
import io
import struct
import zipfile
from email.message import EmailMessage
from email.policy import SMTP

import pikepdf
from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import rsa
from cryptography.hazmat.primitives.serialization import Encoding, pkcs7
from PIL import Image, ImageDraw

from tests.support.pages import pdf_bytes, pdf_of, written

IBAN, OTHER_IBAN = "DE89370400440532013000", "GB82WEST12345698765432"


def pdf(*lines):
    return pdf_bytes(pdf_of(written(lines)), deterministic_id=True)


def picture(width, height, *lines):
    file, image = io.BytesIO(), Image.new("L", (width, height), 200)
    ImageDraw.Draw(image).multiline_text((5, 5), "\n".join(lines), 0, font_size=14)
    image.save(file, "PNG")
    return file.getvalue()


def message(files=None, body="Please find it attached.", sender="billing@example.com", subject="Your bill"):
    mail = EmailMessage(SMTP)
    mail["From"], mail["To"], mail["Subject"] = sender, "post@example.org", subject
    mail.set_content(body)
    for name, content in (files or {}).items():
        mail.add_attachment(content, maintype="application", subtype="octet-stream", filename=name)
    return mail


def eml(*arguments, **options):
    return message(*arguments, **options).as_bytes()


def forwarded(inner, sender="clerk@example.org"):
    head = (
        f'From: {sender}\r\nContent-Type: multipart/mixed; boundary="{len(inner)}"\r\n\r\n--{len(inner)}\r\n'
    )
    return f"{head}Content-Type: message/rfc822\r\n\r\n".encode() + inner + b"\r\n--%d--\r\n" % len(inner)


@functools.cache
def signer():
    key, name = rsa.generate_private_key(65537, 2048), x509.Name.from_rfc4514_string("CN=test")
    days = (datetime.datetime(year, 1, 1, tzinfo=datetime.UTC) for year in (2020, 2090))
    return x509.CertificateBuilder(name, name, key.public_key(), 1, *days).sign(key, hashes.SHA256()), key


def signed(content, encoding=Encoding.DER, *options):
    builder = pkcs7.PKCS7SignatureBuilder().set_data(content).add_signer(*signer(), hashes.SHA256())
    return builder.sign(encoding, [pkcs7.PKCS7Options.Binary, *options])


def zipped(files, method=zipfile.ZIP_DEFLATED, locked=()):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content, method)
        for name in locked:
            archive.getinfo(name).flag_bits |= 1
    return file.getvalue()


def with_files(content, files, *, portfolio=False):
    with pikepdf.open(io.BytesIO(content)) as document:
        for name, inner in files.items():
            document.attachments[name] = pikepdf.AttachedFileSpec(document, inner, filename=name)
        if portfolio:
            document.Root.Collection = pikepdf.Dictionary()
        return pdf_bytes(document, object_stream_mode=pikepdf.ObjectStreamMode.generate)


def portfolio(files):
    return with_files(pdf("For the best experience, open this portfolio in a viewer."), files, portfolio=True)


def tnef(files, body=b"See attached."):
    def attribute(level, name, kind, data):
        return (
            struct.pack("<BHHI", level, name, kind, len(data)) + data + struct.pack("<H", sum(data) % 65536)
        )

    content = b"\x78\x9f\x3e\x22\1\0" + attribute(1, 0x9007, 6, struct.pack("<II", 1252, 0))
    content += attribute(1, 0x800C, 2, body + b"\0")
    for name, inner in files.items():
        content += attribute(2, 0x9002, 6, bytes(14)) + attribute(2, 0x8010, 1, name.encode("cp1252") + b"\0")
        content += attribute(2, 0x800F, 6, inner)
    return content


def outlook(files, body="See attached.", sender="billing@example.com"):
    """The storage of an Outlook message. A file that is itself such a storage is a forwarded mail."""

    def storage(header, values):
        streams = {
            (number, 0x102 if isinstance(value, bytes) else 0x1F): value for number, value in values.items()
        }
        table = b"".join(struct.pack("<HH12x", kind, number) for number, kind in streams)
        return {"__properties_version1.0": bytes(header) + table} | {
            f"__substg1.0_{number:04X}{kind:04X}": value if kind == 0x102 else value.encode("utf-16-le")
            for (number, kind), value in streams.items()
        }

    root = storage(32, {0x37: "Your bill", 0x1000: body, 0x0C1F: "/O=EXCHANGE/CN=BILLING", 0x5D01: sender})
    for number, (name, inner) in enumerate(files.items()):
        if isinstance(inner, dict):
            shorter = inner | {"__properties_version1.0": inner["__properties_version1.0"][8:]}
            attachment = storage(8, {}) | {"__substg1.0_3701000D": shorter}
        else:
            attachment = storage(8, {0x3707: name, 0x3701: inner})
        root[f"__attach_version1.0_#{number:08X}"] = attachment
    return root


def compound_file(root):
    """Nested dicts of bytes in Microsoft's Compound File Binary format, up to 50 MB."""
    end, none, sector = 0xFFFFFFFE, 0xFFFFFFFF, 4096
    large, small, entries = ([], bytearray(), sector), ([], bytearray(), 64), []

    def store(content, area):
        table, data, size = area
        first, count = len(table), -(-len(content) // size)
        table += [*range(first + 1, first + count), end][:count]
        data += content.ljust(count * size, b"\0")
        return first if count else end

    def add(name, node):
        index, entry = len(entries), [name, 1, none, none, 0, 0]  # name, type, sibling, child, start, size
        entries.append(entry)
        if isinstance(node, bytes):
            entry[1], entry[4:] = 2, (store(node, large if len(node) >= 4096 else small), len(node))
        for child in (add(*item) for item in node.items()) if isinstance(node, dict) else ():
            entries[child][2], entry[3] = entry[3], child
        return index

    def numbers(table):
        return struct.pack(f"<{len(table)}I", *table) + b"\xff" * (-4 * len(table) % sector)

    add("Root Entry", root)
    entries[0][1], entries[0][4:] = 5, (store(bytes(small[1]), large), len(small[1]))
    listing = b"".join(
        struct.pack("<64sHBB3I36xIQ", name.encode("utf-16-le"), 2 * len(name) + 2, kind, 1, none, *rest)
        for name, kind, *rest in entries
    )
    directory, mini_table = store(listing, large), store(numbers(small[0]), large)
    tables = list(range(len(large[0]), len(large[0]) + len(large[0]) // 1000 + 1))
    header = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + struct.pack(
        "<16x5H6x9I",
        *(0x3E, 4, 0xFFFE, 12, 6, -(-len(listing) // sector), len(tables), directory, 0, 4096),
        *(mini_table, len(numbers(small[0])) // sector, end, 0),
    )
    header += numbers(tables)[: 4 * 109]
    fat = numbers(large[0] + [0xFFFFFFFD] * len(tables)).ljust(len(tables) * sector, b"\xff")
    return header.ljust(sector, b"\0") + bytes(large[1]) + fat


def docx(*paragraphs, markup="", links=""):
    schemas = "http://schemas.openxmlformats.org"
    body = "".join(f"<w:p><w:r><w:t>{text}</w:t></w:r></w:p>" for text in paragraphs)
    relationships = f'<Relationships xmlns="{schemas}/package/2006/relationships">{{}}</Relationships>'
    return zipped(
        {
            "[Content_Types].xml": f'<Types xmlns="{schemas}/package/2006/content-types">'
            '<Default Extension="rels" '
            'ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
            '<Override PartName="/word/document.xml" ContentType="application/vnd.openxmlformats-'
            'officedocument.wordprocessingml.document.main+xml"/></Types>',
            "_rels/.rels": relationships.format(
                f'<Relationship Id="a" Type="{schemas}/officeDocument/2006/relationships/officeDocument" '
                'Target="word/document.xml"/>'
            ),
            "word/_rels/document.xml.rels": relationships.format(links),
            "word/document.xml": f'<w:document xmlns:w="{schemas}/wordprocessingml/2006/main" '
            f'xmlns:r="{schemas}/officeDocument/2006/relationships" xmlns:v="urn:schemas-microsoft-com:vml">'
            f"<w:body>{body}{markup}</w:body></w:document>",
        }
    )


def xlsx(*cells):
    """A column of cells. Style 1 is Excel's short date."""
    schemas = "http://schemas.openxmlformats.org"
    main, kinds = f'xmlns="{schemas}/spreadsheetml/2006/main"', f"{schemas}/officeDocument/2006/relationships"

    def links(**targets):
        rows = (
            f'<Relationship Id="{kind}" Type="{kinds}/{kind}" Target="{to}"/>' for kind, to in targets.items()
        )
        return f'<Relationships xmlns="{schemas}/package/2006/relationships">{"".join(rows)}</Relationships>'

    return zipped(
        {
            "[Content_Types].xml": f'<Types xmlns="{schemas}/package/2006/content-types">'
            '<Default Extension="rels" '
            'ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
            '<Override PartName="/xl/workbook.xml" '
            'ContentType="application/vnd.openxmlformats-officedocument.spreadsheetml.sheet.main+xml"/>'
            "</Types>",
            "_rels/.rels": links(officeDocument="xl/workbook.xml"),
            "xl/_rels/workbook.xml.rels": links(worksheet="sheet.xml", styles="styles.xml"),
            "xl/workbook.xml": f'<workbook {main} xmlns:r="{kinds}"><sheets>'
            '<sheet name="a" sheetId="1" r:id="worksheet"/></sheets></workbook>',
            "xl/styles.xml": f"<styleSheet {main}><fonts><font/></fonts><fills><fill/></fills>"
            "<borders><border/></borders><cellStyleXfs><xf/></cellStyleXfs><cellXfs>"
            '<xf numFmtId="0" xfId="0"/>'
            '<xf numFmtId="14" xfId="0" applyNumberFormat="1"/></cellXfs></styleSheet>',
            "xl/sheet.xml": f'<worksheet {main}><cols><col min="1" max="1" width="8" customWidth="1"/></cols>'
            f"<sheetData>{''.join(f'<row>{cell}</row>' for cell in cells)}</sheetData>"
            "<headerFooter><oddFooter>Printed &amp;D</oddFooter></headerFooter></worksheet>",
        }
    )


def open_document_file(kind, body, head="", more=None):
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{suffix or name}:1.0"'
        for name, _, suffix in (
            pair.partition("=")
            for pair in (
                "office",
                "text",
                "table",
                "script",
                "style",
                "number=datastyle",
                "draw=drawing",
                "svg=svg-compatible",
                "manifest",
            )
        )
    )
    spaces += ' xmlns:xlink="http://www.w3.org/1999/xlink"'
    spaces += ' xmlns:dom="http://www.w3.org/2001/xml-events"'
    spaces += ' xmlns:of="urn:oasis:names:tc:opendocument:xmlns:of:1.2"'
    media_type = f"application/vnd.oasis.opendocument.{kind}"
    files = {
        "content.xml": f'<office:document-content {spaces} office:version="1.2">{head}<office:body>'
        f"<office:{kind}>{body}</office:{kind}></office:body></office:document-content>",
        **(more or {}),
    }
    entries = "".join(
        f'<manifest:file-entry manifest:full-path="{name}" manifest:media-type="{entry_type}"/>'
        for name, entry_type in ({"/": media_type} | dict.fromkeys(files, "text/xml")).items()
    )
    manifest = f"<manifest:manifest {spaces}>{entries}</manifest:manifest>"
    return zipped({"mimetype": media_type, **files, "META-INF/manifest.xml": manifest}, zipfile.ZIP_STORED)


def cii(number="RE-4711", total="1190.00", iban=IBAN, code=380, lines=1):
    line = """<IncludedSupplyChainTradeLineItem><SpecifiedTradeProduct><Name>Stretchfolie</Name>
      </SpecifiedTradeProduct></IncludedSupplyChainTradeLineItem>"""
    return f"""<?xml version="1.0" encoding="UTF-8"?>
    <r:CrossIndustryInvoice xmlns:r="urn:un:unece:uncefact:data:standard:CrossIndustryInvoice:100"
        xmlns="urn:un:unece:uncefact:data:standard:ReusableAggregateBusinessInformationEntity:100">
      <r:ExchangedDocument><ID>{number}</ID><TypeCode>{code}</TypeCode>
        <IssueDateTime><DateTimeString format="102">20261201</DateTimeString></IssueDateTime>
      </r:ExchangedDocument>
      <r:SupplyChainTradeTransaction>{line * lines}
        <ApplicableHeaderTradeAgreement>
          <SellerTradeParty><Name>Müller Verpackung GmbH</Name>
            <SpecifiedTaxRegistration><ID schemeID="FC">201/113/40209</ID></SpecifiedTaxRegistration>
            <SpecifiedTaxRegistration><ID schemeID="VA">DE 123456789</ID></SpecifiedTaxRegistration>
          </SellerTradeParty>
          <BuyerTradeParty><Name>Example Trading Ltd</Name></BuyerTradeParty>
          <BuyerOrderReferencedDocument><IssuerAssignedID>PO-7</IssuerAssignedID></BuyerOrderReferencedDocument>
        </ApplicableHeaderTradeAgreement>
        <ApplicableHeaderTradeSettlement><InvoiceCurrencyCode>EUR</InvoiceCurrencyCode>
          <SpecifiedTradeSettlementPaymentMeans>
            <PayerPartyDebtorFinancialAccount><IBANID>{OTHER_IBAN}</IBANID></PayerPartyDebtorFinancialAccount>
            <PayeePartyCreditorFinancialAccount><IBANID>{iban}</IBANID></PayeePartyCreditorFinancialAccount>
          </SpecifiedTradeSettlementPaymentMeans>
          <SpecifiedTradePaymentTerms>
            <DueDateDateTime><DateTimeString format="102">20261231</DateTimeString></DueDateDateTime>
          </SpecifiedTradePaymentTerms>
          <SpecifiedTradeSettlementHeaderMonetarySummation>
            <TaxTotalAmount currencyID="SEK">2090</TaxTotalAmount>
            <TaxTotalAmount currencyID="EUR">190</TaxTotalAmount>
            <GrandTotalAmount>{total}</GrandTotalAmount><DuePayableAmount>990.00</DuePayableAmount>
          </SpecifiedTradeSettlementHeaderMonetarySummation>
        </ApplicableHeaderTradeSettlement>
      </r:SupplyChainTradeTransaction>
    </r:CrossIndustryInvoice>""".encode()


def ubl(root="Invoice", number="RE-4711", lines=1):
    line = f"<{root}Line><ID>1</ID><Item><Name>Stretchfolie</Name></Item></{root}Line>"
    return f"""<{root} xmlns="urn:oasis:names:specification:ubl:schema:xsd:{root}-2">
      <ID>{number}</ID><IssueDate>2026-12-01+01:00</IssueDate><DueDate>2026-12-31</DueDate>
      <DocumentCurrencyCode>EUR</DocumentCurrencyCode><OrderReference><ID>PO-7</ID></OrderReference>
      <AccountingSupplierParty><Party><PartyName><Name>Müller</Name></PartyName>
        <PartyTaxScheme><CompanyID>201/113/40209</CompanyID><TaxScheme><ID>FC</ID></TaxScheme></PartyTaxScheme>
        <PartyTaxScheme><CompanyID>DE123456789</CompanyID><TaxScheme><ID>VAT</ID></TaxScheme></PartyTaxScheme>
        <PartyLegalEntity><RegistrationName>Müller Verpackung GmbH</RegistrationName></PartyLegalEntity>
      </Party></AccountingSupplierParty>
      <AccountingCustomerParty><Party><PartyName><Name>Example Trading Ltd</Name></PartyName></Party>
      </AccountingCustomerParty>
      <PaymentMeans><PayeeFinancialAccount><ID>de89 3704 0044 0532 0130 00</ID></PayeeFinancialAccount>
      </PaymentMeans>
      <TaxTotal><TaxAmount currencyID="EUR">190.0</TaxAmount></TaxTotal>
      <LegalMonetaryTotal><TaxInclusiveAmount>1190</TaxInclusiveAmount><PayableAmount>990</PayableAmount>
      </LegalMonetaryTotal>{line * lines}
    </{root}>""".encode()


def factur_x(number="RE-4711", total="1.190,00", iban="DE89 3704 0044 0532 0130 00"):
    """The XML is always the same. The arguments are what the page prints."""
    printed = pdf(
        "Rechnung",
        f"Rechnungsnummer: {number}",
        "Wir berechnen Ihnen die folgende Lieferung und bitten um Zahlung auf unser Konto.",
        "Netto 1.000,00 EUR",
        f"Gesamtbetrag {total} EUR",
        f"IBAN {iban} BIC COBADEFFXXX",
    )
    return with_files(printed, {"factur-x.xml": cii()})
