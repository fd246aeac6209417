"""A generated sender's house style: its letterhead, footer, page numbers and words."""

from functools import cache
from pathlib import Path
from random import Random

import yaml

from pipelines.analysis.catalogue import catalogue
from pipelines.domain.folding import plain
from pipelines.domain.text import Box
from pipelines.splitting.wording import FUNCTION_WORDS, SALUTATION, SIGN_OFF
from tools.seams.layout import ASPECT, PageLayout

PHRASES: dict[str, dict[str, str]] = yaml.safe_load(Path(__file__).with_name("phrases.yaml").read_bytes())
LANGUAGES = tuple(PHRASES)
SYLLABLES = "an ber co dal el fin gar hol in jo ker lin mar nor ost pel ro san tor ul ven wes".split()  # noqa: SIM905

Pages = list[PageLayout]


@cache
def _vocabulary(kind: str, language: str) -> list[str]:
    phrases = catalogue()[kind].words.get(language) or catalogue()["letter"].words[language]
    body = (text for text in phrases if not (SALUTATION.search(plain(text)) or SIGN_OFF.search(plain(text))))
    return [word.lower() for phrase in body for word in phrase.split()]


class Stationery:
    """Senders with the same `template` use the same software."""

    def __init__(self, random: Random, language: str, template: int) -> None:
        self.random, self.language = random, language
        self.address = [f"{self._name()} {self._say('company')}", self._say("street"), self._say("town")]
        self.contact = f"www.{self.address[0].split()[0].lower()}.example  Tel. 0{self._digits(9)}"
        self.footer = f"{self.address[0]} - IBAN DE{self._digits(20)} - {self._digits(9)}"
        self.counter, self.prefix = (
            random.randrange(100, 90000),
            random.choice(["", "A-", "2026-", "RE", "26/"]),
        )
        self.date = self._date()
        self.template, style = template, Random(template)
        self.left, self.size = style.choice([0.084, 0.1, 0.1, 0.12]), style.choice([0.0123, 0.0137, 0.015])
        self.letter_width, self.top = self.size * style.uniform(0.54, 0.6), style.uniform(0.04, 0.07)
        self.head_left, self.title_size = style.choice([self.left, 0.4, 0.62]), style.uniform(1, 2.2)
        self.font = style.choice(["Helvetica", "Helvetica", "Helvetica", "Times", "Calibri"])
        self.has_logo, self.has_contact = style.random() < 0.6, style.random() < 0.4
        self.footer_on = style.choice(["none", "first", "last", "all", "all", "all"])
        self.later_heads = style.choice(["none", "none", "reference", "reference", "letterhead", "all"])
        self.numbering = style.choice(["", "", "", "", "{n}", "{n}/{of}", *[self._styled("page")] * 3])
        self.number_at = (style.choice([0.48, 0.8]), style.choice([0.02, 0.955, 0.955]))
        self.numbers_first_page, self.carries = style.random() < 0.7, style.random() < 0.3

    def _page(self) -> PageLayout:
        return PageLayout(self.left, self.size, self.letter_width, self.font, self.top)

    def _letterhead(self, page: PageLayout) -> None:
        if self.has_logo:
            page.logos.append(Box(self.head_left, page.top, self.head_left + 0.12, page.top + 0.03))
            page.top += 0.035
        page.row(self.address[0], self.head_left, size=1 + self.template % 7 / 8)
        for line in [*self.address[1 : 2 + self.template % 2], *[self.contact] * self.has_contact]:
            page.row(line, self.head_left, size=0.85)
        page.top += 0.025

    def _first_page(self, recipient: list[str]) -> PageLayout:
        page = self._page()
        self._letterhead(page)
        page.put(self._styled("date").format(date=self.date), 0.65)
        if self.template % 5 < 3:
            page.put(self._styled("addressing").format(code=self.template % 99999), 0.65, page.top + 0.02)
        for line in recipient:
            page.row(line)
        page.top += 0.04
        return page

    def _later_page(self, reference: str, landscape: bool = False) -> PageLayout:
        page = self._page()
        if landscape:
            page = PageLayout(
                self.left * ASPECT,
                self.size / ASPECT,
                self.letter_width * ASPECT,
                self.font,
                self.top / ASPECT,
                1 / ASPECT,
            )
        if self.later_heads in ("letterhead", "all"):
            self._letterhead(page)
        elif self.later_heads == "reference":
            page.row(f"{self.address[0]} - {reference}", gap=2)
        return page

    def _finished(self, pages: Pages, numbered: bool = True) -> Pages:
        footed = {"none": [], "first": pages[:1], "last": pages[-1:], "all": pages}[self.footer_on]
        for page in footed:
            page.put(self.footer, top=0.935, size=0.75)
        for number, page in enumerate(pages, 1):
            if numbered and self.numbering and (number > 1 or self.numbers_first_page):
                page.put(self.numbering.format(n=number, of=len(pages)), *self.number_at, size=0.8)
        return pages

    def _paragraph(self, page: PageLayout, kind: str, rows: int) -> None:
        letters = int((1 - 2 * self.left) / self.letter_width) - 8
        for row in range(1, rows + 1):
            text = self._words(kind, letters if row < rows else self.random.randint(20, letters), prose=True)
            if page.top < 0.91:
                page.row((text.capitalize() if row == 1 else text) + "." * (row == rows), gap=row == rows)

    def _words(self, kind: str, letters: int, prose: bool = False) -> str:
        common, words = sorted(FUNCTION_WORDS[LANGUAGES.index(self.language)]), list[str]()
        while sum(map(len, words)) + len(words) < letters - 5:
            luck = self.random.random()
            source = common if prose and luck < 0.4 else _vocabulary(kind, self.language)
            words.append(self._name().lower() if luck > 0.65 else self.random.choice(source))
        return " ".join(words)

    def _title(self, kind: str) -> str:
        titles = catalogue()[kind].titles.get(self.language, ())
        known = titles and self.random.random() < 0.92
        return (Random(self.template).choice(titles[:2]) if known else self._name()).capitalize()

    def _styled(self, phrase: str) -> str:
        """The same alternative in all of this template's documents."""
        return Random(f"{self.template} {phrase}").choice(PHRASES[self.language][phrase].split("|"))

    def _say(self, phrase: str) -> str:
        form = self.random.choice(PHRASES[self.language][phrase].split("|"))
        return form.format(name=self._name(), n=self._digits(2), d=self._digits(1), zip=self._digits(5))

    def _name(self) -> str:
        return "".join(self.random.choices(SYLLABLES, k=self.random.randint(2, 3))).capitalize()

    def _digits(self, count: int) -> str:
        return str(self.random.randrange(10 ** (count - 1), 10**count))

    def _amount(self) -> str:
        return f"{self.random.randrange(5, 3000)}{'.' if self.language == 'en' else ','}{self._digits(2)}"

    def _date(self) -> str:
        return f"{self.random.randint(1, 28):02}.{self.random.randint(1, 12):02}.2026"
