import textwrap

import pytest

from pipelines.analysis.document import DocumentLayout
from pipelines.domain.fields import FieldValue
from pipelines.domain.text import Box, PageText, TextWord, line_of
from pipelines.fields.deadlines import read_deadline

DATED = FieldValue(value="2026-12-08", sure=True, confidence=1, source="text")  # a Tuesday


def deadline(text, dated=DATED, label="letter"):
    lines = [
        line_of(
            TextWord(word, Box(0.06 * at, 0.02 * row, 0.06 * at + 0.05, 0.02 * row + 0.015))
            for at, word in enumerate(line.split())
        )
        for row, line in enumerate(textwrap.wrap(text, 50))
    ]
    pages = {1: PageText(lines=lines, aspect=0.7, source="text")}
    found = read_deadline(DocumentLayout(pages), pages, dated, label)
    return found and found.value + "?" * (not found.sure)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "The goods were to be delivered by 30 September 2026 and were not. Unless we receive your full "
            "response no later than 4pm on 22 December 2026, we are instructed to issue proceedings.",
            "2026-12-22",
        ),
        ("Please return the form by Friday, 15 January.", "2027-01-15"),
        ("You must pay within fourteen (14) days of the date of this notice.", "2026-12-22"),
        ("Please reply within 5 working days.", "2026-12-15"),
        ("You have 28 days to appeal.", "2027-01-05"),
        ("Please pay within 30 days of 1 December 2026.", "2026-12-31"),
        ("Please answer within 14 days, that is by 23 December 2026.", "2026-12-23"),
        ("If we do not hear from you within 7 days, we will close the account.", "2026-12-15"),
        ("Please pay by 29 January 2027. You may object by 5 January 2027.", "2027-01-05"),
        ("Deadline: 20/01/2027", "2027-01-20"),
        (
            "Am 02.12.2026 wurde die Geschwindigkeit um 27 km/h überschritten. Bitte teilen Sie uns "
            "innerhalb einer Woche die Personalien des Fahrers mit.",
            "2026-12-15",
        ),
        ("Der Betrag ist bis zum 15. Januar 2027 zu überweisen.", "2027-01-15"),
        (
            "Gegen diesen Bescheid kann innerhalb eines Monats nach Bekanntgabe Widerspruch erhoben werden.",
            "2027-01-08",
        ),
        ("Wir setzen Ihnen eine letzte Frist von zwei Wochen.", "2026-12-22"),
        ("Nous vous mettons en demeure de régler cette somme sous huitaine.", "2026-12-16"),
        ("Vous disposez d'un délai de deux mois à compter de la réception pour contester.", "2027-02-08"),
        ("Merci de nous répondre au plus tard le 1er février 2027.", "2027-02-01"),
        ("Deberá presentar alegaciones en el plazo de diez días hábiles.", "2026-12-22"),
        ("Le rogamos que abone el importe antes del 20 de enero de 2027.", "2027-01-20"),
        (
            "La invitiamo a provvedere entro e non oltre 15 giorni dal ricevimento della presente.",
            "2026-12-23",
        ),
        ("Si prega di rispondere entro il 31/12/2026.", "2026-12-31"),
        ("U kunt binnen zes weken na dagtekening van deze brief bezwaar maken.", "2027-01-19"),
        ("Wij verzoeken u het bedrag uiterlijk op 4 januari 2027 te betalen.", "2027-01-04"),
    ],
)
def test_a_printed_day_or_a_period_is_the_deadline(text, expected):
    assert deadline(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "You were asked to pay by 30 November 2026.",
        "The deadline of 1 December has passed.",
        "We will reply within 10 days.",
        "Wir melden uns innerhalb von zwei Wochen.",
        "U ontvangt binnen vijf werkdagen bericht.",
        "This offer is valid until 31 January 2027.",
        "Bitte beachten Sie, dass wir vom 23.12.2026 bis 04.01.2027 geschlossen haben.",
        "Faults must be reported within 14 days of delivery.",
        "The lamp has been broken for three months.",
        "Our new prices apply from 1 January 2027.",
    ],
)
def test_a_past_event_a_promise_or_a_span_of_time_is_none(text):
    assert deadline(text) is None


def test_what_can_be_read_in_two_ways_is_not_sure():
    assert deadline("Please reply by 03/04/2027.").endswith("?")
    assert deadline("You must attend the hearing on 12 January 2027.") == "2027-01-12?"
    assert deadline("Please reply within a week.", DATED.model_copy(update={"sure": False})) == "2026-12-15?"
    assert deadline("Please reply by 12 January 2027.", None) == "2027-01-12?"
    assert deadline("Please reply within a week.", None) is None


def test_a_month_from_the_31st_ends_with_the_shorter_month():
    assert (
        deadline("Please reply within one month.", DATED.model_copy(update={"value": "2027-01-31"}))
        == "2027-02-28"
    )


def test_an_invoice_has_a_due_date_instead():
    assert deadline("Please pay by 15 January 2027.", label="invoice") is None
