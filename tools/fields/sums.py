"""The sums under a generated document's items."""

from decimal import Decimal

from tools.fields.style import Pair, Style
from tools.fields.typesetting import Block, grid

ENDINGS = {"total": 54, "due": 12, "both": 9, "paid": 12, "earlier": 8, "converted": 4, "aside": 1}
TAX_COLUMNS = ((0, 1, 2), (0, 1, 2, 3), (1, 0, 2), (0, 2, 1, 3), (0, 3, 1, 2), (2, 1, 3), (0, 2, 3))


class Sums:
    """`pairs` are the labelled amounts, and `table` has the tax by rate, if the document prints one."""

    def __init__(self, style: Style, amounts: list[Decimal]) -> None:
        self.style, self.pick = style, style.random.choice
        self.pairs: list[Pair] = []
        self.table: Block = []
        self.signed, self.percent = style.chance(0.55), self.pick(["{:g}%", "{:g} %", "{:.2f}%", "{:.1f} %"])
        shares = [25, 60, 15] if style.kind == "receipt" else [72, 10, 18]
        [self.taxing] = style.random.choices(["added", "included", "none"], shares)
        self._add_up(amounts)
        if self.taxing == "none" and style.kind == "quote" and self.pairs and style.chance(0.3):
            style.total = Decimal(0)
            return
        [ending] = style.random.choices(list(ENDINGS), list(ENDINGS.values()))
        self._show_total(ending)
        if self.taxing != "none" and style.chance(0.6 if self.taxing == "included" else 0.15):
            self.table = self._tax_table()
        elif self.taxing == "included":
            if style.chance(0.5):
                self._show("net", self.net, "net")
            self._show_taxes(f"{style.say('included')} ")
        self._show_payment(ending)
        if style.maybe(0.2):
            label = style.say("other_amount") if style.chance(0.6) else style.phrase(3)
            self.pairs.insert(self.pick([0, len(self.pairs)]), (label, style.money(style.amount(50))))

    def _show(self, meaning: str, amount: Decimal, field: str = "") -> None:
        signed = self.signed or (field == "total" and self.style.chance(0.5))
        self.pairs.append((self.style.say(meaning), self.style.money(amount, field, signed=signed)))

    def _add_up(self, amounts: list[Decimal]) -> None:
        style, net = self.style, sum(amounts, Decimal(0))
        extra = style.rounded(net * Decimal(self.pick([-0.1, -0.05, 0.03, 0.08]))) * style.chance(0.22)
        meaning, shown = "discount" if extra * net < 0 else "charge", self.pick([extra, abs(extra)])
        if extra and style.chance(0.5):  # before the tax
            self._show("net", net)
            self._show(meaning, shown)
            net, extra = net + extra, Decimal(0)
        first, second = self.pick(style.country.rates), self.pick(style.country.rates)
        has_two = len(amounts) > 1 and first != second and style.chance(0.35)
        bases = {first: net - amounts[0], second: amounts[0]} if has_two else {first: net}
        included = self.taxing == "included"
        self.taxes = {
            rate: style.rounded(base * Decimal(rate / (100 + rate * included)))
            for rate, base in bases.items()
        }
        self.bases = {rate: base - self.taxes[rate] * included for rate, base in bases.items()}
        self.net, self.tax = sum(self.bases.values(), Decimal(0)), sum(self.taxes.values(), Decimal(0))
        style.total = self.net + extra + self.tax * (self.taxing != "none")
        if self.taxing == "added" or (self.taxing == "none" and style.chance(0.4)):
            self._show("net", net, "net")
        if self.taxing == "added":
            self._show_taxes()
        if extra:
            self._show(meaning, shown)
        if style.chance(0.12):
            self._show(self.pick(["charge", "discount"]), Decimal(0))

    def _show_taxes(self, lead: str = "") -> None:
        style, by_rate = self.style, self.style.chance(0.65)
        for rate, tax in self.taxes.items() if by_rate else ():
            label = style.say(
                "tax_at_rate", rate=self.percent.format(rate), base=style.money(self.bases[rate])
            )
            self.pairs.append((lead + label, style.money(tax, signed=self.signed)))
        in_all = style.money(self.tax, "tax", signed=self.signed)
        if not by_rate or (len(self.taxes) > 1 and style.chance(0.4)):
            self.pairs.append((lead + style.say("tax"), in_all))

    def _show_total(self, ending: str) -> None:
        style = self.style
        meaning = self.pick(["total", "current"]) if ending == "earlier" else "total"
        self._show("due" if ending == "due" else meaning, style.total, "total")
        label, total = self.pairs[-1][0], style.money(style.total, signed=True)
        if ending == "aside" and self.taxing == "added":
            net, gross = style.money(self.net, "net", signed=True), style.say("with_tax", total=total)
            self.pairs = [(style.say("total"), f"{net} ({gross})")]
            if not self.table:
                style.truth.pop("tax")
        elif ending == "converted":
            code = self.pick([code for code in ("EUR", "USD", "CHF", "GBP") if code != style.currency])
            other = (
                f"{style.money(style.rounded(style.total * Decimal(style.random.uniform(0.1, 1.4))))} {code}"
            )
            below = self.pick([f"({code})", style.phrase(2), style.say("total")])
            self.pairs[-1:] = self.pick([[(label, f"{total} ({other})")], [(label, total), (below, other)]])

    def _show_payment(self, ending: str) -> None:
        style, total = self.style, self.style.total
        if style.kind == "receipt":
            given = self.pick([total, (total // 10 + self.pick([1, 1, 5])) * 10])
            self._show("tendered", given)
            if given != total or style.chance(0.3):
                self._show("change", given - total)
        elif ending == "both":
            self._show("due", total)
        elif ending == "paid":
            paid = style.rounded(total * Decimal(self.pick([0, 0.3, 0.5, 1, 1])))
            self._show(self.pick(["paid", "paid", "tendered"]), paid * self.pick([1, -1]))
            self._show("due", total - paid)
        elif ending == "earlier":
            earlier = self.pick([style.amount(float(abs(total))), total, 2 * total, 3 * total])
            self._show("earlier", earlier)
            if style.chance(0.25):
                self.pairs.insert(0, self.pairs.pop())
            self._show(self.pick(["due", "due", "closing_balance"]), total + earlier)

    def _tax_table(self) -> Block:
        style = self.style
        rows = [[f"{style.vat} %", style.say("net"), style.say("tax"), style.say("total")]]
        for rate, tax in self.taxes.items():
            base = self.bases[rate]
            rows.append([self.percent.format(rate), *map(style.money, (base, tax, base + tax))])
        sums = [
            "",
            style.money(self.net, "net"),
            style.money(self.tax, "tax"),
            style.money(self.net + self.tax),
        ]
        order = self.pick(TAX_COLUMNS)
        if 1 not in order and self.taxing == "included":
            style.truth.pop("net")
        return grid([[row[at] for at in order] for row in rows + [sums] * style.chance(0.3)], ["right"])
