import pytest

from pipelines.formats.media_types import UNKNOWN, media_type
from tests.mail.files import message

FILES = {
    "order.txt": "PURCHASE ORDER 4711\r\n\r\nArtikel        Menge     Preis\r\n"
    "Kartons groß   400       2,00 €\r\n",
    "order.csv": 'Artikel;Menge;Preis\n"Kartons groß";400;2,00 €\n',
    "order.html": "<html><script>x</script><table><tr><td>Kartons groß<td>400<td>2,00 &euro;</table>",
}


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_text_file_is_a_document_whose_rows_stay_rows(text_of, name, encoding):
    assert "Kartons groß 400 2,00 €" in text_of(FILES[name].encode(encoding)).splitlines()


@pytest.mark.parametrize("disposition", ["attachment", "inline"])
def test_a_text_file_in_a_mail_is_a_document_of_its_own(files_in, disposition):
    mail, content = message(), FILES["order.txt"].encode()
    mail.add_attachment(content, "text", "plain", filename="order.txt", disposition=disposition)
    assert files_in(mail.as_bytes()) == {"order.txt": content}


@pytest.mark.parametrize(
    "content",
    [b"404 Not Found", b"#!/bin/sh\necho one two three", b'{"a": 1,\n"b": 2}', b"one two\nthree four\0"],
)
def test_other_files_of_letters_are_no_documents(saved, content):
    assert media_type(saved(content)) == UNKNOWN
