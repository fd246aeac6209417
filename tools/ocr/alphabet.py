"""What the recogniser can print."""

import string

_LETTERS = "àáâãäåæçèéêëìíîïðñòóôõöøùúûüýþāăąćčďđēėęěğģīįķĺļľłńņňőœŕřśşšťūůűųźżžșț"
SIGNS = "€£¥₹§°©®±×«»•·¿¡"  # noqa: RUF001
_LETTERS += _LETTERS.upper() + "ßİı"
PRINTED = string.digits + string.ascii_letters + string.punctuation + _LETTERS + SIGNS
# As in PP-OCR, CTC's blank comes first and the space last.
OUTPUTS = ["", *PRINTED, " "]
# Nothing depends on which of these is printed, and telling them apart would only lower the confidence.
LOOK_ALIKES = dict(zip("‘’“”„–—−ºţŢ●", '\'\'"""---°țȚ•', strict=True))  # noqa: RUF001
_NUMBERS = {character: number for number, character in enumerate(OUTPUTS)}


def encode(text: str) -> list[int] | None:
    """None if a character is not in the alphabet."""
    numbers = [_NUMBERS.get(LOOK_ALIKES.get(character, character), 0) for character in text]
    return numbers if all(numbers) else None
