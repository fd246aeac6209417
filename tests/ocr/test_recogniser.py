"""Tesseract's languages, as ONNX Runtime runs them."""

import re
import shutil
import subprocess
from functools import cache
from pathlib import Path

import numpy as np
import pytesseract
import pytest
from hypothesis import given
from hypothesis import settings as hypothesis_settings
from hypothesis import strategies as st

from pipelines.domain.errors import MissingDependency
from pipelines.formats.direction import in_logical_order
from pipelines.ocr import tesseract
from pipelines.ocr.ctc_decoder import CtcDecoder
from pipelines.ocr.fast_reader import PageReader
from pipelines.ocr.lines import Rectangle, find_lines
from pipelines.ocr.recogniser import read_lines
from pipelines.ocr.traineddata import WORDS, read_language
from tests.support.pages import needs_languages, printed


@cache
def english():
    return tesseract.load_language("eng")


def side_by_side(*texts):
    return printed([(40 + 600 * column, 40, text) for column, text in enumerate(texts)], (1275, 1650))


def spelt(*steps, language=None):
    """Each step is its symbols with their probabilities. What is left goes to the blank."""
    language = language or english()
    outputs = {character: spelling[0] for spelling, character in language.alphabet.items()}
    probabilities = np.full((len(steps), len(language.network.output)), 1e-9, np.float32)
    for row, step in zip(probabilities, steps, strict=True):
        for symbol, probability in ({step: 1} if isinstance(step, str | int) else step).items():
            row[outputs.get(symbol, symbol)] = probability
        row[language.network.blank] = max(1 - row.sum(), 1e-9)
    return " ".join(word.text for word in CtcDecoder(language).words(probabilities))


@pytest.mark.parametrize(
    ("languages", "text"),
    [
        ("eng", "The ATM statement for account DE44 5001 0517, ref. XK-4471/b, totals $1,234.50"),
        ("deu", "Bitte überweisen Sie für die Größe 42 den Betrag"),
        ("eng+deu", "Gebühr für Straße and shipping charges"),
        ("rus+eng", "Оплата договора payment received вчера вечером"),
        ("rus+eng", "Do not update this package unless you are sure it is safe to do so."),
        ("heb+eng", "Do not update this package unless you are sure it is safe to do so."),
        ("heb", "מכתב עבור שירותים רבים"),
        ("eng+heb", "מספר חשבון של הלקוח (מקור) בחברת Microsoft"),
    ],
)
def test_a_line_reads_as_it_does_in_tesseract_itself(languages, text):
    needs_languages(*languages.split("+"))
    page = side_by_side(text)
    assert PageReader(np.asarray(page), languages.split("+")).skim().text == text
    assert re.sub("[\u200e\u200f\n]", "", pytesseract.image_to_string(page, languages)) == text


def test_a_row_in_hebrew_starts_at_the_right():
    needs_languages("heb")
    page = np.asarray(side_by_side("שירותים רבים", "מכתב עבור"))
    assert PageReader(page, ["heb"]).skim().text == "מכתב עבור שירותים רבים"


@pytest.mark.parametrize(
    ("shown", "read"),
    [
        ("plain (text), 12.50", "plain (text), 12.50"),
        ("DCBA 34 12.50 )BA(", "(AB) 12.50 34 ABCD"),
        ("my inc 7 DCBA CBA", "ABC ABCD my inc 7"),
        ("the words DC 12 BA are quoted", "the words AB 12 CD are quoted"),
    ],
)
def test_a_line_is_put_in_the_order_of_reading(shown, read):
    hebrew = str.maketrans("ABCD", "אבגד")
    assert in_logical_order(shown.translate(hebrew)) == read.translate(hebrew)


@pytest.mark.parametrize("run", ["ab", "12", "a-"])
def test_a_run_of_any_length_without_a_space_is_read(run):
    assert spelt(*run * 1300) == run * 1300


def test_a_known_word_or_a_number_wins_where_the_network_wavers_and_only_there():
    assert spelt("o", {"x": 0.7, "r": 0.3}, *"ders") == "orders"
    assert spelt(*"48", {"O": 0.7, "0": 0.3}, *"13") == "48013"
    assert spelt("o", {"x": 0.99, "r": 0.01}, *"ders") == "oxders"


def test_a_letter_is_doubled_only_across_a_blank():
    assert spelt(*"leet", {}, *"ter  too") == "letter to"


def test_a_character_of_several_outputs_is_put_together_and_a_stray_part_is_dropped():
    alphabet = {(0,): " ", (5,): "口", (5, 6): "古", (5, 6, 7): "固", (8,): "A"}
    language = english()._replace(alphabet=alphabet)
    assert spelt(5, 6, 7, 8, 5, 6, 8, 7, 5, language=language) == "固A古A口"


@hypothesis_settings(max_examples=25)
@given(st.integers(1, 90), st.integers(1, 900), st.integers(0, 2**32 - 1))
def test_noise_of_any_shape_reads_as_printable_text(height, width, seed):
    noise = np.random.default_rng(seed).integers(0, 256, (height, width), np.uint8)
    assert read_lines([(noise, Rectangle(0, 0, height, width))], ["eng"])[0].isprintable()


@hypothesis_settings(max_examples=15)
@given(
    st.lists(
        st.lists(st.sampled_from(["orders", "Balance", "4711", "and"]), min_size=1, max_size=7), max_size=12
    )
)
def test_lines_of_any_lengths_that_are_read_together_each_keep_their_own_text(rows):
    texts = [" ".join(row) for row in rows]
    page = np.asarray(printed([(40, 40 + 60 * n, text) for n, text in enumerate(texts)], (1000, 800)))
    assert read_lines([(page, line) for line in find_lines(page)], ["eng"]) == texts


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


def test_a_language_file_that_tesseract_has_compacted_is_read(tmp_path):
    file = shutil.copy(Path(tesseract.data_folder(), "eng.traineddata"), tmp_path)
    subprocess.run(["combine_tessdata", "-c", file], check=True, capture_output=True)
    assert np.allclose(read_language(Path(file).read_bytes()).network.output, english().network.output)


def test_an_older_tesseract_is_named_as_the_cause(tmp_path, monkeypatch):
    (tmp_path / "tesseract").write_text("#!/bin/sh\necho 'List of available languages (1):'\necho eng\n")
    (tmp_path / "tesseract").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(MissingDependency, match="an older version"):
        tesseract._installation.__wrapped__()


def test_a_file_without_a_recogniser_is_named():
    needs_languages("osd")
    with pytest.raises(MissingDependency, match=r"osd\.traineddata cannot be used"):
        tesseract.load_language("osd")


def test_a_damaged_list_of_words_is_refused_before_any_page_is_read():
    content = bytearray(Path(tesseract.data_folder(), "eng.traineddata").read_bytes())
    start = int(np.frombuffer(bytes(content), "<i8", WORDS + 1, offset=4)[WORDS]) + 100
    content[start : start + 800] = b"\xff" * 800
    with pytest.raises(ValueError, match="damaged"):
        read_language(bytes(content))


@given(st.floats(0, 0.999))
def test_a_language_file_that_is_cut_short_is_refused(share):
    content = Path(tesseract.data_folder(), "eng.traineddata").read_bytes()
    with pytest.raises(ValueError, match="damaged"):
        read_language(content[: int(share * len(content))])
