"""The languages that are installed with Tesseract."""

import re
import subprocess
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from pipelines.domain.errors import MissingDependency

# Debian names a script by its ISO 15924 code. For the others, that is the first four letters.
_SCRIPT_CODES = {
    **{"Armenian": "armn", "Canadian_Aboriginal": "cans", "Cyrillic": "cyrl", "Fraktur": "frak"},
    **{"Greek": "grek", "Gujarati": "gujr", "Gurmukhi": "guru", "Japanese": "jpan", "Kannada": "knda"},
    **{"Khmer": "khmr", "Lao": "laoo", "Latin": "latn", "Malayalam": "mlym", "Myanmar": "mymr"},
    **{"Oriya": "orya", "Syriac": "syrc", "Tamil": "taml", "Tibetan": "tibt"},
}


def installed_name(language: str) -> str | None:
    """A script's model is `script/Latin` where Tesseract's makers put it, and `Latin` on Debian."""
    bare = language.removeprefix("script/")
    return next((name for name in (language, bare, f"script/{bare}") if name in _installation()[1]), None)


def check_languages(languages: Sequence[str]) -> None:
    _, installed = _installation()
    if missing := [language for language in languages if installed_name(language) is None]:
        packages = " ".join(map(_package, missing))
        raise MissingDependency(
            f"Tesseract lacks the language {', '.join(missing)}; it has {', '.join(installed) or 'none'}. "
            f"Try `apt install {packages}` or `brew install tesseract-lang`."
        )


def glyphless_font() -> bytes:
    """The TrueType font in which Tesseract itself sets invisible text."""
    file = Path(data_folder(), "pdf.ttf")
    try:
        return file.read_bytes()
    except OSError as error:
        raise MissingDependency(f"A searchable PDF needs {file}, which comes with Tesseract.") from error


def data_folder() -> str:
    return _installation()[0]


def _package(language: str) -> str:
    name = language.removeprefix("script/")
    if name.islower():
        return f"tesseract-ocr-{name.replace('_', '-')}"
    script, vertical, _ = name.partition("_vert")
    code = _SCRIPT_CODES.get(script, script[:4].lower())
    return f"tesseract-ocr-script-{code}{vertical.replace('_', '-')}"


@cache
def _installation() -> tuple[str, list[str]]:
    """Where it keeps its languages, and their names."""
    try:
        listing = subprocess.run(["tesseract", "--list-langs"], capture_output=True, text=True).stdout
    except OSError:
        listing = ""
    # Only version 5 says where its languages are.
    if not (folder := re.search(r'"(.+)"', listing)):
        if listing.startswith("List of available languages"):
            raise MissingDependency(
                "Tesseract 5 is needed, and an older version is installed, as on Ubuntu 22.04. "
                "Use Debian 12, Ubuntu 24.04 or the Docker image, or install it from conda-forge."
            )
        raise MissingDependency(
            "Tesseract 5 is not installed. Try `apt install tesseract-ocr` or `brew install tesseract`."
        )
    return folder[1], listing.splitlines()[1:]
