"""A file that is written slowly is taken whole."""

from pathlib import Path

import pytest

from tests.mail.files import eml, pdf, zipped
from workers.config.load import load_settings
from workers.domain.upload import Upload
from workers.storage import folder_inbox
from workers.storage.inbox import open_inbox

PDF = pdf("An invoice")
FILES = {
    "a mail": eml({"a.pdf": PDF}),
    "a mail with no attachment": eml(body="Dear Sirs, " + "no " * 15),
    "a ZIP file": zipped({"a.pdf": PDF}),
    "XML": b'<?xml version="1.0"?>\n<!-- x -->\n<p:Invoice a="b">'
    + b"<Line>1</Line>\n" * 9
    + b"</p:Invoice>",
    "RTF": rb"{\rtf1 " + b"Dear Sirs, " * 9 + b"}",
}


@pytest.fixture
def open_with(tmp_path, monkeypatch):
    def inbox(unfinished_seconds):
        monkeypatch.chdir(tmp_path)
        settings = load_settings(intake={"settle_seconds": 0, "unfinished_seconds": unfinished_seconds})
        Path(settings.inbox).mkdir(parents=True)
        return open_inbox(settings.inbox, settings), Path(settings.inbox)

    return inbox


def taken(inbox):
    """Reads and removes what is claimed, as the fleet does."""
    contents = []
    for upload in [item for item in inbox.uploads() if isinstance(item, Upload)]:
        assert inbox.fetch(upload, Path("copy")) and upload.key == "desk/scan"
        contents.append(Path("copy").read_bytes())
        inbox.remove(upload)
    return contents


@pytest.mark.parametrize("kind", FILES)
def test_a_file_that_is_appended_to_in_three_pieces_waits_for_the_last(open_with, kind):
    (inbox, folder), whole = open_with(3600), FILES[kind]
    (folder / "desk").mkdir()
    for start, end in ((0, len(whole) // 3), (len(whole) // 3, -9), (-9, None)):
        with (folder / "desk/scan").open("ab") as file:
            file.write(whole[start:end])
        assert taken(inbox) == ([] if end else [whole])


@pytest.fixture
def share(open_with, monkeypatch):
    """Where an open file cannot be detected, and the patience for an unfinished one is used up."""
    monkeypatch.setattr(folder_inbox, "LOCAL_FILE_SYSTEMS", set())
    inbox, folder = open_with(0)
    (folder / "desk").mkdir()
    return inbox, folder


def files_in(folder):
    return [path for path in folder.rglob("*") if path.is_file()]


def test_the_whole_file_follows_a_first_part_that_was_delivered_while_it_was_open(share):
    inbox, folder = share
    with (folder / "desk/scan").open("wb", buffering=0) as file:
        for start, end in ((0, 200), (200, 400), (400, None)):
            file.write(PDF[start:end])
            assert taken(inbox) == [PDF[:end]]
            assert taken(inbox) == list(inbox.peek()) == []
    assert list(folder.rglob("*")) == [folder / "desk"]


def test_a_file_that_was_cut_short_for_good_is_watched_only_for_a_while(share, monkeypatch):
    inbox, folder = share
    (folder / "desk/scan").write_bytes(PDF[:200])
    assert taken(inbox) and not taken(inbox) and files_in(folder)
    monkeypatch.setattr(folder_inbox, "WATCHED_SECONDS", -1)
    assert not taken(inbox) and not files_in(folder)


def test_erasing_reaches_a_file_that_is_watched(share):
    inbox, folder = share
    (folder / "desk/scan").write_bytes(PDF[:200])
    (upload,) = inbox.uploads()
    inbox.remove(upload)
    inbox.erase(upload)
    assert not files_in(folder)
