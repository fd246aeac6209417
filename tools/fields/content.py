"""One generated document's parties, numbers, dates and amounts, and how its country prints them."""

import re
from datetime import date, timedelta
from decimal import Decimal
from functools import cache
from pathlib import Path
from random import Random
from typing import NamedTuple

import yaml
from faker import Faker
from stdnum import iban, vatin
from wordfreq import top_n_list

from pipelines.analysis.amounts import as_text
from pipelines.domain.folding import plain


class Country(NamedTuple):
    locale: str
    language: str
    currency: str
    signs: str  # for the currency
    marks: str  # between thousands, and before the cents; several pairs
    dates: str  # between a date's numbers
    rates: tuple[float, ...]
    vat_id: str = ""  # 9 is any digit


COUNTRIES = {
    Country("en_US", "en", "USD", "$ $ $ $ USD US$", ",.", "///-", (0, 5, 6.25, 7, 8.25, 8.875, 10)): 16,
    Country("en_GB", "en", "GBP", "£ £ £ GBP", ",.", "///.-", (20, 20, 20, 5, 0), "GB999999999"): 9,
    Country("en_IE", "en", "EUR", "€ € EUR", ",.,..,", "//.-", (23, 13.5, 21, 19, 0), "NL999999999B01"): 4,
    Country("en_IN", "en", "INR", "₹ Rs. INR", ",.", "/-", (18, 12, 5, 28)): 4,
    Country("en_AU", "en", "AUD", "$ $ AUD A$", ",.", "/", (10,)): 2,
    Country("en_CA", "en", "CAD", "$ $ CAD", ",.", "/-", (13, 5, 15)): 1,
    Country("en_NZ", "en", "", "MYR SGD ZAR AED NGN KES PHP HKD", ",.", "/-", (6, 7, 15, 5)): 3,
    Country(
        "de_DE", "de", "EUR", "€ € EUR Euro", ".,.,., ,,.", ".", (19, 19, 19, 7, 16, 0), "DE999999999"
    ): 15,
    Country("de_AT", "de", "EUR", "€ EUR", ".,", ".", (20, 10, 13), "ATU99999999"): 2,
    Country("de_CH", "de", "CHF", "CHF CHF Fr.", "'.", ".", (8.1, 7.7, 2.6), "CHE999999999"): 2,
    Country(
        "fr_FR", "fr", "EUR", "€ € € EUR euros", " , , ..,,.", "////-.", (20, 20, 10, 5.5, 0), "FR99999999999"
    ): 13,
    Country("es_ES", "es", "EUR", "€ € EUR", ".,.,,.", "///-", (21, 21, 10, 4), "ESB99999999"): 7,
    Country("es_MX", "es", "MXN", "$ $ MXN", ",.", "/-", (16,)): 1,
    Country("es_CL", "es", "CLP", "$", ".,", "/-", (19,)): 2,
    Country("it_IT", "it", "EUR", "€ € EUR Euro", ".,.,,.", "///-.", (22, 22, 10, 4), "IT99999990019"): 8,
    Country("nl_NL", "nl", "EUR", "€ € € EUR", ".,.,,.", "---/", (21, 21, 9, 0), "NL999999999B01"): 7,
    Country("pl_PL", "xx", "PLN", "zł PLN", " ,", ".-", (23, 8), "PL9999999999"): 1,
    Country("hr_HR", "xx", "", "HRK EUR SEK DKK CZK", ".,", ".", (25, 13), "HR99999999999"): 1,
}
# 9 is a digit, A a letter, Y and y the year, and + a space.
NUMBER_SHAPES = (
    "9 99 999 9999 9999 99999 99999 999999 999999 9999999 99999999 999999999 9999999999 999999999999 "
    "00099 0000999 AA9999 AA-9999 AAA-999 AAA-00099 A9999999 AA999999999 Y-999 Y-0099 Y/0099 99/Y 999/y "
    "Y999999 AA-Y-0099 AAY-999 AAA/Y/0099 AA99/Y/999999 AAy99-0009 Y-99-0099 A/999 99-99999 "
    "999-9999999-9999999 9999-99-99 A999-00009999 9A9A9A99-0009 AA_999 Y.999 AAA-AA-Y-99999 AA+9999 "
    "AA+y-99 999+999+999 Y+/+999 A+-+999 9999-9 AAAAAA99999999 AAA-AA9AA9 AA-Y9999-9999 Y/AAA/0999 "
    "AAAA-0000099 Y9999-009 99-99/AA-09 AA999999 "
)
ISSUER_IS_BUYER = ("purchase_order",)


class Party(NamedTuple):
    name: str
    brand: str  # as in its logo
    address: list[str]
    city: str
    domain: str
    vat_id: str
    iban: str


@cache
def _phrases() -> dict[str, dict[str, list[str]]]:
    meanings = yaml.load(Path(__file__).with_name("phrases.yaml").read_bytes(), yaml.CBaseLoader)
    return {
        meaning: {language: [phrase.strip() for phrase in text.split(";")] for language, text in by.items()}
        for meaning, by in meanings.items()
    }


@cache
def _faker(locale: str) -> Faker:
    return Faker(locale, use_weighting=False)


@cache
def _common_words(language: str) -> list[str]:
    return [word for word in top_n_list("pl" if language == "xx" else language, 12000) if word.isalpha()]


class Content:
    """`truth` gets each value as it is printed, so a field that the layout leaves out is not printed."""

    def __init__(self, random: Random, kind: str) -> None:
        self.random, self.kind = random, kind
        country = self.country = random.choices(list(COUNTRIES), list(COUNTRIES.values()))[0]
        self.fake = _faker(country.locale)
        self.fake.seed_instance(random.random())
        # Firms everywhere write in English, too.
        self.language = "en" if self.chance(0.07) else country.language
        self.truth: dict[str, set[str]] = {}
        self.sign = random.choice(country.signs.split())
        self.currency = country.currency or self.sign
        self._sign_place = random.choice(
            ["{s}{n}", "{s} {n}", "{n} {s}"] + ["{s}{n}" if country.language == "en" else "{n} {s}"] * 3
        )
        at = 2 * random.randrange(len(country.marks) // 2)
        self._marks = country.marks[at] * self.chance(0.8), country.marks[at + 1]
        self.has_cents = country.currency != "CLP" and self.chance(0.94)
        self._minus = random.choice(["-{}", "-{}", "-{}", "({})", "{}-"])
        self._date_shapes = [self._date_shape(), self._date_shape()]
        self.day = date(2008, 1, 1) + timedelta(random.randrange(7500))
        self.due = self.day + timedelta(
            random.choice([0, 7, 10, 14, 14, 15, 21, 30, 30, 30, 45, 60, random.randrange(60)])
        )
        self.number, self.order_number = self.code(), self.code()
        self.issuer = self.party(person=self.chance(0.07))
        self.recipient = self.party(person=kind not in ISSUER_IS_BUYER and self.chance(0.35))
        self.vat = self.say("vat", vat="")
        self.total = Decimal(0)

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def words(self, most: int, least: int = 1) -> str:
        """Everyday words, so that the model knows them from labels and from names."""
        common = _common_words(self.language)
        ranks = (
            int(len(common) * self.random.random() ** 2.2) for _ in range(self.random.randint(least, most))
        )
        return " ".join(common[rank] for rank in ranks)

    def phrase(self, most: int) -> str:
        return self.random.choice([str.capitalize, str.capitalize, str.title, str.upper])(self.words(most))

    def note(self, field: str, value: str) -> str:
        self.truth.setdefault(field, set()).add(value)
        return value

    def say(self, meaning: str, **values: str) -> str:
        by_language = _phrases()[meaning]
        phrase = self.random.choice(by_language.get(self.language) or by_language["en"])
        return re.sub(
            r"\{(\w+)\}", lambda slot: values[slot[1]] if slot[1] in values else self._fill(slot[1]), phrase
        )

    def _fill(self, slot: str) -> str:
        fillers = {
            "vat": lambda: self.vat,
            "rate": lambda: f"{self.country.rates[0]}%",
            "currency": lambda: self.note("currency", self.currency),
            "total": lambda: self.money(self.total, "total", signed=True) if self.total else "",
            "small": lambda: self.money(self.amount(20), signed=True),
            "large": lambda: self.money(self.amount(5000), signed=True),
            "date": lambda: self.date(self.day, "date"),
            "due_date": lambda: self.date(self.due, "due_date"),
            "other_date": self.other_date,
            "year": lambda: str(self.day.year),
            "number": lambda: self.number if "number" in self.truth else "",
            "order_number": lambda: self.note("order_number", self.order_number),
            "issuer": lambda: self.note("issuer", self.issuer.name),
            "iban": lambda: self.grouped(self.note("iban", self.issuer.iban)),
            "their_iban": lambda: self.grouped(self.recipient.iban),
            "third": lambda: self.party().name,
            "person": self.fake.name,
            "phone": self.fake.phone_number,
            "city": self.fake.city,
        }
        return str(fillers.get(slot, self.code)())

    def party(self, *, person: bool = False) -> Party:
        fake, pick = self.fake, self.random.choice
        invented = "".join(pick("bcdfgklmnprstvz") + pick("aeiou") for _ in range(pick([2, 3]))) + pick(
            ["", "x", "n", "tec", "com"]
        )
        surname, short = fake.last_name(), invented[:3].upper()
        brands = [surname, surname, invented.title(), invented.title(), short, fake.city()]
        brands += [f"{surname} & {fake.last_name()}", self.words(2).title(), fake.name()]
        brand = pick([*brands, invented.title() + self.words(1).title(), f"{surname}-{invented.title()}"])
        trade = self.say("trade")
        name = pick(
            [
                brand,
                f"{brand} {trade}",
                f"{brand} {trade}",
                f"{trade} {brand}",
                f"{brand} {trade} {self.say('trade')}",
            ]
        )
        if self.chance(0.12):
            name += " " + pick([fake.city(), fake.current_country(), "Group", self.words(1).title()])
        if self.chance(0.66):
            name += pick([" "] * 6 + [", "]) + self.say("legal_form")
        if person:
            name = brand = pick(["{0} {1}"] * 6 + ["{1} {0}", "{1}, {0}", "Dr. {0} {1}"]).format(
                fake.first_name(), fake.last_name()
            )
        address = fake.address().split("\n")
        if self.chance(0.2):
            address.insert(
                self.random.randrange(len(address)),
                pick([fake.city(), fake.street_name(), self.phrase(3)]),
            )
        if self.chance(0.08):
            address = [fake.city()]
        if self.chance(0.28):
            address.append(fake.current_country() if self.chance(0.7) else fake.country())
        host = re.sub(r"[^a-z]", "", plain(pick([brand, brand, f"{brand}{trade}", invented])))
        return Party(
            name.upper() if self.chance(0.22) else name,
            brand,
            address,
            fake.city(),
            f"{host}.{pick(['com', self.country.locale[-2:].lower()])}",
            self._vat_id(),
            self._iban(),
        )

    def _digits(self, shape: str) -> str:
        return re.sub("9", lambda _: str(self.random.randrange(10)), shape)

    def _vat_id(self) -> str:
        """Samples and typing errors fail their check digits, so some of these do."""
        shape = self.country.vat_id
        for _ in range(150 if shape and self.chance(0.85) else 0):
            if vatin.is_valid(number := self._digits(shape)):
                return number
        return self._digits(shape)

    def _iban(self) -> str:
        shapes = {
            "GB": "GB00BARC" + "9" * 14,
            "NL": "NL00RABO" + "9" * 10,
            "IT": "IT00X" + "9" * 22,
            "FR": "FR00" + "9" * 23,
        }
        shapes |= {"ES": "ES00" + "9" * 20, "AT": "AT00" + "9" * 16, "CH": "CH00" + "9" * 17}
        number = self._digits(shapes.get(self.country.locale[-2:], "DE00" + "9" * 18))
        return number[:2] + (iban.calc_check_digits(number) if self.chance(0.9) else "12") + number[4:]

    def grouped(self, number: str) -> str:
        return number if self.chance(0.35) else " ".join(re.findall(".{1,4}", number))

    def code(self) -> str:
        shape = self._digits(self.random.choice(NUMBER_SHAPES.split()))
        shape = re.sub("A", lambda _: self.random.choice("ABCDEFGHIKLMNOPQRSTUVW"), shape)
        return shape.replace("Y", str(self.day.year)).replace("y", f"{self.day:%y}").replace("+", " ")

    def amount(self, usual: float) -> Decimal:
        size = usual * self.random.lognormvariate(0, 1.3) * (500 if self.currency == "CLP" else 1)
        digits = self.random.choice([2, 2, 1, 0, -1 if size > 20 else 0]) if self.has_cents else 0
        return max(round(Decimal(size), digits), Decimal(1))

    def rounded(self, amount: Decimal) -> Decimal:
        return round(amount, 2 if self.has_cents else 0)

    def money(self, amount: Decimal, field: str = "", *, signed: bool = False) -> str:
        if field:
            self.note(field, as_text(amount))
        text = f"{abs(amount):,.{2 if self.has_cents else 0}f}".translate(
            dict(zip(b",.", self._marks, strict=True))
        )
        if signed:
            self.note("currency", self.currency)
            text = self._sign_place.format(s=self.sign, n=text)
        return self._minus.format(text) if amount < 0 else text

    def _date_shape(self) -> str:
        mark, american = self.random.choice(self.country.dates), self.country.locale == "en_US"
        day, month = self.random.choice([("{d:02}", "{m:02}")] * 4 + [("{d}", "{m}")])
        numbers = mark.join(
            [*([month, day] if american else [day, month]), self.random.choice(["{Y}"] * 5 + ["{y}"])]
        )
        words = {
            "en": "{B} {d}, {Y}" if american else "{d} {B} {Y}",
            "de": "{d}. {B} {Y}",
            "es": "{d} de {B} de {Y}",
        }
        short = "{b} {d}, {Y}" if american else "{d:02}-{b}-{Y}"
        return self.random.choices(
            [numbers, words.get(self.language, "{d} {B} {Y}"), "{Y}-{m:02}-{d:02}", short], [65, 18, 11, 6]
        )[0]

    def date(self, day: date, field: str = "") -> str:
        if field:
            self.note(field, day.isoformat())
        month = self.say("months").split()[day.month - 1]
        shape = self._date_shapes[self.chance(0.08)]
        return shape.format(d=day.day, m=day.month, Y=day.year, y=f"{day:%y}", B=month, b=month[:3])

    def other_date(self) -> str:
        gap = self.random.choice(
            [0, -1, -3, -7, 3, 14, 30, self.random.randint(-60, 40), self.random.randint(-4000, 300)]
        )
        return self.date(self.day + timedelta(gap))
