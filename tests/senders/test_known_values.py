import pytest

from pipelines.domain.errors import UsageError
from pipelines.domain.fields import OwnField
from pipelines.senders.known_values import read_known_values

VALUES = [
    {"number": ("0042",), "date": ("2026-03-04",), "total": ("1234.00",), "issuer": ("Weiß, Söhne",)},
    {"number": ("R-7",), "date": ("2026-03-25",), "total": ("-5.50",)},
]
CLEAN = (
    'file,number,date,total,issuer\nin/a.pdf,0042,2026-03-04,1234,"Weiß, Söhne"\nb.pdf,R-7,46106,-5.5E+00,\n'
)
GERMAN = (
    "Rechnungseingang März\r\n\r\nDatei;Rechnungs-Nr.;Belegdatum;Betrag;Lieferant;Konto\r\n"
    'in\\a.pdf;="0042";04.03.2026;1.234;Weiß, Söhne;7\r\nb.pdf;R-7;25.03.26;5,50- €;;7\r\n;;;1.228,50;;\r\n'
)
AMERICAN = (
    "File Name\tInvoice #\tInvoice Date\tAmount\tVendor\n"
    "in/a.pdf\t'0042\t3/4/2026 12:00 AM\t$1,234.00\tWeiß, Söhne\nb.pdf\tR-7\t3/25/2026\t($5.50)\tN/A\n"
)
JSON_LINES = (
    '{"file": "in/a.pdf", "number": "0042", "date": "20260304", "total": 1234, "issuer": "Weiß, Söhne"}\n\n'
    '{"file": "b.pdf", "number": "R-7", "date": "2026-03-25T00:00:00", "total": -5.500, "issuer": null}\n'
)


@pytest.fixture
def read(tmp_path):
    (tmp_path / "in").mkdir()
    (tmp_path / "in/a.pdf").touch()

    def read(content, encoding="utf-8", own=None):
        (tmp_path / "table.csv").write_bytes(content.encode(encoding))
        return read_known_values(tmp_path / "table.csv", own)

    return read


@pytest.mark.parametrize(
    ("content", "encoding"),
    [(CLEAN, "utf-8"), (GERMAN, "cp1252"), (AMERICAN, "utf-16"), (JSON_LINES, "utf-8-sig")],
)
def test_a_table_as_accounting_systems_export_it(read, tmp_path, content, encoding):
    documents = read(content, encoding).documents
    assert [document.file for document in documents] == [tmp_path / "in/a.pdf", tmp_path / "b.pdf"]
    assert [document.values for document in documents] == VALUES


def test_json_can_say_that_a_value_is_not_printed(read):
    known = read('{"file": "in/a.pdf", "label": "invoice", "tax": "", "iban": ["de12 3", "X"], "net": null}')
    assert known.documents[0][1:] == ("invoice", {"tax": (), "iban": ("DE123", "X")})


def test_own_fields_are_read_and_other_columns_are_named(read):
    own = {"excess": OwnField(after=["Excess"], type="amount")}
    known = read("file,Excess,Cost Centre\nin/a.pdf,50,7\n", own=own)
    assert (known.documents[0].values, known.unused_columns) == ({"excess": ("50.00",)}, ["cost_centre"])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("name,total\nin/a.pdf,1\n", "no column called `file`"),
        ("file,colour\nin/a.pdf,red\n", "has no values"),
        ("file,total\nnowhere.pdf,1\n", "No file of table.csv exists"),
        ("file,date\nin/a.pdf,03/04/2026\n", "line 2, date '03/04/2026': No date in the table shows"),
        ("file,date\nin/a.pdf,soon\n", "line 2, date 'soon': Write a date"),
        ("file,total\nin/a.pdf,1.234\n", "line 2, total '1.234': It can be read in two ways"),
        ("file,number\nin/a.pdf,2.28E+11\n", "A spreadsheet has rounded it"),
        ("file,total,total\nin/a.pdf,1,2\n", "two columns are called `total`"),
        ('{"file": "in/a.pdf",\n"total": 1}', "line 1: in JSON Lines"),
    ],
)
def test_what_cannot_be_read_is_refused_with_the_cause(read, content, message):
    with pytest.raises(UsageError, match=message):
        read(content)
