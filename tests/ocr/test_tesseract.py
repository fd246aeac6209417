from pathlib import Path

import numpy as np
import pytest

from pipelines.domain.errors import MissingDependency
from pipelines.domain.options import Options
from pipelines.ocr import tesseract
from pipelines.ocr.engines import engine_for
from pipelines.ocr.regions import read_regions, text_of
from pipelines.ocr.tesseract_engine import TesseractEngine
from tests.support.pages import needs_languages, printed


@pytest.mark.parametrize(
    ("languages", "cells", "text"),
    [
        ("rus+eng", ["Оплата договора", "payment received"], "Оплата договора payment received"),
        ("heb", ["שירותים רבים", "מכתב עבור"], "מכתב עבור שירותים רבים"),
    ],
)
def test_the_regions_of_another_script_are_read_in_its_direction(languages, cells, text):
    needs_languages(*languages.split("+"))
    page = printed([(40 + 600 * column, 40, cell) for column, cell in enumerate(cells)], (1275, 1650))
    found = engine_for(Options(ocr_languages=languages)).find(np.asarray(page))
    assert text_of(read_regions(found)) == text


def test_a_missing_language_says_how_to_install_it():
    with pytest.raises(MissingDependency, match="tesseract-ocr-zzz"):
        tesseract.check_languages(("eng", "zzz"))


@pytest.mark.parametrize(
    ("language", "package"),
    [
        ("script/Latin", "script-latn"),
        ("Latin", "script-latn"),
        ("HanS_vert", "script-hans-vert"),
        ("chi_sim", "chi-sim"),
    ],
)
def test_the_hint_names_debians_package(language, package, monkeypatch):
    monkeypatch.setattr(tesseract, "_installation", lambda: ("", ["eng"]))
    with pytest.raises(MissingDependency, match=f"tesseract-ocr-{package}`"):
        tesseract.check_languages([language])


@pytest.mark.parametrize("installed", ["Latin", "script/Latin"])
def test_a_script_is_found_under_either_name(installed, monkeypatch):
    monkeypatch.setattr(tesseract, "_installation", lambda: ("", [installed]))
    assert tesseract.installed_name("Latin") == tesseract.installed_name("script/Latin") == installed


def test_an_older_tesseract_is_named_as_the_cause(tmp_path, monkeypatch):
    (tmp_path / "tesseract").write_text("#!/bin/sh\necho 'List of available languages (1):'\necho eng\n")
    (tmp_path / "tesseract").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(MissingDependency, match="an older version"):
        tesseract._installation.__wrapped__()


def test_a_damaged_language_is_named_before_any_page_is_read(tmp_path, monkeypatch):
    content = Path(tesseract.data_folder(), "eng.traineddata").read_bytes()
    (tmp_path / "eng.traineddata").write_bytes(content)
    (tmp_path / "rus.traineddata").write_bytes(content[: len(content) // 2])
    monkeypatch.setenv("TESSDATA_PREFIX", str(tmp_path))
    monkeypatch.setattr(tesseract, "_installation", tesseract._installation.__wrapped__)
    with pytest.raises(MissingDependency, match=r"rus\.traineddata cannot be used"):
        TesseractEngine(["eng", "rus"], 30)
