"""Made-up lines of text. Many are numbers and codes, which a recogniser must not guess from spelling."""

import re
import string
from collections.abc import Callable
from random import Random

from tools.ocr.alphabet import LOOK_ALIKES, PRINTED, SIGNS

# "#" is a digit, "A" a capital, "N" a number with separators, "C" a currency, and "w" a word.
_PATTERNS = (
    *(
        "N",
        "N",
        "N",
        "N",
        "N",
        "N C",
        "N C",
        "C N",
        "CN",
        "CN",
        "NC",
        "-N",
        "-CN",
        "(N)",
        "N-",
        "N%",
        "#,# %",
    ),
    *("#", "#", "#", "##", "##", "###", "####", "#####", "##%", "# x N", "#x", "@N", "+N", "*N", "#.", "#)"),
    *("##.##.20##", "##/##/20##", "20##-##-##", "#/#/##", "##-##-##", "##. w 20##", "##:##", "##:##:##"),
    *("AA## #### #### #### #### ##", "AA####################", "AA#########", "AAAAAA##AAA", "#### AA"),
    *(
        "AAA-#####",
        "A######",
        "20##/####",
        "AA-20##-###",
        "######-A",
        "############",
        "##A#A##AA#",
        "A#A #AA",
    ),
    *("+## (#) ### ####", "(###) ###-####", "####/######", "w@w.com", "w.w@w.de", "www.w.com", "w_w"),
    *("https://w.org/w", "w/w", "w-w", "w & w", "w | w", "w - w", "w: N", "w°", "****####", "w ....... N"),
)
_CURRENCIES = (*"€€€€€$$$£££¥₹", "EUR", "USD", "CHF", "RM", "zł", "Kč", "kr")
_ENDINGS = (*",,,,....:::;!?*", "'s", " :", ".:")
_BRACKETS = ("()", "()", "[]", '""', "“”", "„“", "«»", "<>", "‘’")  # noqa: RUF001


class TextMaker:
    def __init__(self, words: dict[str, list[str]], random: Random) -> None:
        self._words, self._random = words, random
        self._languages = [language for language, own in words.items() for _ in range(len(own) // 4000)]

    def line(self) -> str:
        random = self._random
        words = self._words[random.choice(self._languages)]
        numbers = random.choice([0.03, 0.1, 0.3, 0.8])
        tokens = (
            self._filled(words) if random.random() < numbers else self._token(words)
            for _ in range(random.choice([1, 1, 1, 2, 2, 3, 3, 4, 5, 6, 8]))
        )
        text = " ".join(tokens)
        return random.choice([text, text, text, text[0].upper() + text[1:], text.upper(), text.title()])

    def _word(self, words: list[str]) -> str:
        return words[int(len(words) * self._random.random() ** 2.5)]

    def _token(self, words: list[str]) -> str:
        random, word = self._random, self._word(words)
        if (chance := random.random()) < 0.1:
            rare = PRINTED + "".join(LOOK_ALIKES)
            pool = random.choice([rare, string.ascii_letters, string.ascii_uppercase + string.digits * 3])
            return "".join(random.choices(pool, k=random.randint(1, 8)))
        if chance < 0.12:
            return random.choice(SIGNS + string.punctuation)
        if chance < 0.16:
            return word.join(random.choice(_BRACKETS))
        return (word.title() if random.random() < 0.2 else word) + random.choice(_ENDINGS) * (chance > 0.8)

    def _filled(self, words: list[str]) -> str:
        random = self._random
        makers: dict[str, Callable[[], str]] = {
            "#": lambda: random.choice("00112345678901"),
            "A": lambda: random.choice(string.ascii_uppercase),
            "N": self._amount,
            "C": lambda: random.choice(_CURRENCIES),
            "w": lambda: self._word(words),
        }
        return re.sub(
            r"[#ANC]|(?<![a-z])w(?![a-z])", lambda sign: makers[sign[0]](), random.choice(_PATTERNS)
        )

    def _amount(self) -> str:
        random = self._random
        value = round(10 ** random.uniform(-1, 6), random.choice([-1, 0, 2, 2, 3]))
        thousands, point = random.choice([",.", ",.", ".,", ".,", " ,", "'.", ("", "."), ("", ",")])
        written = f"{value:,.{random.choice([0, 1, 2, 2, 2, 2, 3, 4])}f}"
        return written.translate({ord(","): thousands, ord("."): point})
