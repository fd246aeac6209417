"""A generated document's items, and a statement's entries."""

from decimal import Decimal

from tools.fields.style import UNPRICED, Style
from tools.fields.typesetting import Alignment, Block, grid

# How often a table has each column.
COLUMNS = {"position": 0.3, "article": 0.3, "date": 0.1, "description": 1, "quantity": 0.8}
PRICE_COLUMNS = {"price": 0.8, "vat": 0.25, "amount": 1}


class TableWriter(Style):
    def items(self) -> tuple[Block, list[Decimal]]:
        usual, pick = self.random.choice([5, 30, 100, 1000]), self.random.choice
        priced = self.kind not in UNPRICED
        columns = [
            name
            for name, share in (COLUMNS | PRICE_COLUMNS if priced else COLUMNS).items()
            if self.chance(share)
        ]
        rows, amounts, signed = [[self.label(self.say(name)) for name in columns]], [], self.chance(0.35)
        sign = -1 if self.kind == "credit_note" and self.chance(0.5) else 1
        for position in range(pick([1, 1, 1, 2, 2, 3, 3, 4, 6, 9, 16])):
            count, price = pick([1, 1, 1, 2, 3, 5, 10, 24, 100]), self.amount(usual)
            amounts.append(sign * count * price)
            words, size = self.phrase(4), f"{self.money(self.amount(9))} {self.words(1)}"
            cells = {
                "position": str(position + 1),
                "article": self.code(),
                "date": self.other_date(),
                "description": pick([words, words, words, f"{words} {self.code()}", f"{words} {size}"]),
                "quantity": pick([str(count), str(count), f"{count}.00"]),
                "price": self.money(price, signed=signed and priced),
                "vat": f"{self.country.rates[0]}%",
                "amount": self.money(amounts[-1], signed=signed and priced),
            }
            rows.append([cells[name] for name in columns])
            if self.maybe(0.2):
                rows.append([self.remark() * (name == "description") for name in columns])
        sides: list[Alignment] = [
            "right" if name in ("quantity", "price", "vat", "amount") else "left" for name in columns
        ]
        natural = sum(max(len(row[at]) for row in rows) for at in range(len(columns)))
        return grid(rows, sides, max((self.width - natural) / max(len(columns) - 1, 1), 3)), amounts

    def remark(self) -> str:
        """A line under an item."""
        other = self.random.choice(
            [kind for kind in ("delivery_note", "quote", "pro_forma_invoice") if kind != self.kind]
        )
        cited = f"{self.say('cites') * self.chance(0.4)} {self.numbered(other)} {self.code()}"
        cited += f" {self.say('dated')} {self.other_date()}"
        period = f"{self.other_date()} {self.random.choice(['-', self.words(1)])} {self.other_date()}"
        return self.random.choice(
            [cited.strip(), period, self.phrase(6), self.phrase(6), f"{self.phrase(2)}: {self.code()}"]
        )

    def statement(self) -> list[Block]:
        table, amounts = self.items()
        opening = self.amount(2000)
        self.total = opening + sum(amounts)
        pairs = [
            (self.say("earlier"), self.money(opening, signed=True)),
            (self.say("paid"), self.money(sum(amounts, Decimal(0)))),
        ]
        pairs.append((self.say("closing_balance"), self.money(self.total, "total", signed=self.chance(0.6))))
        return self.random.sample([table, self.pairs(pairs, "crh")], 2)
