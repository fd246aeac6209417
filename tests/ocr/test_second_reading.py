import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pipelines.domain.options import Options
from pipelines.ocr.engines import engine_for
from pipelines.ocr.recogniser import QUICK, Character
from tests.support.pages import printed

PAGE = np.asarray(printed([(40, 40, "Balance 1234 due today")]))


@pytest.fixture(scope="module")
def first_reading():
    engine = engine_for(Options())
    [corners], _ = engine._detector.find(PAGE)
    return engine._quick.attempt(PAGE, corners, 0, QUICK)


def read_again(line, characters, page=PAGE):
    again = engine_for(Options())._corrected(page, line._replace(characters=characters))
    return "".join(character.text for character in again.characters)


@pytest.mark.parametrize("dropped", [8, 9, 11], ids=["first", "middle", "last"])
def test_a_digit_that_was_dropped_from_a_number_comes_back(first_reading, dropped):
    characters = list(first_reading.characters)
    characters[dropped - 1 : dropped + 1] = [characters[dropped - 1]._replace(confidence=0.4)]
    assert read_again(first_reading, characters) == "Balance 1234 due today"


def test_a_doubtful_word_is_kept_where_the_second_reading_finds_nothing(first_reading):
    assert read_again(first_reading, [Character("1", 0.5, 0.45)], np.full_like(PAGE, 255)) == "1"


@settings(max_examples=25)
@given(st.text("a ", min_size=1, max_size=6))
def test_spaces_may_stand_anywhere_in_a_wavering_line(first_reading, text):
    characters = [Character(one, (n + 0.5) / len(text), 0.5) for n, one in enumerate(text)]
    assert read_again(first_reading, characters, np.full_like(PAGE, 255)) == text
