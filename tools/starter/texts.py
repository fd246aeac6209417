"""Generates pages for the kinds and languages of which few real ones are public."""

import textwrap
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path
from random import Random

import yaml

from pipelines.analysis.catalogue import Kind, catalogue
from pipelines.domain.text import Box, PageText, TextLine
from pipelines.samples.sheet import Sheet, to_pdf

LANGUAGES = ("en", "de", "fr", "es", "it", "nl")
# These set their phrases as fields and table rows; other kinds set them in sentences.
TABULAR = (
    *("bank_statement", "utility_bill", "receipt", "cheque", "payslip", "tax_form", "budget", "id_document"),
    *("form", "specification", "ticket", "timesheet", "expense_claim", "waybill", "insurance", "menu"),
)
WITH_LETTERHEAD = ("bank_statement", "utility_bill", "receipt", "payslip", "insurance", "medical")
LINE_HEIGHT = 0.014

# A line's text and the size of its type.
Line = tuple[str, float]


@cache
def _common() -> dict[str, dict[str, list[str]]]:
    parts = yaml.safe_load(Path(__file__).with_name("common.yaml").read_bytes())
    return {
        language: {part: text.split(", ") for part, text in own.items()} for language, own in parts.items()
    }


def written_letters() -> Iterator[tuple[str, str, str]]:
    """Each one's class, language and text."""
    for label, by_language in yaml.safe_load(Path(__file__).with_name("letters.yaml").read_bytes()).items():
        yield from ((label, language, text) for language, texts in by_language.items() for text in texts)


class TextGenerator(Random):
    """The same language and seed always give the same page."""

    def __init__(self, language: str, seed: str) -> None:
        super().__init__(f"{language} {seed}")
        self._language, self._common = language, _common()[language]

    def from_phrases(self, kind: Kind) -> Iterator[Line]:
        common, addressed = self._common, kind.trade or kind.letter or kind.name in WITH_LETTERHEAD
        yield from self._addresses(self.randint(2, 5) if addressed else self.randint(0, 1))
        if (titles := kind.titles.get(self._language)) and self.random() < (0.5 if kind.letter else 0.85):
            # The first titles of a kind are the most common.
            title = self.choice(titles[: self.choice((1, 3, 99))])
            yield title.capitalize(), self.choice((1, 1.4, 2))
        own = self._some(kind.words.get(self._language, ()), 0.3, 0.7)
        if addressed:
            own += self._some(common["fields"], 0.1, 0.5)
        if kind.trade or kind.name == "utility_bill":
            own += self._some(common["references"], 0.1, 0.4)
        if kind.name in ("credit_note", "reminder", "pro_forma_invoice", "utility_bill"):
            own += self._some(catalogue()["invoice"].words[self._language], 0, 0.3)
        self.shuffle(own)
        for phrase in own:
            as_field = (kind.trade or kind.name in TABULAR) and len(phrase.split()) < 4
            yield f"{phrase} {self._value()}" if as_field else self._sentence(phrase), 1
        if kind.letter:
            yield from ((self.choice(common[part]), 1) for part in ("greeting", "closing"))
        if kind.trade or kind.name == "receipt":
            yield from ((row, 1) for row in self._table(kind))
        if addressed:
            yield " ".join(f"{part} {self._value()}" for part in self._some(common["footer"], 0, 0.8)), 0.8

    def letter(self, written: str) -> Iterator[Line]:
        """Puts one of `letters.yaml` on a letterhead."""
        sender, subject, body = (part.strip() for part in written.split("|"))
        yield f"{self._name()} {sender}", self.choice((1, 1.3, 1.6))
        yield from self._addresses(self.randint(4, 6))
        yield self._date(), 1
        if subject:
            yield (
                f"{self.choice((*self._common['subject'], '', ''))} {subject}".strip(),
                self.choice((1, 1.15)),
            )
        yield f"{self.choice(self._common['greeting'])},", 1
        yield from ((line, 1) for line in textwrap.wrap(body, self.randint(70, 90)))
        yield from ((self.choice(self._common["closing"]), 1), (f"{self._name()} {self._name()}", 1))

    def as_text(self, lines: Iterable[Line]) -> PageText:
        """Some pages have the errors of OCR."""
        placed, top, error_rate = [], 0.05, self.choice((0, 0, 0.02, 0.05))
        for text, size in lines:
            read = "".join(self.choice("ilec nrt") if self.random() < error_rate else own for own in text)
            placed.append(TextLine(read, Box(0.1, top, 0.9, top + size * LINE_HEIGHT)))
            top += 1.3 * size * LINE_HEIGHT
        return PageText(lines=tuple(placed), aspect=0.71, source="text")

    def as_pdf(self, lines: Iterable[Line]) -> bytes:
        """Set plainly, as a simple program would."""
        sheet = Sheet(self.choice(("sans", "sans", "serif")), self.uniform(9.5, 11.5), self.randint(50, 75))
        for text, size in lines:
            label, _, value = text.rpartition(" ")
            if size > 1:
                sheet.skip()
                sheet.line(text, bold=True, scale=size)
            elif len(text) < 45 and "." in value and any(map(str.isdigit, value)) and sheet.y > 200:
                sheet.row((label, value), (0, 330))
            else:
                sheet.line(text[:90], scale=size)
            sheet.skip(len(text) < 60 and self.choice((0, 0, 1)))
        return to_pdf([sheet])

    def _addresses(self, count: int) -> Iterator[Line]:
        for _ in range(count):
            yield f"{self._name()} {self.choice(self._common['address'])} {self.randint(1, 9999)}", 1

    def _table(self, kind: Kind) -> Iterator[str]:
        priced = kind.name != "delivery_note"
        if kind.name not in ("reminder", "remittance_advice", "statement_of_account"):
            yield " ".join(self._some(self._common["columns"][: 99 if priced else 5], 0.4, 0.8))
            for goods in self._some(self._common["goods"], 0.1, 0.5):
                yield f"{goods} {self.randint(1, 40)} {self._amount() if priced else ''}"
        for total in self._some(self._common["totals"], 0.4, 1) if priced else ():
            yield f"{total} {self._amount()}"

    def _sentence(self, phrase: str) -> str:
        words = self.choices(self._common["prose"], k=self.randint(0, 6))
        words.insert(self.randint(0, len(words)), phrase)
        return " ".join(words) + self.choice((".", ",", ""))

    def _some(self, phrases: Sequence[str], least: float, most: float) -> list[str]:
        return self.sample(phrases, min(round(len(phrases) * self.uniform(least, most)), 16))

    def _name(self) -> str:
        return "".join(self.choice("bdfghklmnprstvw") + self.choice("aeiou") for _ in range(3)).title()

    def _amount(self) -> str:
        amount = f"{self.randint(100, 10 ** self.randint(3, 6)) / 100:,.2f}"
        if self._language == "en":
            return self.choice(("", "$", "£")) + amount
        return amount.translate(str.maketrans(",.", ".,")) + self.choice(("", " €", " EUR"))

    def _date(self) -> str:
        return self.choice("./-").join(
            f"{self.randint(*span):02}" for span in ((1, 28), (1, 12), (2015, 2030))
        )

    def _value(self) -> str:
        return self.choice((self._date(), self._amount(), str(self.randint(100, 999999)), self._name(), ""))
