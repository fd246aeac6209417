import pytest
from hypothesis import given
from hypothesis import strategies as st

from pipelines.routing.terms import Patterns, Presence, Words

YES, NO, DOUBTFUL = Presence.YES, Presence.NO, Presence.DOUBTFUL
IBAN = "GB82WEST12345698765432"


@pytest.mark.parametrize(
    ("term", "text", "expected"),
    [
        (IBAN, "IBAN: GB82 WEST 1234 5698 7654 32.", YES),
        (IBAN, "GB82 WEST 1234\n5698 7654 32", YES),
        ("GB82 WEST 1234 5698 7654 32", f"to {IBAN}", YES),
        (IBAN, "GB82 WEST 1234 5698 7654 33", NO),
        (IBAN, "GB82 WEST I234 5698 7654 32", DOUBTFUL),
        ("030 1234567", "Tel. 030-123 45 67", YES),
        ("PO-1234", "PO \u2013 1234", YES),
        ("123456", "123.456", NO),
        ("123456", "123\n456", NO),
        ("123456", "0123456", NO),
        ("1234", "12 34", NO),
        ("credit note", "C R E D I T   N O T E", YES),
        ("credit note", "Creditnote", YES),
        ("self-employed", "selfemployed", YES),
        ("credit note", "credit-note", YES),
        ("red", "C R E D I T", NO),
        ("notable", "not able", DOUBTFUL),
        ("apart", "a part", NO),
        ("Rechnungskorrektur", "Rechnungskor rektur", YES),
        ("office", "O\ufb03ce", YES),
        ("Jürgen Müller", "JUERGEN MUELLER", YES),
        ("Jürgen Müller", "Jurgen\nMuller", YES),
        ("Mueller", "Müller", YES),
        ("Muller", "Mu\u0308ller", YES),
        ("Müller", "Miller", NO),
        ("Straße", "STRASSE", YES),
        ("Łódź", "Lodz", YES),
        ("İstanbul", "ISTANBUL", YES),
        ("mail", "mall", NO),
        ("employment", "empioyment", DOUBTFUL),
        ("かき", "がき", NO),
    ],
)
def test_words_forgive_what_print_does_and_no_more(term, text, expected):
    assert Words(any=term).match(text) is expected


@pytest.mark.parametrize(
    ("term", "text", "doubtful", "expected"),
    [
        ("grievance", "a formal grlevanoe", ["grlevanoe"], DOUBTFUL),
        ("grievance", "a formal grevance", [], NO),
        ("grievance", "a formal grevance", ["grevance"], DOUBTFUL),
        ("resignation", "n°: 7 Désignation", ["n°:"], NO),
        ("contract", "n°: 7 Your contact", ["n°:"], NO),
        ("grievance", "formal grievances", ["formal"], NO),
        ("Müller", "Dear Mr Miller", ["Dear"], NO),
        ("final notice", "Final notlce!", ["notlce!"], DOUBTFUL),
        ("final notice", "Fiscal notice", ["notice"], NO),
        ("adjustments", "adjus tments", ["tments"], DOUBTFUL),
        (IBAN, "GB82 WEST 1234 5693 7654 32", ["5693"], DOUBTFUL),
        ("grievance", "a formal greeting", ["greeting"], NO),
        ("grievance", "grievance", ["grievance"], YES),
    ],
)
def test_a_near_miss_is_doubtful_only_where_ocr_was_unsure(term, text, doubtful, expected):
    assert Words(any=term).match(text, doubtful) is expected


@pytest.mark.parametrize(
    ("pattern", "text", "doubtful", "expected"),
    [
        (r"GB\d\d[A-Z]{4}\d{14}", "GB82 WEST 1234 5698 7654 32", [], YES),
        (r"\b\d{6},\d\d", "Total 125 000,00", [], YES),
        (r"\d{5}", "2.50 100.00", [], NO),
        (r"^invoice$", "I N V O I C E", [], YES),
        (r"M\pLller", "Müller", [], YES),
        ("Müller|Groß", "MUELLER", [], YES),
        ("Mueller", "Müller", [], YES),
        ("M[üö]ller", "Meller", [], NO),
        (r"\Qü\E(?P<ü>é+)", "üee", [], YES),
        (r"PO-\d{6}", "PO-12O456", [], DOUBTFUL),
        (r"PO-\d{6}", "PO-S2345B", ["PO-S2345B"], DOUBTFUL),
        (r"PO-\d{6}", "P0-123456", ["P0-123456"], DOUBTFUL),
        (r"PO-\d{6}", "PO-S2345B", [], NO),
    ],
)
def test_patterns_forgive_the_same(pattern, text, doubtful, expected):
    assert Patterns(any=pattern).match(text, doubtful) is expected


@pytest.mark.parametrize(
    ("condition", "expected"),
    [
        ({"any": ["overdue", "reminder"]}, YES),
        ({"any": ["overdue", "reminder"], "at_least": 2}, DOUBTFUL),
        ({"all": ["overdue", "reminder"]}, DOUBTFUL),
        ({"all": ["absent", "reminder"]}, NO),
        ({"any": ["absent"], "all": ["overdue"]}, NO),
    ],
)
def test_a_condition_is_doubtful_only_if_it_hinges_on_the_doubt(condition, expected):
    assert Words(**condition).match("overdue remlnder", ["remlnder"]) is expected


@given(st.text().filter(str.strip), st.text(), st.text())
def test_a_term_is_found_wherever_it_stands_on_its_own(term, before, after):
    assert Words(any=term).match(f"{before} . {term} . {after}") is YES


@given(st.text("0123456789", min_size=5, max_size=30), st.integers(1, 5))
def test_a_number_is_found_however_it_is_grouped(number, size):
    grouped = " ".join(number[start : start + size] for start in range(0, len(number), size))
    assert Words(any=number).match(f"No. {grouped}") is Words(any=grouped).match(f"No. {number}") is YES
