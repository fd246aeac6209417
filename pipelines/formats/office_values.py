"""Makes a copy of an Office file show the values that its sender saved.

LibreOffice would work out today's date anew, and write a short date the way of its own locale.
"""

import re
import shutil
import zipfile
from collections.abc import Callable
from pathlib import Path

from lxml import etree

from pipelines.formats import media_types
from pipelines.formats.einvoice_xml import Element, name_of
from pipelines.formats.office_binary import keep_saved_values

# Word's fields whose result depends on when, where or by whom the file is opened.
_LIVE_FIELDS = "DATE|TIME|SAVEDATE|PRINTDATE|CREATEDATE|FILENAME|USERNAME|INCLUDEPICTURE|INCLUDETEXT|LINK|DDE"
_WORD_FIELD = re.compile(rf"\s*({_LIVE_FIELDS})\b", re.IGNORECASE)
_RTF_FIELD = re.compile(
    rb"\\field\b((?:\\fld\w+|\s)*\{\\\*)\\fldinst\b(?=(?:\\[a-z]+-?\d*|[\s{}])*+(?:%s)\b)"
    % _LIVE_FIELDS.encode(),
    re.IGNORECASE,
)
# Excel's built-in formats that follow the reader's locale, and codes that mean the same everywhere.
_SHORT_DATES = {"14": "yyyy-mm-dd", "22": "yyyy-mm-dd hh:mm"}
_PRINTED_NOW = re.compile(r"(&&)|&[DTFZ]")  # in a sheet's header: date, time, file and folder


def copy_as_saved(path: Path, target: Path) -> None:
    with path.open("rb") as file:
        start = file.read(2)
    if media_types.media_type(path) == media_types.RTF:
        # With no \field and no instruction, the result is ordinary text.
        target.write_bytes(_RTF_FIELD.sub(rb"\\nofield\1\\noinstruction", path.read_bytes()))
    elif start == b"PK":
        _copy_package(path, target)
    else:
        shutil.copyfile(path, target)
        keep_saved_values(target)


def _copy_package(path: Path, target: Path) -> None:
    parser = etree.XMLParser(resolve_entities=False, huge_tree=True)
    with zipfile.ZipFile(path) as source, zipfile.ZipFile(target, "w") as copy:
        for entry in source.infolist():
            content = source.read(entry)
            is_xml = entry.filename.endswith(".xml")
            if edits := [edit for sign, edit in _EDITS.items() if is_xml and re.search(sign, content)]:
                root = etree.fromstring(content, parser)
                for edit in edits:
                    edit(root)
                content = etree.tostring(root, xml_declaration=True, encoding="UTF-8")
            copy.writestr(entry, content, compresslevel=1)


def _all(root: Element, *names: str) -> list[Element]:
    return list(root.iter(*(f"{{*}}{name}" for name in names)))


def _attribute(element: Element, name: str) -> str:
    return next((str(value) for key, value in element.items() if str(key).rpartition("}")[2] == name), "")


def _remove(element: Element) -> None:
    if (parent := element.getparent()) is not None:
        parent.remove(element)


def _word_fields(root: Element) -> None:
    """Takes a live field's marks and instruction away, which leaves its result as text."""
    open_fields: list[list[Element]] = []
    for element in _all(root, "fldChar", "instrText"):
        kind = _attribute(element, "fldCharType")
        if kind == "begin":
            open_fields.append([])
        if open_fields:
            open_fields[-1].append(element)
        if kind == "end" and open_fields:
            marks = open_fields.pop()
            if _WORD_FIELD.match("".join(mark.text or "" for mark in marks)):
                for mark in marks:
                    _remove(mark)
    _unwrap(root, [one for one in _all(root, "fldSimple") if _WORD_FIELD.match(_attribute(one, "instr"))])


def _unwrap(root: Element, elements: list[Element]) -> None:
    for element in elements:
        element.tag = "unwrapped"
    etree.strip_tags(root, "unwrapped")


def _slide_dates(root: Element) -> None:
    for field in _all(root, "fld"):
        if field.get("type", "").startswith("datetime"):
            field.tag = str(field.tag).removesuffix("fld") + "r"
            field.attrib.clear()


def _sheet_values(root: Element) -> None:
    """A formula with no saved result, as some programs write it, must still be worked out."""
    for formula in _all(root, "f"):
        if (value := formula.getnext()) is not None and name_of(value) == "v" and value.text:
            _remove(formula)
    for margin in _all(
        root, *(page + end for page in ("odd", "even", "first") for end in ("Header", "Footer"))
    ):
        margin.text = _PRINTED_NOW.sub(r"\1", margin.text or "")


def _sheet_formats(root: Element) -> None:
    space = str(root.tag).removesuffix("styleSheet")
    if not _all(root, "numFmts"):
        root.insert(0, etree.Element(space + "numFmts"))
    formats = _all(root, "numFmts")[0]
    for number in _SHORT_DATES.keys() - {one.get("numFmtId") for one in formats}:
        etree.SubElement(formats, space + "numFmt", numFmtId=f"9{number}0", formatCode=_SHORT_DATES[number])
        for style in (one for one in _all(root, "xf") if one.get("numFmtId") == number):
            style.set("numFmtId", f"9{number}0")
            # A column that was wide enough for 3/4/26 would show ### instead.
            style.set("applyAlignment", "1")
            if not _all(style, "alignment"):
                style.insert(0, etree.Element(space + "alignment"))
            _all(style, "alignment")[0].attrib.update({"shrinkToFit": "1", "wrapText": "0"})


def _open_document_values(root: Element) -> None:
    text = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}"
    _unwrap(root, list(root.iter(f"{text}date", f"{text}time", f"{text}file-name")))
    for footer_date in _all(root, "date-time-decl"):
        footer_date.set("{urn:oasis:names:tc:opendocument:xmlns:presentation:1.0}source", "fixed")
    for cell in _all(root, "table-cell"):
        if _attribute(cell, "value-type"):
            cell.attrib.pop("{urn:oasis:names:tc:opendocument:xmlns:table:1.0}formula", "")
    # Without these, a date keeps the order in which it was saved.
    for style in _all(root, "date-style"):
        if _attribute(style, "automatic-order") == "true" or _attribute(style, "format-source") == "language":
            space = str(style.tag).removesuffix("date-style")
            for name in ("automatic-order", "format-source"):
                style.attrib.pop(space + name, "")


# By a sign that a part of the package needs it, so that most parts are not parsed.
_EDITS: dict[bytes, Callable[[Element], None]] = {
    rb":(fldChar|fldSimple)\b": _word_fields,
    rb'type="datetime': _slide_dates,
    rb"<(\w+:)?(f|headerFooter)[ >]": _sheet_values,
    rb'<(\w+:)?xf [^>]*numFmtId="(14|22)"': _sheet_formats,
    rb"<office:document-(content|styles)": _open_document_values,
}
