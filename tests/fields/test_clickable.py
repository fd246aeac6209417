"""A click on any word of a value takes all of it."""

import pytest

from pipelines.domain.errors import UsageError
from pipelines.domain.text import Box, PageText, TextWord, line_of
from pipelines.fields.clickable import clickable_words
from pipelines.fields.corrections import corrected


def clicked(line, word, kind):
    texts = line.split()
    words = [TextWord(text, Box(n / 20, 0.1, (n + 0.9) / 20, 0.12)) for n, text in enumerate(texts)]
    page = PageText(lines=(line_of(words),), aspect=0.7, source="text")
    return clickable_words(page)[texts.index(word)].takes[kind]


@pytest.mark.parametrize(
    ("line", "words", "kind", "value"),
    [
        ("Total TTC 2 506,00 €", "2 506,00", "amount", "2506.00"),
        ("Total 1 234 567.50 of 12.00", "1 234 567.50", "amount", "1234567.50"),
        ("Total:EUR-12,50", "Total:EUR-12,50", "amount", "-12.50"),
        ("Sum £12.50", "£12.50", "currency", "GBP"),
        ("Paris, le 3 mars 2026 due 9 mai 2026", "3 mars 2026", "date", "2026-03-03"),
        ("Date 03/04/2026", "03/04/2026", "date", "03/04/2026"),
        (
            "IBAN GB82 WEST 1234 5698 7654 32 BIC NWBKGB2L",
            "GB82 WEST 32",
            "iban",
            "GB82 WEST 1234 5698 7654 32",
        ),
        ("VAT ID DE 136 695 976, Berlin", "DE 136 976,", "vat_id", "DE 136 695 976"),
        ("Invoice no: RE 2026 / 0042 of today", "RE 2026 0042", "text", "RE 2026 / 0042"),
        ("Invoice #A-17.", "#A-17.", "text", "A-17"),
        ("Bill to: Müller & Söhne GmbH", "Müller GmbH", "name", "Müller & Söhne GmbH"),
    ],
)
def test_each_word_of_a_value_takes_all_of_it(line, words, kind, value):
    taken = {clicked(line, word, kind) for word in words.split()}
    assert [one.text for one in taken] == [value]


@pytest.mark.parametrize(
    "typed", ["1.5k", "1,5 Mio", "2m", "minus 5", "12.50 each", "1e3", "(12.50", "5%", "+-3"]
)
def test_an_amount_with_anything_else_beside_it_is_refused(typed):
    with pytest.raises(UsageError, match="one amount"):
        corrected("total", typed, {})


@pytest.mark.parametrize("typed", ["12,50 usd", "Total: $12.50", "EUR 12.5", "+12.50", "12,50€"])
def test_a_currency_or_a_label_may_stand_beside_an_amount(typed):
    assert corrected("total", typed, {}).value == "12.50"
