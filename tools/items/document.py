"""What generated documents share: a language, a way to print numbers, their true rows, and the pages."""

import random
from abc import ABC, abstractmethod
from decimal import ROUND_HALF_UP, Decimal
from pathlib import Path
from typing import Any

import yaml

from pipelines.domain.text import Box, PageText, TextLine, TextWord, line_of

PHRASES = yaml.safe_load(Path(__file__).with_name("phrases.yaml").read_text())
ASPECT = 0.707
LEFT, RIGHT = 0.08, 0.93
# Shaped like a line of the corpus's fields.jsonl.
Truth = dict[str, Any]


def to_cents(value: Decimal) -> Decimal:
    return value.quantize(Decimal("0.01"), ROUND_HALF_UP)


class Sheets:
    """Sets words on pages. As on a real page, words that stand close together make one line."""

    def __init__(self, chance: random.Random) -> None:
        self.height = chance.uniform(0.009, 0.0125)
        self.letter = 0.46 * self.height / ASPECT
        self.y = 0.06
        self._slope = chance.choice((0, 0, chance.uniform(-0.006, 0.006)))
        self._pages: list[dict[float, list[TextWord]]] = [{}]

    def put(self, text: str, x: float, align: float = 0, down: float = 0) -> None:
        """`align` is 0 for a text that starts at x, and 1 for one that ends there."""
        x, y = x - align * len(text) * self.letter, self.y + down * self.height
        for word in text.split():
            top = y + self._slope * x * ASPECT
            box = Box(x, top, x + len(word) * self.letter, top + self.height)
            self._pages[-1].setdefault(y, []).append(TextWord(word, box))
            x = box.right + 0.7 * self.letter

    def down(self, lines: float = 1.25) -> None:
        self.y += lines * self.height

    @property
    def is_first(self) -> bool:
        return len(self._pages) == 1

    def turn(self) -> None:
        self._pages.append({})
        self.y = 0.06

    def pages(self) -> dict[int, PageText]:
        source: Any = "ocr" if self._slope else "text"
        return {
            number: PageText(lines=self._lines(rows), aspect=ASPECT, source=source)
            for number, rows in enumerate(self._pages, 1)
        }

    def _lines(self, rows: dict[float, list[TextWord]]) -> tuple[TextLine, ...]:
        runs: list[list[TextWord]] = []
        for y in sorted(rows):
            runs.append([])
            for word in sorted(rows[y], key=lambda word: word.box.left):
                if runs[-1] and word.box.left - runs[-1][-1].box.right > 1.6 * self.letter:
                    runs.append([])
                runs[-1].append(word)
        return tuple(map(line_of, runs))


class GeneratedDocument(ABC):
    def __init__(self, chance: random.Random) -> None:
        self.chance, self.sheets = chance, Sheets(chance)
        language = chance.choice(["en", *PHRASES])
        self.phrases = PHRASES[language]
        marks = chance.choice([",.", ",.", "'."] if language == "en" else [".,", ".,", " ,", ",."])
        self.marks = (marks[0] * self.maybe(0.8), marks[1])
        self.money_form = chance.choice(["{}"] * 5 + ["{} €", "€ {}", "${}", "£{}", "{} EUR", "CHF {}"])
        self.has_cents = self.maybe(0.93)
        self.rates = [
            Decimal(rate) for rate in chance.sample(["19", "7", "20", "5.5", "21", "10", "22", "8.1"], 2)
        ]
        self.rates = self.rates[: chance.choice((1, 1, 2))]
        self.truth: Truth = {"items": [], "taxes": [], "net": "", "tax": "", "total": ""}
        self.bases = dict.fromkeys(self.rates, Decimal(0))

    @abstractmethod
    def write(self) -> None: ...

    def maybe(self, probability: float) -> bool:
        return self.chance.random() < probability

    def say(self, key: str) -> str:
        """Some senders use a word that the cues do not know."""
        phrase: str = self.chance.choice(self.phrases[key].split("|"))
        return phrase if self.maybe(0.93) else "".join(self.chance.sample(phrase, len(phrase)))

    def goods(self, most: int) -> str:
        words = self.chance.choices(self.phrases["goods"].split(), k=self.chance.randint(1, most))
        if self.maybe(0.35):
            size = self.chance.choice((2, 5, 12, 24, 80, 100, 250, 500, 2026))
            form = self.chance.choice(
                ("{}", "{} mm", "{}g", "M{}", "0,{}l", "{} x 40", "({})", "A-{}", "{}%")
            )
            words.insert(self.chance.randint(1, len(words)), form.format(size))
        return " ".join(words).capitalize()

    def number(self, value: Decimal, decimals: int | None = None) -> str:
        plain = f"{value.normalize():,f}" if decimals is None else f"{value:,.{decimals}f}"
        return plain.translate({ord(","): self.marks[0], ord("."): self.marks[1]})

    def money(self, value: Decimal) -> str:
        return self.money_form.format(self.number(value, 2 * self.has_cents))

    def rounded(self, value: Decimal) -> Decimal:
        return to_cents(value) if self.has_cents else Decimal(round(value))

    def price(self, scale: float) -> Decimal:
        price = Decimal(self.chance.lognormvariate(scale, 1.1) * (1 if self.has_cents else 100)) + Decimal(
            "0.3"
        )
        return self.rounded(price) if self.maybe(0.55) else Decimal(round(price) or 1)

    def date(self) -> str:
        return f"{self.chance.randint(1, 28):02}.{self.chance.randint(1, 12):02}.2026"

    def aside(self, x: float) -> None:
        """A line that is no part of the table, with a number in it."""
        digits = self.chance.choice((1, 2, 3, 5, 7))
        number = self.chance.choice([str(self.chance.randrange(10**digits))] * 6 + [self.date(), "12.50"])
        label = self.say("other") + self.chance.choice(("", ":"))
        if self.maybe(0.5):
            self.sheets.put(f"{label} {number} {self.goods(2) * self.maybe(0.3)}", x)
        else:
            self.sheets.put(label, x)
            self.sheets.put(number, x + 0.15)
        self.sheets.down()

    def sentence(self, value: Decimal) -> None:
        """An amount in running text, or in a box that repeats the total."""
        if self.maybe(0.5):
            self.sheets.put(f"{self.goods(5)} {self.money(value)} {self.goods(4).lower()}", LEFT)
        else:
            self.sheets.put(
                self.say("total") if self.maybe(0.7) else self.goods(3), x := self.chance.uniform(0.1, 0.6)
            )
            self.sheets.put(self.money(value), x + 0.25)
        self.sheets.down(self.chance.uniform(1.25, 4))

    def add_item(self, description: str, rate: Decimal, **values: Decimal | None) -> None:
        shown = {name: "" if value is None else f"{value:f}" for name, value in values.items()}
        self.truth["items"].append({"description": description, **shown})
        self.bases[rate] += values["amount"] or 0

    def tax_table(self, x: float, step: float, taxes: dict[Decimal, Decimal]) -> None:
        order = self.chance.choice(((0, 1, 2), (0, 1, 2, 3), (0, 2, 1, 3), (1, 0, 2)))
        rows = [[self.say("tax") + " %", self.say("net").split()[0], self.say("tax"), self.say("gross")]]
        for rate, tax in taxes.items():
            amounts = (self.bases[rate], tax, self.bases[rate] + tax)
            rows.append([self.number(rate) + "%", *(self.number(amount, 2) for amount in amounts)])
        for row in rows:
            for place, at in enumerate(order):
                self.sheets.put(row[at], x + step * (place + 0.6), 1)
            self.sheets.down()
