import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pipelines.domain.errors import UsageError
from pipelines.domain.options import Options
from pipelines.domain.text import Box, line_of
from pipelines.senders.continuation import continues
from pipelines.senders.memory import FILE, PackedDocument, SenderMemory, load_confirmed, save_confirmed
from tests.senders.invoices import CARRIER, HAULIER, confirmed, invoice, pages_of, result_of, truth, values


@pytest.fixture(scope="module")
def known():
    return [confirmed(invoice(serial), truth(serial), day=serial) for serial in (0, 1)]


def read(typed, known, **how):
    return values(result_of(pages_of(typed), known, **how))


def crooked(page):
    """Shifted, slanted, and with the l of a label misread."""

    def moved(word):
        left, top, right, bottom = word.box
        drop = 0.02 + 0.012 * left
        box = Box(left + 0.03, top + drop, right + 0.03, bottom + drop)
        return word._replace(text=word.text.replace("Solde", "So1de"), box=box, confidence=0.97)

    lines = tuple(line_of(map(moved, line.words)) for line in page.lines)
    return page.model_copy(update={"lines": lines, "source": "ocr"})


@pytest.mark.parametrize("count", [1, 2])
@pytest.mark.parametrize("rows", [1, 14, 36])
@pytest.mark.parametrize("is_scan", [False, True])
def test_the_next_document_follows_the_labels_and_the_sites_convention(known, count, rows, is_scan):
    pages = pages_of(invoice(5, rows=rows))
    result = result_of({n: crooked(page) if is_scan else page for n, page in pages.items()}, known[:count])
    assert values(result).items() >= truth(5).items()
    assert result.record.fields["total"].learnt_from == ("day1", "day0")[-count:]


def test_a_head_that_every_page_repeats_is_as_sure_as_on_one_page(known):
    once, often = (result_of(pages_of(invoice(5) * count), known).record.fields["total"] for count in (1, 5))
    assert often.value == once.value and often.confidence >= once.confidence - 0.02


def test_another_sender_with_the_same_program_gets_neither_name_nor_convention(known):
    found = read(invoice(5, CARRIER), known)
    assert found["issuer"].rstrip("?") == CARRIER[0]
    assert found["total"].rstrip("?") != truth(5)["total"]


@pytest.mark.parametrize(
    ("totals", "expected"),
    [
        (["850.00"], "1500.00?"),
        (["850.00", "850.00"], "1275.00"),
        (["850.00", "850.00", "1000.00"], "1500.00?"),
        (["850.00", "1000.00", "1000.00"], "1500.00"),
    ],
)
def test_a_convention_passes_to_a_new_sender_only_if_all_others_with_its_program_have_it(totals, expected):
    third = ("Routiers Amblard SAS", "7 rue du Port, 69002 Lyon", "FR93512847369")
    fourth = ("Fret Delorme SARL", "2 cours Vitton, 38000 Grenoble", "FR23334175221")
    known = [
        confirmed(invoice(0, sender), truth(0, sender) | {"total": total})
        for sender, total in zip((HAULIER, third, fourth), totals, strict=False)
    ]
    assert read(invoice(5, CARRIER), [])["total"] == "1500.00"
    assert read(invoice(5, CARRIER), known)["total"] == expected


def test_each_of_two_senders_keeps_its_own_convention(known):
    gross = confirmed(invoice(2, CARRIER), truth(2, CARRIER) | {"total": "1200.00"}, day=2)
    assert read(invoice(5, CARRIER), [*known, gross])["total"] == "1500.00"
    assert read(invoice(5), [*known, gross])["total"] == "1275.00"


@pytest.mark.parametrize(
    "name", ["Transports Valbrune Nord SAS", "Transports Valbrune SARL", "Transports Valbrane SAS"]
)
def test_a_like_name_is_another_sender(known, name):
    assert read(invoice(5, (name, *CARRIER[1:])), known).get("issuer", "").rstrip("?") != HAULIER[0]


@pytest.mark.parametrize("spelt", ["VALBRUNE TRANSPORTS", "Transports Valbrune", "Transports Valbr. S.A.S."])
def test_the_issuer_is_spelt_as_it_was_given(spelt):
    assert read(invoice(5), [confirmed(invoice(0), {"issuer": spelt})])["issuer"] == spelt


def test_a_name_that_is_not_printed_needs_two_documents_and_the_senders_vat_id():
    logo = ("", *HAULIER[1:])
    known = [confirmed(invoice(serial, logo), {"issuer": "Valbrune"}, day=serial) for serial in (0, 1)]
    assert [read(invoice(5, logo), known[:count])["issuer"] for count in (1, 2)] == ["Valbrune?", "Valbrune"]
    assert "Valbrune" not in read(invoice(5, ("", *CARRIER[1:])), known).get("issuer", "")


def test_own_fields_are_learnt_and_one_that_is_not_printed_is_never_sure():
    options = Options(fields={"file": {"after": "Akte"}, "cost_centre": {"after": "Kostenstelle"}})
    given = truth(0) | {"file": "D-884120", "cost_centre": "4711", "number": "not on the page"}
    found = read(invoice(5), [confirmed(invoice(0), given, options=options)], options=options)
    assert (found["file"], found["cost_centre"]) == ("D-884125", "4711?")
    assert "not on" not in found.get("number", "")


def test_the_order_of_a_date_and_the_sign_of_a_total_are_learnt():
    given = truth(0) | {"date": "2026-03-04", "total": "-850.00"}
    found = read(invoice(5, date="05/06/2026"), [confirmed(invoice(0, date="03/04/2026"), given)])
    assert (found["date"], found["total"]) == ("2026-05-06", "-1275.00")


def test_a_value_that_is_gone_is_not_replaced_by_its_neighbour(known):
    [typed] = invoice(5)
    assert (
        read([typed.replace("Solde agence             1275,00", "")], known).get("total", "?").endswith("?")
    )


def test_corrections_that_disagree_make_nothing_sure(known):
    wrong = confirmed(invoice(2), truth(2) | {"total": "180.00"}, day=2)
    assert read(invoice(5), [known[0], wrong])["total"].endswith("?")
    assert read(invoice(5), [*known, wrong])["total"].endswith("?")


NEW_LAYOUT = f"""
        Invoice                                  {HAULIER[0]}
        Invoice number: INV-7731                 {HAULIER[1]}
        Invoice date: 2 February 2027            VAT {HAULIER[2]}

        Freight, Lyon to Kassel                  500.00
        VAT 20%                                  100.00
        Total due EUR                            600.00
"""


def test_a_new_layout_falls_back_to_the_general_model():
    found = read([NEW_LAYOUT], [confirmed(invoice(0), truth(0) | {"total": "1000.00"})])
    assert found.items() >= {"number": "INV-7731", "date": "2027-02-02", "total": "600.00"}.items()


def test_the_general_model_is_not_sure_where_the_site_has_meant_another_value():
    known = [confirmed([NEW_LAYOUT], {"issuer": HAULIER[0], "total": "100.00"})]
    assert read(invoice(5), known)["total"].endswith("?")


def test_a_value_that_people_removed_stays_away():
    options = Options(fields={"order_number": {"after": "Dossier"}})
    assert read(invoice(5), [], options=options)["order_number"].startswith("D-884125")
    known = [confirmed(invoice(0), truth(0) | {"order_number": ""}, options=options)]
    assert read(invoice(5), known, options=options)["order_number"] == ""


@pytest.mark.parametrize(
    ("sender", "guess", "expected"),
    [
        (HAULIER, {"label": "quote", "outcome": "review"}, ("freight_bill", "routed")),
        (HAULIER, {"label": "quote", "outcome": "routed"}, ("freight_bill", "routed")),
        (HAULIER, {"label": "quote", "outcome": "review", "title": "credit_note"}, ("quote", "review")),
        (HAULIER, {"label": "reminder", "outcome": "routed"}, ("reminder", "routed")),
        (CARRIER, {"label": "quote", "outcome": "review"}, ("quote", "review")),
        (CARRIER, {"label": "freight_bill", "outcome": "review"}, ("freight_bill", "routed")),
    ],
)
def test_a_corrected_class_holds_for_that_sender_and_title(sender, guess, expected):
    known = [confirmed(invoice(0), {"issuer": HAULIER[0]}, label="freight_bill", guess="quote")]
    record = result_of(pages_of(invoice(5, sender)), known, **guess).record
    assert (record.label, record.outcome) == expected
    assert ("day0" in record.reason) == (record.label == "freight_bill")


def test_a_page_goes_on_with_a_document_if_it_has_its_number_or_is_like_its_last_page(known):
    terms = (
        "Conditions générales de vente et transport\nToute réclamation doit parvenir par lettre recommandée"
    )
    first, same, other, last, stranger = pages_of(
        [*invoice(5), *invoice(5), *invoice(6), terms, "Lettre"]
    ).values()
    with_terms = confirmed([*invoice(2), terms], truth(2), day=2)
    short, long = (SenderMemory(map(PackedDocument.of, some)) for some in (known, [with_terms]))
    assert [continues(first, page, short) for page in (same, other, last)] == [True, False, False]
    assert [continues(first, page, long) for page in (other, last, stranger)] == [False, True, False]


def test_a_sender_is_found_among_many_with_the_same_program(known):
    others = (
        PackedDocument.of(known[0])._replace(
            sender=(str(n), None), terms=known[0].terms[8:-1], confirmed_at=4e9
        )
        for n in range(500)
    )
    own = confirmed(invoice(2, CARRIER), truth(2, CARRIER), day=2)
    memory = SenderMemory([PackedDocument.of(own), *others])
    assert memory.resembling(pages_of(invoice(5, CARRIER))[1].text)[0].document == own


def test_a_renamed_class_is_confirmed_under_its_new_name(known):
    memory = SenderMemory(map(PackedDocument.of, known)).renamed({"invoice": "bill"})
    found = memory.resembling(pages_of(invoice(5))[1].text)
    assert {(one.label, one.guess, one.title) for one, _ in found} == {("bill",) * 3}


def test_a_model_folder_keeps_confirmed_documents(known, tmp_path):
    save_confirmed(known, tmp_path)
    found = SenderMemory(load_confirmed(tmp_path)).resembling(pages_of(invoice(5))[1].text)
    assert sorted((one.document for one in found), key=lambda one: one.id) == known
    (tmp_path / FILE).write_bytes((tmp_path / FILE).read_bytes()[:-20])
    with pytest.raises(UsageError, match="is damaged"):
        load_confirmed(tmp_path)


SCRAPS = [
    "Pièce:",
    "  ",
    "\n",
    " ",
    "0",
    "1.234",
    "12/13/26",
    "ß",
    "ﬁ",
    "İ",
    "(",
    "-",
    HAULIER[0],
    "Solde agence",
]
scraps = st.lists(st.sampled_from(SCRAPS), max_size=12).map("".join)


@settings(derandomize=True, max_examples=40, deadline=None)
@given(scraps, scraps, scraps)
def test_any_text_and_any_given_value_can_be_learnt_and_followed(first, second, value):
    given = dict.fromkeys(("number", "issuer", "recipient", "vat_id"), value.strip())
    known = [confirmed([first + invoice(0)[0]], given)]
    assert "fields" in result_of(pages_of([second + invoice(1)[0]]), known).record.model_dump()
