"""What is printed is found, however it is typed."""

from contextlib import closing
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pipelines.domain.errors import UsageError
from pipelines.domain.fields import FieldValue
from tests.support.console import ConsoleSite
from workers.console.index.snippets import MARKS
from workers.console.index.store import SearchIndex
from workers.console.index.view import IndexView
from workers.console.search import SearchQuery, search

# What is printed, and the ways in which people type it.
PRINTED = {
    "6,476.40": ["6476.40", "6476,40", "6.476,40", "6476", "6476.4", "$6,476.40", "6 476,40"],
    "1.234.567,89": ["1234567.89", "1,234,567.89", "1234567"],
    "8'912.05": ["8912.05", "8,912.05"],
    "23\u202f180,75": ["23180.75", "23 180,75"],
    "7351.20": ["7,351.20", "7.351,20"],
    "RE-2026-004711": ["4711", "004711", "RE2026004711", "re 2026 004711", "2026-004711", "RE/2026/004711"],
    "INV0098123": ["98123", "0098123", "INV-0098123"],
    "GB82 WEST 1234 5698 7654 32": ["GB82WEST12345698765432", "gb82 west 1234 5698 7654 32"],
    "DE89370400440532013000": ["DE89 3704 0044 0532 0130 00"],
    "AT61 1904 3002 3457 3201": ["AT611904300234573201"],
    "DE 136 695 976": ["DE136695976", "136695976"],
    "DE811569869": ["DE 811569869", "DE 811 569 869"],
    "ATU 13585627": ["ATU13585627", "atu 13585627"],
    "NL004495445B01": ["NL 004495445B01", "NL 004495445 B01", "NL 0044.95.445.B01"],
    "BE 0417.497.106": ["BE0417497106", "BE 0417497106"],
    "FR40303265045": ["FR 40 303265045", "FR 40 303 265 045"],
    "amount now due": ["\u201camount now\u201d", "\u201enow due\u201c", "\u00abamount now due\u00bb"],
    "417,20 €": ["417,20 €", "€417.20", "417,2€", "417.20 EUR"],
    "Jürgen Müller": ["Mueller", "muller", "MÜLLER", '"Juergen Mueller"'],
    "Schroeder": ["Schröder"],
    "Hauptstraße": ["Hauptstrasse", "HAUPTSTRASSE", "hauptstraße"],
    "Grosse": ["Große"],
    "Wałęsa": ["Walesa", "wałęsa"],
    "Søren": ["Soren", "Soeren"],
    "Справка": ["справка"],
}
TOTALS = ["-595.00", "0.00", "99.99", "100.00", "1000.00", "1000.01", "123456.78"]


def value(text):
    return FieldValue(value=text, sure=True, confidence=1, source="text")


@pytest.fixture(scope="module")
def find(tmp_path_factory):
    site = ConsoleSite(tmp_path_factory.mktemp("search"))
    ids = [
        site.seed(f"text-{chr(97 + n)}", text=f"See {printed} BIC here") for n, printed in enumerate(PRINTED)
    ]
    ids += [site.seed(f"total{amount}", fields={"total": value(amount)}) for amount in TOTALS]
    named = {"issuer": "Müller & Söhne GmbH", "date": "2026-03-31", "iban": "DE89370400440532013000"}
    ids.append(site.seed("named", fields={name: value(text) for name, text in named.items()}))
    settings = site.settings
    with closing(SearchIndex(site.folder / "index.sqlite", settings)) as index:
        index.put(map(site.state.latest, ids))
        yield lambda **query: search(IndexView(index), SearchQuery(**query), settings).hits


@pytest.mark.parametrize(("printed", "typed"), [(p, typed) for p, ways in PRINTED.items() for typed in ways])
def test_it_is_found_and_marked_as_it_is_printed(find, printed, typed):
    (hit,) = (hit for hit in find(q=typed) if hit.document.key != "named")
    assert MARKS[0] in hit.snippet
    assert " ".join(printed.split()) in hit.snippet.replace(MARKS[0], "").replace(MARKS[1], "")


@pytest.mark.parametrize("typed", ["%", "£ %", "\u201cdue amount\u201d", '""', "64764", "64.76", "4712"])
def test_signs_alone_and_other_numbers_find_nothing(find, typed):
    assert not find(q=typed)


@given(st.sampled_from(["<", "<=", "=", ">=", ">"]), st.sampled_from(TOTALS), st.integers(-2, 2))
def test_amounts_are_found_by_comparison(find, operator, near, cents):
    limit = Decimal(near) + Decimal(cents) / 100
    signs = {"<": [-1], "<=": [-1, 0], "=": [0], ">=": [0, 1], ">": [1]}[operator]
    expected = {f"total{amount}" for amount in TOTALS if Decimal(amount).compare(limit) in signs}
    assert {hit.document.key for hit in find(field=[f"total{operator}{limit}"])} == expected


@pytest.mark.parametrize(
    ("filters", "found"),
    [
        (["issuer=mueller"], True),
        (["issuer=Müller GmbH", "date>=31.03.2026"], True),
        (["iban=DE89 3704 0044 0532 0130 00"], True),
        (["date=2026", "date>=2026", "date<=2026-03", "date=03/2026", "date>2025"], True),
        (["date<2026"], False),
        (["date>2026-03"], False),
        (["recipient=Müller"], False),
        (["issuer=Müller", "date<2026-03-31"], False),
    ],
)
def test_names_and_dates_are_filters_too(find, filters, found):
    assert [hit.document.key for hit in find(field=filters)] == ["named"] * found


@pytest.mark.parametrize("typed", ["total", "colour=red", "issuer>a", "total>much", "date=soon"])
def test_a_filter_that_cannot_be_understood_is_refused(find, typed):
    with pytest.raises(UsageError):
        find(field=[typed])


@pytest.mark.parametrize("typed", ["1,000", "1.000", "1 000", "€1,000", "1,000.00"])
def test_a_thousand_is_understood_however_it_is_grouped(find, typed):
    assert [hit.document.key for hit in find(field=[f"total={typed}"])] == ["total1000.00"]


def test_a_value_that_is_not_in_the_text_and_the_documents_own_date_find_it(find):
    assert [hit.document.key for hit in find(q="Söhne GmbH")] == ["named"]
    days = {"since": "2026-03-31", "until": "2026-03-31"}
    assert [hit.document.key for hit in find(dated="document", **days)] == ["named"]
    assert not find(**days)


def test_a_currency_sign_alone_finds_the_documents_in_that_currency(find):
    assert ["€" in hit.snippet for hit in find(q="€")] == [True]
