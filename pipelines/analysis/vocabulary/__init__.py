"""The words that labels use, in English, German, French, Spanish, Italian and Dutch.

Each file maps a meaning to its phrases by language, parted by commas. They are compared with `label_words`,
so they are in lower case and have no accents or punctuation. A phrase matches whole words, but a space in it
may be missing from the print. `*` stands for any letters, `^` and `$` for the start and the end of the
label, and brackets, `|` and `?` mean what they do in a regular expression.
"""

import re
from functools import cache
from pathlib import Path

import yaml


@cache
def phrases(name: str) -> re.Pattern[str]:
    """For a name such as "amounts.tax"."""
    return re.compile(alternatives(name))


@cache
def ending(name: str) -> re.Pattern[str]:
    """The same, at the end of a label."""
    return re.compile(alternatives(name) + "$")


def alternatives(name: str) -> str:
    file, _, meaning = name.partition(".")
    listed = (phrase.strip() for text in _load(file)[meaning].values() for phrase in text.split(","))
    # Of two phrases that start at one place, the longer is to win.
    body = "|".join(sorted(listed, key=len, reverse=True))
    body = re.sub(r"\((?!\?)", "(?:", body).replace(" ", " ?").replace("*", "[a-z]*")
    return rf"\b(?:{body})\b"


@cache
def all_words() -> set[str]:
    """Those that the files spell out."""
    files = (_load(path.stem) for path in Path(__file__).parent.glob("*.yaml"))
    texts = (text for file in files for meaning in file.values() for text in meaning.values())
    return set(re.findall("[a-z]+", " ".join(texts)))


@cache
def _load(file: str) -> dict[str, dict[str, str]]:
    words: dict[str, dict[str, str]] = yaml.load(
        Path(__file__).with_name(f"{file}.yaml").read_bytes(), yaml.CBaseLoader
    )
    return words
