"""A generated document's title, and the labelled numbers and dates near it."""

from datetime import timedelta

from tools.fields.content import ISSUER_IS_BUYER
from tools.fields.style import UNPRICED, Pair, Style
from tools.fields.typesetting import Block, column, grid, stacked


class HeadingWriter(Style):
    def heading(self) -> tuple[Block, list[Pair]]:
        """The title, and the labelled values that belong near it."""
        facts: list[Pair] = []
        title = [self.noun.upper() if self.chance(0.5) else self.noun] if self.chance(0.9) else []
        if title and self.chance(0.12):
            title[0] = self.random.choice(
                [
                    f"{title[0]} {self.words(3)}",
                    f"{self.phrase(1)} {title[0]}",
                    f"{title[0]} {self.say('stamp')}",
                ]
            )
        has_date = self.chance(0.8 if self.kind in UNPRICED else 0.95)
        # A program that prints invoices may keep their labels on its other bills.
        is_bill = self.kind in ("credit_note", "pro_forma_invoice", "utility_bill")
        noun = (
            self.say("invoice")
            if is_bill and self.chance(0.15)
            else self.noun
            if self.chance(0.8) or not self.noun
            else self.say(self.kind)
        )
        apart: list[str] = []
        if self.kind not in ("letter", "payslip") and self.chance(0.3 if self.kind == "reminder" else 0.93):
            number = self.note("number", self.number)
            if self.kind in ISSUER_IS_BUYER:
                self.note("order_number", number)
            label = self.say("kind_number", noun=noun)
            place = self.random.choices(["title", "under", "apart", "bare", "facts"], [22, 6, 5, 12, 55])[0]
            if place == "apart":
                apart = [self.noun, self.say("own_number") * self.chance(0.7), number]
                if has_date and self.chance(0.5):
                    apart += [self.say("dated"), self.date(self.day, "date")]
                    has_date = False
            elif place == "title":
                gap = self.random.choice([" ", " ", ": ", "" if label[-1] in "#°º." else " "])
                title = [f"{label}{gap}{number}"]
                if has_date and self.chance(0.25):
                    title[0] += f" {self.say('dated')} {self.date(self.day, 'date')}"
                    has_date = self.chance(0.3)
                if self.chance(0.15):
                    facts.append((label, number))
            elif place == "under":
                title = [self.noun, self.random.choice(["", "#", "# ", "N° ", "No. "]) + number]
            else:
                facts.append((self.say("own_number") if place == "bare" else label, number))
        if has_date and self.noun and self.chance(0.88):
            label = self.say("kind_date", noun=noun) if self.chance(0.4) else self.say("date")
            facts.append((label, self.date(self.day, "date") + self.random.choice([""] * 9 + [" 14:32"])))
        elif has_date:
            facts.append(("", self.say("place_and_date")))
        others = self.other_facts()
        if self.chance(0.5):
            facts += others
        else:
            for other in others:
                facts.insert(self.random.randint(0, len(facts)), other)
        size = self.random.choice([1, 1.2, 1.5, 2, 2.5 if len("".join(title)) < 20 else 1.3])
        if apart:
            return grid(
                [[text for text in apart if text]], ["left"], self.random.uniform(2, 6), min(size, 1.3)
            ), facts
        return stacked(
            [column(title[:1], size=size), column(title[1:], size=self.random.choice([1, 1.3]))]
        ), facts

    def other_facts(self) -> list[Pair]:
        facts = [(self.say("other_number"), self.code()) for _ in self.some(3)]
        unknown = (
            self.code,
            self.code,
            self.other_date,
            self.fake.name,
            self.fake.city,
            lambda: self.phrase(3),
            lambda: "",
        )
        facts += [(self.phrase(2), self.random.choice(unknown)()) for _ in self.some(2)]
        if self.maybe(0.2):
            facts.append((self.say("kind_number", noun=self.phrase(1)), self.code()))
        facts += [(self.say("other_date"), self.other_date()) for _ in self.some(2)]
        facts += [
            (label, value.strip())
            for _ in self.some(2)
            for label, _, value in [self.say("remark").partition(":")]
        ]
        bills = self.kind in ("invoice", "utility_bill", "pro_forma_invoice", "reminder")
        if bills and self.maybe(0.55):
            facts.insert(0, (self.say("due_date"), self.date(self.due, "due_date")))
        if self.kind not in (*ISSUER_IS_BUYER, "quote", "letter", "payslip", "bank_statement") and self.maybe(
            0.35
        ):
            facts.append(
                (
                    self.say("order_number") if self.chance(0.7) else self.numbered("purchase_order"),
                    self.note("order_number", self.order_number),
                )
            )
            if self.chance(0.4):
                facts.append((self.say("kind_date", noun=self.say("purchase_order")), self.other_date()))
        cited = (
            "invoice"
            if self.kind in ("credit_note", "reminder", "letter")
            else self.random.choice(["delivery_note", "quote"])
        )
        if cited != self.kind and self.maybe(0.6 if cited == "invoice" else 0.2):
            facts.append(
                (
                    f"{self.say('cites') if self.chance(0.5) else ''} {self.numbered(cited)}".strip(),
                    self.code(),
                )
            )
            if self.chance(0.4) and "date" in self.truth:
                facts.append((self.say("kind_date", noun=self.say(cited)), self.other_date()))
        if self.kind in ("letter", "payslip") and self.chance(0.3):
            long_ago = (
                self.day - timedelta(self.random.randrange(400, 18000))
                for _ in range(self.random.randint(1, 2))
            )
            facts += [(self.say("life_date"), self.date(day)) for day in long_ago]
        if self.maybe(0.25):
            facts.append((self.say("person"), self.fake.name()))
        if self.maybe(0.15):
            facts.append((self.say("period"), f"{self.other_date()} - {self.other_date()}"))
        if self.kind not in UNPRICED and self.maybe(0.07):
            facts.append((self.say("currency"), self.note("currency", self.currency)))
        if self.recipient.vat_id and self.maybe(0.1):
            facts.append((f"{self.say('your')} {self.say('vat_id')}", self.recipient.vat_id))
        return facts
