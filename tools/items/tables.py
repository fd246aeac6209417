"""Invoices, orders and delivery notes with a table of columns."""

import random
from decimal import Decimal

from tools.items.document import LEFT, RIGHT, GeneratedDocument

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


class TableDocument(GeneratedDocument):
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
            "discount": 0.25,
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
        if "rate" in names and self.maybe(0.4):
            names.append(names.pop(names.index("rate")))
        if not self.has_prices and self.maybe(0.3):
            names.insert(names.index("quantity"), "ordered")
        self.heads = {
            name: self.say({"rate": "tax", "ordered": "quantity", "balance": "total"}.get(name, name))
            for name in names
        }
        self.align = chance.choice((1, 1, 1, 1, 0.5, 0))
        # Numbers stand beside the first, the middle or the last line of their description.
        self.spacing, self.drop = chance.uniform(0, 1.4), chance.choices((0, 0.5, 1), (15, 4, 1))[0]
        self.on_first_line = ("position", "code", "quantity") if self.maybe(0.3) else ()
        self.quantity_form = chance.choice(("{}",) * 6 + ("{} {unit}", "{} {unit}", "0{}", "{} x", "{}x"))
        self.decimals = chance.choice((None, None, None, None, 2, 2, 1, 3))
        self.has_details, self.has_sidebar = self.maybe(0.25), self.maybe(0.06)
        self.price_decimals = chance.choice((2,) * 8 + (3, 4)) * self.has_cents
        self.rate_form = chance.choice(("{}%", "{}%", "{} %", "{}", "{}", self.say("tax") + " {}%"))
        self.discount_form = chance.choice(("{rate}%", "{rate}%", "{rate}", "{off}", "-{off}"))
        self.all_ones, self.is_misread = self.maybe(0.12), self.maybe(0.15)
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
        quantity = Decimal(1) if self.all_ones else quantity + Decimal("0.5") * self.maybe(0.06)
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
        cells |= {"date": self.date(), "rate": self.rate_form.format(self.number(rate, self.decimals and 2))}
        cells |= {"amount": self.money(amount), "tax": self.money(tax), "gross": self.money(amount + tax)}
        cells |= {"balance": self.money(self._so_far + amount)}
        if not (is_lump_sum and self.maybe(0.6)):
            shown = self.quantity_form.format(self.number(quantity, self.decimals), unit=unit)
            cells |= {"quantity": shown, "unit": unit, "price": self.number(price, self.price_decimals)}
            cells |= {"price": self.money(price)} if self.price_decimals == 2 else {}
            cells |= {"other": str(chance.randint(0, 50)), "ordered": shown}
            if discount:
                off = self.number(quantity * price - amount, 2 * self.has_cents)
                cells["discount"] = self.discount_form.format(rate=self.number(discount), off=off)
        if self.is_misread and self.maybe(0.3):
            cells.pop(chance.choice(("price", "quantity", "position")), None)
        for name, text in cells.items():
            self._cell(name, text, 1.2 * (len(lines) - 1) * (0 if name in self.on_first_line else self.drop))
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
