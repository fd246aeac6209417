import re
import shutil
import struct
import subprocess
import tempfile
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer

import pypdfium2
import pytest

from pipelines.domain.errors import Unreadable
from pipelines.domain.options import Limits
from pipelines.formats import office_converter
from pipelines.formats.confinement import can_confine, confined
from pipelines.formats.document import open_document
from tests.mail.files import compound_file, docx, open_document_file, picture, xlsx, zipped

SENTENCE = "Hiermit reklamieren wir die gelieferte Maschine und bitten um Ersatz"
PARAGRAPH = f"<text:p>{SENTENCE}</text:p>"
needs_libreoffice = pytest.mark.skipif(not office_converter.find_converter(), reason="needs LibreOffice")


def sheet(*cells):
    rows = "".join(f"<table:table-row>{cell}</table:table-row>" for cell in cells)
    return open_document_file("spreadsheet", f"<table:table>{rows}</table:table>")


@pytest.fixture
def web():
    """A server's address, and the paths that were asked of it."""
    asked = []

    class Handler(BaseHTTPRequestHandler):
        def parse_request(self):
            asked.append(self.raw_requestline)
            return False

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}", asked
        server.shutdown()


def test_an_application_is_found_without_its_launcher(tmp_path, monkeypatch):
    for name in ("program/soffice", "program/soffice.bin", "share/registry/writer.xcd"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch(0o755)
    monkeypatch.setenv("PATH", str(tmp_path / "program"))
    assert office_converter.find_converter("application/msword")
    assert not office_converter.find_converter("application/vnd.ms-excel")


@needs_libreoffice
@pytest.mark.parametrize(
    "content",
    [
        rb"{\rtf1\ansi " + SENTENCE.encode() + b"}",
        open_document_file(
            "presentation",
            '<draw:page><draw:frame svg:width="25cm" svg:height="5cm" svg:x="1cm" svg:y="1cm">'
            f"<draw:text-box>{PARAGRAPH}</draw:text-box></draw:frame></draw:page>",
        ),
    ],
    ids=["RTF", "presentation"],
)
def test_an_office_file_is_read_and_leaves_nothing_behind(text_of, content, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    assert SENTENCE in text_of(content)
    assert not list(tmp_path.iterdir())


@needs_libreoffice
@pytest.mark.parametrize("kind", ["docx", "odt", "ods"])
def test_no_link_is_followed(text_of, saved, web, kind):
    (address, asked), secret = web, saved(b"Classified words").as_uri()
    image = "http://schemas.openxmlformats.org/officeDocument/2006/relationships/image"
    contents = {
        "docx": docx(
            SENTENCE,
            markup='<w:p><w:r><w:pict><v:shape style="width:99pt;height:99pt">'
            '<v:imagedata r:id="a"/></v:shape>'
            "</w:pict></w:r></w:p>",
            links=f'<Relationship Id="a" Type="{image}" Target="{address}/a.png" TargetMode="External"/>',
        ),
        "odt": open_document_file(
            "text",
            PARAGRAPH
            + '<text:p><draw:frame svg:width="3cm" svg:height="3cm">'
            + f'<draw:image xlink:href="{address}/b.png"/>'
            "</draw:frame></text:p>"
            + "".join(
                f'<text:section text:name="s{len(link)}"><text:section-source xlink:href="{link}"/><text:p/>'
                "</text:section>"
                for link in (secret, f"{address}/c.odt")
            ),
        ),
        "ods": sheet(
            f'<table:table-cell office:value-type="string">{PARAGRAPH}</table:table-cell>',
            f'<table:table-cell table:formula="of:=COM.MICROSOFT.WEBSERVICE(&quot;{address}/d&quot;)"/>',
        ),
    }
    text = text_of(contents[kind])
    assert SENTENCE in text
    assert "Classified" not in text
    assert asked == []


def word_field(*instruction):
    marks = [f'<w:fldChar w:fldCharType="{kind}"/>' for kind in ("begin", "separate", "end")]
    runs = [marks[0], *(f"<w:instrText>{part}</w:instrText>" for part in instruction), marks[1]]
    return "".join(f"<w:r>{run}</w:r>" for run in [*runs, "<w:t>04.03.2021</w:t>", marks[2]])


SIMPLE_FIELD = '<w:fldSimple w:instr="TIME"><w:r><w:t>05.03.2021</w:t></w:r></w:fldSimple>'
MARCH_4 = 44259  # of 2021, as Excel counts
SAVED = {
    "docx": (
        docx(
            markup=f"<w:p>{word_field(' DA', 'TE ')}</w:p><w:p>{SIMPLE_FIELD}</w:p>"
            f"<w:p>{word_field('PAGE')}</w:p>"
        ),
        "04.03.2021\n05.03.2021\n1",
    ),
    "rtf": (
        rb'{\rtf1 {\field\flddirty{\*\fldinst {\f0 DATE \\@ "d.M.yy"}}{\fldrslt {04.03.2021}}}}',
        "04.03.2021",
    ),
    "odt": (open_document_file("text", "<text:p><text:date>04.03.2021</text:date></text:p>"), "04.03.2021"),
    "xlsx": (
        xlsx(
            f'<c s="1"><v>{MARCH_4}</v></c>',
            f'<c s="1"><f>TODAY()</f><v>{MARCH_4 + 1}</v></c>',
            "<c><f>6*7</f><v></v></c>",
        ),
        "2021-03-04\n2021-03-05\n42\nPrinted",
    ),
    "ods": (
        open_document_file(
            "spreadsheet",
            '<table:table><table:table-row><table:table-cell table:style-name="c" office:value-type="date" '
            'table:formula="of:=TODAY()" office:date-value="2021-03-04"/></table:table-row></table:table>',
            '<office:automatic-styles><number:date-style style:name="d" number:automatic-order="true">'
            "<number:day/><number:text>.</number:text><number:month/><number:text>.</number:text>"
            '<number:year number:style="long"/></number:date-style><style:style style:name="c" '
            'style:family="table-cell" style:data-style-name="d"/></office:automatic-styles>',
        ),
        "4.3.2021",
    ),
}


def plain_libreoffice(folder, content, *arguments, settings=""):
    """Runs it on a file without our precautions."""
    (folder / "user").mkdir()
    (folder / "user/registrymodifications.xcu").write_text(settings or office_converter._profile())
    (folder / "file").write_bytes(content)
    profile = f"-env:UserInstallation={folder.as_uri()}"
    command = [office_converter.find_converter(), profile, "--headless", *arguments, "file"]
    subprocess.run(command, cwd=folder, check=False, capture_output=True, timeout=60)


def converted_to(ending, folder, content):
    plain_libreoffice(folder, content, "--convert-to", ending)
    return (folder / f"file.{ending}").read_bytes()


@needs_libreoffice
@pytest.mark.parametrize("kind", SAVED)
def test_a_page_shows_the_values_that_were_saved_whatever_the_day_and_locale(text_of, kind):
    content, shown = SAVED[kind]
    assert shown in text_of(content)


@needs_libreoffice
def test_an_old_word_file_shows_the_date_that_was_saved(text_of, tmp_path):
    field = word_field(' DATE \\@ "dd.MM.yyyy" ')
    content = converted_to("doc", tmp_path, docx(markup=f"<w:p>{field}</w:p>"))
    (today,) = re.findall(r"\d\d\.\d\d\.20\d\d", content.decode("utf-16-le", "ignore"))
    assert (
        text_of(content.replace(today.encode("utf-16-le"), "04.03.2021".encode("utf-16-le"))) == "04.03.2021"
    )


@needs_libreoffice
def test_an_old_excel_file_shows_the_date_that_was_saved_with_its_months_name(text_of, tmp_path):
    content = converted_to("xls", tmp_path, xlsx('<c s="1"><f>TODAY()</f></c>'))
    day = re.search(rb"\x06\0[\x17-\x20]\0{5}[\x0f-\x20]\0(.{8})", content, re.DOTALL)[1]
    content = content.replace(day, struct.pack("<d", MARCH_4))
    # LibreOffice writes out a format of its own, where Excel gives the number 14.
    content = re.sub(rb"(?<=\xe0\0\x14\0..)\xa5\0", b"\x0e\0", content)
    assert text_of(content).splitlines() == ["4-Mar-21", "Printed"]


@needs_libreoffice
@pytest.mark.skipif(not can_confine(), reason="needs Landlock")
def test_the_converter_cannot_read_a_picture_of_the_machine(saved, tmp_path, monkeypatch):
    def pictures(pdf):
        return len(list(pypdfium2.PdfDocument(pdf)[0].get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE])))

    (tmp_path / "own.png").write_bytes(picture(400, 300, SENTENCE))
    field = f'INCLUDEPICTURE "{(tmp_path / "own.png").as_uri()}" \\\\d'.encode()
    content = rb"{\rtf1 Text {\field{\*\fldinst " + field + rb"}{\fldrslt }}}"
    monkeypatch.setattr(office_converter, "copy_as_saved", shutil.copyfile)  # which would take the field out
    converted = office_converter.convert(office_converter.find_converter(), saved(content), Limits())
    assert pictures(converted) == 0


@pytest.mark.skipif(not can_confine(), reason="needs Landlock")
def test_a_confined_program_reads_and_writes_only_its_folder_and_we_stay_free(tmp_path):
    (folder := tmp_path / "folder").mkdir()
    for path in (tmp_path / "other", folder / "own"):
        path.write_text(path.name)
    script = "cat own ../other /etc/passwd /proc/$PPID/environ > seen; echo x > ../other"
    with confined(lambda: subprocess.Popen(["/bin/sh", "-c", script], cwd=folder), folder, folder):
        pass
    assert ((folder / "seen").read_text(), (tmp_path / "other").read_text()) == ("own", "other")


def with_macro():
    """Its macro replaces the text when the document is opened."""
    library = 'xmlns:library="http://openoffice.org/2000/library"'
    return open_document_file(
        "text",
        PARAGRAPH,
        '<office:scripts><office:event-listeners><script:event-listener script:language="ooo:script" '
        'xmlns:ooo="http://openoffice.org/2004/office" script:event-name="dom:load" xlink:type="simple" '
        'xlink:href="vnd.sun.star.script:Standard.Main.Run?language=Basic&amp;location=document"/>'
        "</office:event-listeners></office:scripts>",
        {
            "Basic/script-lc.xml": f"<library:libraries {library}>"
            '<library:library library:name="Standard" library:link="false"/></library:libraries>',
            "Basic/Standard/script-lb.xml": f'<library:library {library} library:name="Standard">'
            '<library:element library:name="Main"/></library:library>',
            "Basic/Standard/Main.xml": '<script:module xmlns:script="http://openoffice.org/2000/script" '
            'script:name="Main" script:language="StarBasic">Sub Run\n'
            'ThisComponent.Text.String = "The macro ran"\nThisComponent.store()\n'
            "StarDesktop.terminate()\nEnd Sub</script:module>",
        },
    )


@needs_libreoffice
def test_a_macro_does_not_run_though_it_would_if_it_were_allowed(text_of, tmp_path):
    allowed = office_converter._profile().replace("<value>3<", "<value>0<").replace("DisableMacros", "No")
    plain_libreoffice(tmp_path, with_macro(), settings=allowed)
    assert b"The macro ran" in zipfile.ZipFile(tmp_path / "file").read("content.xml")
    assert text_of(with_macro()) == SENTENCE


@needs_libreoffice
def test_a_converter_that_does_not_work_or_a_full_disk_is_not_blamed_on_the_file(saved, monkeypatch):
    monkeypatch.setattr(
        office_converter, "_start", lambda *_: subprocess.Popen("true", start_new_session=True)
    )
    with open_document(saved(docx("outage")), Limits()) as document:
        assert "LibreOffice does not work" in document.caution
    monkeypatch.setattr(office_converter, "_LEAST_ROOM", 2**60)
    with pytest.raises(OSError, match="No space"), open_document(saved(docx("outage")), Limits()):
        pass


@needs_libreoffice
def test_a_file_is_converted_once(text_of, monkeypatch):
    content = docx(SENTENCE, "once")
    first = text_of(content)
    monkeypatch.setattr("pipelines.formats.office.convert", None)
    assert text_of(content) == first


@needs_libreoffice
def test_a_damaged_file_and_one_that_costs_too_much_are_refused(text_of):
    with pytest.raises(Unreadable, match="damaged or needs a password"):
        text_of(zipped({"[Content_Types].xml": "<", "word/document.xml": "<"}))
    with pytest.raises(Unreadable, match=r"limits\.memory_megabytes"):
        text_of(docx(SENTENCE, "large"), memory_megabytes=20)


def test_an_encrypted_file_says_so(text_of):
    with pytest.raises(Unreadable, match="needs a password"):
        text_of(compound_file({"EncryptionInfo": b"x", "EncryptedPackage": b"x"}))


def test_without_libreoffice_the_file_waits_with_the_install_command(saved, monkeypatch):
    monkeypatch.setattr(shutil, "which", lambda *_, **__: None)
    with open_document(saved(docx(SENTENCE)), Limits()) as document:
        assert office_converter.INSTALL_COMMAND in document.caution
