import pytest

from pipelines.domain.accounts import accounts_in
from pipelines.domain.options import Options
from pipelines.domain.reasons import Reason
from pipelines.domain.record import Mail, Outcome
from pipelines.senders.screening import unless_self_billed
from tests.senders.invoices import pages_of, result_of, values

FIRST, SECOND, ANOTHERS = "DE38400501500034018827", "DE45401600500712994500", "DE05260500010056012349"
OURS, BRITISH = "DE63700202700015839204", "GB18BARC20905648127733"
SUPPLIERS = f"""name,aliases,vendor_no,vat_id,iban
Osterfeld Logistik GmbH,OL Cargo,K1,DE126938474,{FIRST};{SECOND}
Quandt Bürobedarf e.K.,,K2,DE277104583,{ANOTHERS}
Pelling Fasteners Ltd,,K3,,{BRITISH}
Osterfeld GmbH,,K4,,
Stahlbau Nord GmbH,,K5,DE814927366,
Stahlbau Nord GmbH,,K6,DE145588203,
"""
COMPANIES = f"name,code,iban\nHalvern Antriebe GmbH,de,{OURS}\nHalvern Service GmbH,sv,\n"


@pytest.fixture(scope="module")
def options(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lists")
    (folder / "suppliers.csv").write_text(SUPPLIERS)
    (folder / "companies.csv").write_text(COMPANIES)
    lists = {name: folder / f"{name}.csv" for name in ("suppliers", "companies")}
    return Options(lists=lists, parties={"issuer": "suppliers", "recipient": "companies"})


def invoice(head="Osterfeld Logistik GmbH", foot="", to="Halvern Antriebe GmbH", more=""):
    typed = f"""
{head}
Hafenweg 3, 48155 Münster

{to:45}Rechnungs-Nr.: 2026/77310
Leipziger Straße 212                         Rechnungsdatum: 04.12.2026
34123 Kassel

{more}

Rechnung
Fracht Kassel - Leeds                        2.480,00
Rechnungsbetrag                              2.480,00 €
~52
{foot}
"""
    return pages_of([typed])


@pytest.mark.parametrize(
    ("head", "foot", "vendor"),
    [
        ("OSTERFELD LOGISTIK GMBH", "", "K1"),
        ("OL Cargo", "", "K1"),
        ("", f"USt-IdNr. DE 126 938 474\nIBAN {FIRST}", "K1"),
        ("Wir bewegen mehr", "Osterfeld Logistik GmbH, USt-IdNr. DE126938474", "K1"),
        ("Stahlbau Nord GmbH", "USt-IdNr. DE145588203", "K6"),
        ("Stahlbau Nord GmbH", "", None),
        ("Möbelhaus Terhorst GmbH", "Versand durch Osterfeld Logistik GmbH", None),
        ("Möbelhaus Terhorst GmbH", f"IBAN {ANOTHERS}", None),
    ],
)
def test_the_issuer_is_found_by_name_alias_vat_id_and_iban(options, head, foot, vendor):
    issuer = result_of(invoice(head, foot), options=options).record.fields["issuer"]
    assert issuer.entry.get("vendor_no") == vendor
    assert not vendor or (issuer.sure and issuer.value == issuer.entry["name"])


@pytest.mark.parametrize("foot", ["Telefon 0277104583", "Auftrag PO 277104583"])
def test_another_number_with_the_digits_of_a_vat_id_does_not_make_a_supplier_sure(options, foot):
    issuer = result_of(invoice("", foot), options=options).record.fields.get("issuer")
    assert not (issuer and issuer.sure and issuer.entry)


@pytest.mark.parametrize(
    ("to", "code"), [("Halvern Antriebe GmbH", "de"), ("Terhorst Bau AG", None), ("", None)]
)
def test_a_sister_company_in_a_delivery_address_is_not_the_recipient(options, to, code):
    pages = invoice(to=to, more="Lieferanschrift:\nHalvern Service GmbH\nAm Werk 1")
    recipient = result_of(pages, options=options).record.fields.get("recipient")
    assert (recipient and recipient.entry.get("code")) == code


@pytest.mark.parametrize(
    ("head", "foot", "facts", "ending"),
    [
        ("Osterfeld Logistik GmbH", f"IBAN {FIRST}\nIBAN {SECOND}", {}, None),
        ("Osterfeld Logistik GmbH", f"IBAN {FIRST[:-1]}1", {}, None),
        ("Osterfeld Logistik GmbH", f"Wir buchen ab: IBAN {OURS}", {}, None),
        ("Osterfeld Logistik GmbH", f"IBAN {ANOTHERS}", {"label": "remittance_advice"}, None),
        ("Osterfeld GmbH", f"IBAN {ANOTHERS}", {}, None),
        ("Pelling Fasteners Ltd", "Sort code 20-90-56  Account No 48127733", {}, None),
        ("Osterfeld Logistik GmbH", f"IBAN {ANOTHERS}", {}, "2349"),
        ("Osterfeld Logistik GmbH", f"IBAN {FIRST}\nNeue Bankverbindung: {ANOTHERS}", {}, "2349"),
        ("Osterfeld Logistik GmbH", f"IBAN {ANOTHERS[:-1]}0", {}, "2340"),
        ("Osterfeld Logistik GmbH", f"IBAN {FIRST}", {"mail": Mail(accounts=[ANOTHERS])}, "2349"),
        (
            "Osterfeld Logistik GmbH",
            f"IBAN {FIRST}",
            {"barcodes": [f"BCD\n002\n1\nSCT\n\nX\n{ANOTHERS}\nEUR1"]},
            "2349",
        ),
        (
            "Pelling Fasteners Ltd",
            f"IBAN {BRITISH}\nAssigned. Pay only to sort code 40-11-62, account 71554820.",
            {},
            "4820",
        ),
    ],
)
def test_an_account_that_is_not_the_suppliers_holds_the_document(options, head, foot, facts, ending):
    result = result_of(invoice(head, foot), options=options, **facts)
    record = result.record
    assert (record.outcome, result.held) == (("review", True) if ending else ("routed", False))
    if ending:
        assert record.reason_code == "unlisted_account" and f"ending in {ending}," in record.reason
        assert record.fields["issuer"].entry["iban"][-4:] in record.reason
        assert any(account.endswith(ending) for account in record.accounts)
        assert ANOTHERS not in record.without_words().model_dump_json()


def test_either_of_two_listed_accounts_is_sure(options):
    assert values(result_of(invoice(foot=f"IBAN {FIRST}\nIBAN {SECOND}"), options=options))["iban"] in (
        FIRST,
        SECOND,
    )


@pytest.mark.parametrize(
    ("text", "accounts"),
    [
        ("IBAN: de38 4005 0150\n0034 0188 27 BIC WELADED1", [FIRST]),
        ("Account: 70412\nAcc. No. 4812 7733, Sort Code: 20 90 56", ["20-90-56 48127733"]),
        (f"S/C 209056 48127733 IBAN {BRITISH}", [BRITISH]),
        (f"Wir buchen den Betrag von Ihrem Konto IBAN {FIRST} ab.", []),
        ("IBAN DE38 4005 0150 00** **** 27, dated 20-09-26", []),
    ],
)
def test_accounts_as_they_are_printed(text, accounts):
    assert list(accounts_in(text)) == accounts


@pytest.mark.parametrize(
    ("words", "outcome"),
    [
        ("Gutschrift (Abrechnung nach § 14 Abs. 2 UStG)", "review"),
        ("SELF-BILLING", "review"),
        ("Gutschrift", "routed"),
    ],
)
def test_self_billing_is_no_suppliers_credit_note(words, outcome):
    assert unless_self_billed(result_of(invoice(more=words), label="credit_note")).record.outcome == outcome


def test_self_billing_is_also_said_of_a_document_whose_class_is_in_doubt():
    result = result_of(invoice(more="SELF-BILLING"), label="invoice")
    unsure = result.record.replace(
        outcome=Outcome.REVIEW, reasons=(Reason.of("unfamiliar", label="invoice"),)
    )
    reasons = unless_self_billed(result.replace(record=unsure)).record.reasons
    assert [reason.code for reason in reasons] == ["unfamiliar", "self_billing"]
