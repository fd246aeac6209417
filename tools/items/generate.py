"""Trade documents as text with positions, in many layouts, with their true rows. Nothing is drawn."""

import random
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
WIDTHS = {
    "position": 4,
    "code": 10,
    "date": 11,
    "quantity": 9,
    "unit": 7,
    "discount": 8,
    "rate": 6,
    "other": 8,
    "ordered": 9,
}


def generate(seed: int) -> tuple[dict[int, PageText], Truth]:
    chance = random.Random(seed)
    document = chance.choices((_Table, _TillReceipt, _List), (7, 2, 1))[0](chance)
    document.write()
    return document.sheets.pages(), document.truth


def _cents(value: Decimal) -> Decimal:
    return value.quantize(Decimal("0.01"), ROUND_HALF_UP)


class _Sheets:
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


class _Document:
    def __init__(self, chance: random.Random) -> None:
        self.chance, self.sheets = chance, _Sheets(chance)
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
        return _cents(value) if self.has_cents else Decimal(round(value))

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


class _Table(_Document):
    def __init__(self, chance: random.Random) -> None:
        super().__init__(chance)
        shares = {
            "position": 0.4,
            "code": 0.35,
            "date": 0.12,
            "description": 1,
            "quantity": 0.85,
            "unit": 0.25,
        }
        shares |= {
            "other": 0.2,
            "price": 0.8,
            "discount": 0.17,
            "rate": 0.25,
            "tax": 0.08,
            "amount": 1,
            "gross": 0.1,
        }
        names = [name for name, share in shares.items() if self.maybe(share)]
        names += ["balance"] * ("quantity" not in names and self.maybe(0.2))
        self.has_prices = self.maybe(0.85) or "quantity" not in names
        if not self.has_prices:
            names = [name for name in names if name in list(shares)[:7]]
        if "quantity" not in names:
            names = [name for name in names if name not in ("price", "discount", "unit")]
        elif self.maybe(0.2) and "other" in names:
            names.remove("other")
            names.insert(names.index("quantity"), "other")
        elif self.maybe(0.4):
            names.remove("quantity")
            after = "price" in names and self.maybe(0.4)
            names.insert(names.index("price") + 1 if after else names.index("description"), "quantity")
        if not self.has_prices and self.maybe(0.3):
            names.insert(names.index("quantity"), "ordered")
        self.heads = {
            name: self.say({"rate": "tax", "ordered": "quantity", "balance": "total"}.get(name, name))
            for name in names
        }
        self.align = chance.choice((1, 1, 1, 1, 0.5, 0))
        self.spacing, self.centred = chance.uniform(0, 1.4), self.maybe(0.15)
        self.quantity_form = chance.choice(("{}",) * 6 + ("{} {unit}", "{} {unit}", "{} x", "{}x"))
        self.decimals = chance.choice((None, None, None, None, 2, 2, 1, 3))
        self.has_details, self.has_sidebar = self.maybe(0.25), self.maybe(0.06)
        self.price_decimals = chance.choice((2,) * 8 + (3, 4)) * self.has_cents
        self.places: dict[str, tuple[float, float]] = {}
        widths = {name: WIDTHS.get(name, 13) * self.sheets.letter for name in names if name != "description"}
        squeeze = min(0.68 / sum(widths.values()), chance.uniform(1, 1.4))
        x = LEFT
        for name in names:
            width = (
                widths[name] * squeeze if name in widths else RIGHT - LEFT - squeeze * sum(widths.values())
            )
            self.places[name], x = (x, width - 2 * self.sheets.letter), x + width

    def write(self) -> None:
        chance, sheets = self.chance, self.sheets
        for _ in range(chance.randint(4, 14)):
            self.aside(chance.choice((LEFT, 0.6)))
        sheets.down(chance.uniform(3, 8))
        summary_at = sheets.y - 2 * sheets.height
        self._head()
        count = chance.choice((1, 1, 2, 2, 3, 3, 4, 5, 6, 8, 12, chance.randint(10, 40)))
        foot, scale, step = chance.uniform(0.6, 0.88), chance.uniform(1.5, 5), chance.choice((1, 1, 10))
        in_sections, section_start = count > 4 and self.has_prices and self.maybe(0.15), Decimal(0)
        for position in range(1, count + 1):
            if sheets.y > foot:
                self._next_page()
            self._item(position * step, scale)
            if in_sections and (self.maybe(0.3) or position == count):
                self._sum_line(f"{self.say('subtotal')} {self.goods(1)}", self._so_far - section_start)
                section_start = self._so_far
        sheets.down(chance.choice((0, 0.5, 1, 3, 8)))
        if self.has_prices and self.maybe(0.95):
            self._sums()
        elif not self.has_prices and self.maybe(0.4):
            self._cell("description", self.say("total"))
            self._cell(
                "quantity",
                self.number(sum(Decimal(item["quantity"] or 0) for item in self.truth["items"]) + Decimal(0)),
            )
            sheets.down(2)
        if self.maybe(0.15):
            self.sentence(Decimal(1000 * chance.randint(1, 90)) if self.maybe(0.5) else self.price(3))
        for _ in range(chance.randint(0, 5)):
            self.aside(chance.choice((LEFT, 0.4, 0.7)))
        if self.truth["total"] and self.maybe(0.3):
            sheets.y = summary_at if self.maybe(0.5) and sheets.is_first else sheets.y
            self.sentence(Decimal(self.truth["total"]))

    @property
    def _so_far(self) -> Decimal:
        return sum(self.bases.values(), Decimal(0))

    def _cell(self, name: str, text: str, down: float = 0) -> None:
        if name in self.places:
            x, width = self.places[name]
            align = 0 if name in ("position", "code", "date", "description", "unit") else self.align
            self.sheets.put(text, x + align * width, align, down)

    def _head(self) -> None:
        for name, head in self.heads.items() if self.maybe(0.93) else ():
            fits = len(head) * self.sheets.letter <= self.places[name][1]
            for down, part in enumerate([head] if fits else head.split(maxsplit=1)):
                self._cell(name, part, 1.15 * down)
        self.sheets.down(2.6 + self.spacing)

    def _next_page(self) -> None:
        carries, so_far = self.has_prices and self.maybe(0.7), self._so_far
        if carries:
            self._sum_line(self.say("carried"), so_far)
        self.sheets.down(2)
        self.aside(LEFT)
        self.sheets.turn()
        for _ in range(self.chance.randint(1, 4)):
            self.aside(0.6)
        self.sheets.down(2)
        if self.maybe(0.8):
            self._head()
        if carries and self.maybe(0.85):
            self._sum_line(self.say("carried"), so_far)

    def _item(self, position: int, scale: float) -> None:
        chance = self.chance
        quantity = Decimal(chance.choice((1, 1, 1, 2, 3, chance.randint(2, 30), 10 * chance.randint(1, 60))))
        quantity += Decimal("0.5") * self.maybe(0.06)
        price, rate = self.price(scale), chance.choice(self.rates)
        discount = Decimal(chance.choice((0, 3, 5, 10, 15, 25)) * ("discount" in self.places))
        price *= self.maybe(0.96)
        description, is_lump_sum = self.goods(9), position > 1 and self.has_prices and self.maybe(0.06)
        if is_lump_sum:
            is_discount = self.maybe(0.5)
            description, quantity = self.say("discount" if is_discount else "charge"), Decimal(1)
            price, discount = -self.rounded(self._so_far / 20) if is_discount else price, Decimal(0)
        amount = self.rounded(quantity * price * (1 - discount / 100))
        lines = self._wrapped(description)
        unit, tax = self.say("units"), self.rounded(amount * rate / 100)
        cells = {
            "position": str(position),
            "code": chance.choice(("{}", "AB-{}")).format(chance.randint(100, 999999)),
        }
        cells |= {"date": self.date(), "rate": self.number(rate) + chance.choice(("%", " %"))}
        cells |= {"amount": self.money(amount), "tax": self.money(tax), "gross": self.money(amount + tax)}
        cells |= {"balance": self.money(self._so_far + amount)}
        if not (is_lump_sum and self.maybe(0.6)):
            shown = self.quantity_form.format(self.number(quantity, self.decimals), unit=unit)
            cells |= {"quantity": shown, "unit": unit, "price": self.number(price, self.price_decimals)}
            cells |= {"price": self.money(price)} if self.price_decimals == 2 else {}
            cells |= {"other": str(chance.randint(0, 50)), "ordered": shown}
            cells |= (
                {"discount": self.number(discount) + "%" * (position % 2 or self.align == 1)}
                if discount
                else {}
            )
        for name, text in cells.items():
            self._cell(name, text, 0.6 * (len(lines) - 1) * self.centred)
        for line in lines:
            self._cell("description", line)
            self.sheets.down(1.2)
        for _ in range(chance.choice((0, 1, 2, 3)) * self.has_details):
            if self.maybe(0.8):
                self.aside(self.places["description"][0])
            else:
                self._cell("description", f"{self.goods(2)}: {self.money(chance.choice((price, tax)))}")
                self.sheets.down()
        if self.has_sidebar and self.maybe(0.5):
            self.sheets.put(f"{self.say('other')} {chance.randint(1, 9999)}"[-9:], 0, down=-1.2)
        self.sheets.down(self.spacing)
        values = {"quantity": quantity, "price": price, "amount": amount}
        known = {name: values[name] if name in cells and name in self.places else None for name in values}
        self.add_item(
            description, rate, quantity=known["quantity"], unit_price=known["price"], amount=known["amount"]
        )

    def _wrapped(self, text: str) -> list[str]:
        lines = [""]
        for word in text.split():
            if lines[-1] and len(lines[-1] + word) * self.sheets.letter > self.places["description"][1]:
                lines.append("")
            lines[-1] += word + " "
        return lines

    def _sum_line(self, label: str, value: Decimal) -> None:
        self.sheets.put(
            label, self.places["description"][0] if self.align < 1 else self.places["amount"][0] - 0.2
        )
        self._cell("amount", self.money(value))
        self.sheets.down(1.3 + self.spacing / 2)

    def _sums(self) -> None:
        extras = [key for key in ("discount", "charge") if self.maybe(0.15)]
        if extras:
            self._sum_line(self.say("subtotal"), self._so_far)
        for key in extras:
            value = self.price(2.5) if key == "charge" else -self.rounded(self.bases[self.rates[0]] / 10)
            self._sum_line(self.say(key), value if self.maybe(0.6) else abs(value))
            self.bases[self.rates[0]] += value
        taxes = {rate: self.rounded(base * rate / 100) for rate, base in self.bases.items() if base}
        taxes = taxes if self.maybe(0.85) else {}
        net, tax = self._so_far, sum(taxes.values(), Decimal(0))
        if taxes and self.maybe(0.9):
            self._sum_line(self.say("net"), net)
            self.truth["net"] = str(net)
        in_table = bool(taxes) and self.maybe(0.25)
        for rate in () if in_table else taxes:
            self._sum_line(f"{self.say('tax')} {self.number(rate)}%", taxes[rate])
        if in_table:
            self.tax_table(LEFT, self.chance.uniform(0.1, 0.22), taxes)
        self._sum_line(self.say("total"), net + tax)
        if self.maybe(0.15):
            self._sum_line(
                self.say("payment"), paid := self.chance.choice((net + tax, self.rounded(net / 2)))
            )
            self._sum_line(self.say("total"), net + tax - paid)
        self.truth |= {"tax": str(tax) if taxes else "", "total": str(net + tax)}
        self.truth["taxes"] = [{"rate": str(rate), "amount": str(taxes[rate])} for rate in taxes]


class _List(_Document):
    """Charges with no table around them, as on a utility bill or in a lawyer's letter."""

    def write(self) -> None:
        chance, sheets = self.chance, self.sheets
        for _ in range(chance.randint(4, 14)):
            self.aside(chance.choice((LEFT, 0.6)))
        amounts = [self.price(3.5) for _ in range(chance.randint(1, 6))]
        net, rate = sum(amounts, Decimal(0)), self.rates[0] * self.maybe(0.7)
        tax = self.rounded(net * rate / 100)
        if self.maybe(0.6):
            self.sentence(net + tax)
        x, right, spacing = (
            chance.choice((LEFT, 0.45)),
            chance.choice((0, 0.42, 0.48)),
            chance.uniform(1.25, 2.5),
        )

        def line(label: str, value: Decimal) -> None:
            sheets.put(label if right else f"{label}: {self.money(value)}", x)
            sheets.put(self.money(value) if right else "", x + right, 1)
            if self.maybe(0.3):
                sheets.put(f"{self.say('other')} {chance.randint(1, 999)}", 0.65 if x == LEFT else LEFT)
            sheets.down(spacing)

        if self.maybe(0.3):
            line(self.say("payment"), before := self.price(4))
            line(self.say("payment"), -before)
        for amount in amounts:
            line(description := self.goods(4)[:36], amount)
            self.add_item(description, self.rates[0], quantity=None, unit_price=None, amount=amount)
        if tax and self.maybe(0.5):
            line(self.say("net"), net)
        if tax:
            line(f"{self.say('tax')} {self.number(rate)}%", tax)
        line(self.say("total"), net + tax)
        for _ in range(chance.randint(0, 8)):
            self.aside(LEFT) if self.maybe(0.8) else self.sentence(self.price(2))
        self.truth |= {"total": str(net + tax), "tax": str(tax or "")}
        self.truth["taxes"] = [{"rate": str(rate), "amount": str(tax)}] * bool(tax)


class _TillReceipt(_Document):
    def write(self) -> None:
        chance, sheets = self.chance, self.sheets
        self.has_cents, self.right = True, 0.3 + chance.randint(34, 48) * sheets.letter
        for _ in range(chance.randint(3, 8)):
            self.aside(0.3)
        style = chance.choice(("first", "first", "above", "below", "inline", "none"))
        times, letter = chance.choice(("", "x", " x", " X", " *")), chance.choice(("", "", " A", " B"))
        shows_one, shows_price, has_codes = self.maybe(0.5), self.maybe(0.5), self.maybe(0.25)
        for _ in range(chance.choice((1, 2, 3, 4, 5, 7, 12))):
            quantity = Decimal(1 if style == "none" else chance.choice((1, 1, 1, 2, 2, 3, 4)))
            price, description = self.price(1.5), self.goods(2)[:20]
            counted = style == "first" or (style != "none" and (quantity > 1 or shows_one))
            priced = counted and (style != "first" or (shows_price and (quantity > 1 or shows_one)))
            factors = f"{quantity}{times or ' @'} {self.number(price, 2)}"
            if counted and style == "above":
                sheets.put(factors, 0.32)
                sheets.down()
            code = f"{chance.randint(1, 999):03} " * has_codes
            sheets.put(f"{quantity}{times} {code}{description}" if style == "first" else description, 0.3)
            if priced and style in ("first", "inline"):
                sheets.put(
                    factors if style == "inline" else self.number(price, 2),
                    self.right - 11 * sheets.letter,
                    1,
                )
            if counted and style == "below":
                sheets.put(factors, 0.32, down=1.25)
                sheets.down(1.25 * shows_price)
            sheets.put(self.money(quantity * price) + letter, self.right, 1)
            sheets.down(1.25 + 1.25 * (counted and style == "below" and not shows_price))
            known = {"quantity": quantity if counted else None, "unit_price": price if priced else None}
            self.add_item(description, chance.choice(self.rates), amount=quantity * price, **known)
        self._sums()

    def _sums(self) -> None:
        total = sum(self.bases.values(), Decimal(0))
        taxes = {rate: _cents(gross * rate / (100 + rate)) for rate, gross in self.bases.items() if gross}
        self.bases = {rate: self.bases[rate] - taxes[rate] for rate in taxes}
        given = self.chance.choice((total, total, Decimal(10 * (total // 10 + 1))))
        lines = [("subtotal", total)] * self.maybe(0.3) + [("total", total), ("payment", given)]
        self.sheets.down(self.chance.choice((0, 1)))
        for key, value in lines + [("payment", given - total)] * (given > total):
            self.sheets.put(self.say(key), 0.3)
            self.sheets.put(self.money(value), self.right, 1)
            self.sheets.down()
        self.tax_table(0.3, (self.right - 0.3) / 3.6, taxes)
        for _ in range(self.chance.randint(0, 6)):
            self.aside(0.3)
        self.truth |= {"total": str(total), "tax": str(sum(taxes.values()))}
        self.truth["taxes"] = [{"rate": str(rate), "amount": str(taxes[rate])} for rate in taxes]
