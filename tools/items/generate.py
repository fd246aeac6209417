"""Trade documents as text with positions, in many layouts, with their true rows. Nothing is drawn."""

import random
from decimal import Decimal

from pipelines.domain.text import PageText
from tools.items.document import LEFT, GeneratedDocument, Truth, to_cents
from tools.items.tables import TableDocument


def generate(seed: int) -> tuple[dict[int, PageText], Truth]:
    chance = random.Random(seed)
    document = chance.choices((TableDocument, TillReceipt, ChargeList), (7, 2, 1))[0](chance)
    document.write()
    return document.sheets.pages(), document.truth


class ChargeList(GeneratedDocument):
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


class TillReceipt(GeneratedDocument):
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
            description = (
                chance.choice(("0,3", "0.5", "250g", "0,33l")) + f" {description}"
                if self.maybe(0.1)
                else description
            )
            counted = style == "first" or (style != "none" and (quantity > 1 or shows_one))
            priced = counted and (style != "first" or (shows_price and (quantity > 1 or shows_one)))
            factors = f"{quantity}{times or ' @'} {self.number(price, 2)}"
            if counted and style == "above":
                sheets.put(factors, 0.32)
                sheets.down()
            code = f"{chance.randint(1, 999):03} " * has_codes
            sheets.put(f"{quantity}{times} {code}{description}" if style == "first" else description, 0.3)
            if style == "first" and self.maybe(0.15):
                sheets.down()
                sheets.put(self.goods(2)[:20], 0.32)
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
        taxes = {rate: to_cents(gross * rate / (100 + rate)) for rate, gross in self.bases.items() if gross}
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
