"""Generated documents with their true values, in many layouts."""

from random import Random
from textwrap import wrap

from pipelines.domain.text import PageText
from tools.fields.addresses import AddressWriter
from tools.fields.headings import HeadingWriter
from tools.fields.style import UNPRICED
from tools.fields.sums import Sums
from tools.fields.tables import TableWriter
from tools.fields.typesetting import Block, beside, column, stacked, typeset

KINDS = {
    **{"invoice": 38, "receipt": 12, "credit_note": 6, "quote": 8, "purchase_order": 10, "delivery_note": 5},
    **{"order_confirmation": 4, "pro_forma_invoice": 2, "utility_bill": 5, "reminder": 3},
    **{"letter": 6, "bank_statement": 2, "payslip": 2},
}


def generate(seed: int) -> tuple[dict[int, PageText], str, dict[str, set[str]]]:
    """Its pages, its class, and the values that it prints."""
    random = Random(seed)
    writer = Writer(random, random.choices(list(KINDS), list(KINDS.values()))[0])
    is_roll = writer.kind == "receipt" and writer.chance(0.75)
    body, foot = (writer.till_roll(), []) if is_roll else writer.sheet()
    if not any(sign in cell.text for cell in body + foot for sign in (writer.sign, writer.currency)):
        writer.truth.pop("currency", None)
    return (
        typeset(body, foot, 0 if is_roll else writer.width, random, roll=is_roll),
        writer.kind,
        writer.truth,
    )


class Writer(HeadingWriter, AddressWriter, TableWriter):
    def sentence(self) -> str:
        """Some of its words have capitals, as nouns and names do."""
        share = 0.3 if self.language == "de" else 0.08
        words = (word.title() if self.chance(share) else word for word in self.words(18, 6).split())
        text = " ".join(word + "," * self.chance(0.08) for word in words).rstrip(",")
        return f"{text[0].upper()}{text[1:]}."

    def prose(self) -> list[str]:
        cites = self.kind == "reminder" or self.chance(0.3)
        sentences = [self.sentence() for _ in range(self.random.randint(1, 6))] + [
            self.say("dunning")
        ] * cites
        return wrap(" ".join(self.random.sample(sentences, len(sentences))), int(self.width))

    def till_roll(self) -> Block:
        self.width = self.random.uniform(32, 48)
        title, facts = self.heading()
        table, amounts = self.items()
        summed = Sums(self, amounts)
        sums, taxes = summed.pairs, summed.table
        width = max(cell.right for cell in table)
        totals = stacked(
            [beside([column([self.label(label)]), column([value])], width) for label, value in sums]
        )
        logo = column([self.issuer.brand], size=2) if self.chance(0.3) else []
        blocks = [table, totals, taxes]
        for block in (self.pairs(facts, "iicrk"), title):
            blocks.insert(0 if self.chance(0.7) else len(blocks), block)
        blocks += [self.pairs([(self.say("other_number"), self.code()) for _ in self.some(6)], "icr")]
        blocks += [column([self.say("stamp") if self.chance(0.4) else self.phrase(5)]) for _ in self.some(5)]
        shop = self.address(self.issuer, "issuer", share=0.5)
        logo = stacked([logo, column([self.phrase(3)] * self.chance(0.25))], 0, "centre")
        return stacked(
            [logo, shop, *blocks], self.random.uniform(0, 1), self.random.choice(["centre", "centre", "left"])
        )

    def sheet(self) -> tuple[Block, Block]:
        title, facts = self.heading()
        own, others = self.parties()
        logo = self.random.choice(
            [self.issuer.brand, self.issuer.brand.upper(), self.issuer.brand.lower(), self.issuer.name]
        )
        slogan = (
            column([self.fake.catch_phrase() if self.chance(0.3) else self.phrase(4)])
            if self.chance(0.35)
            else []
        )
        logo_block = (
            stacked(
                [
                    column(
                        wrap(logo, self.random.choice([14, 60, 60]), break_long_words=False)[:2],
                        size=self.random.uniform(1.3, 2.6),
                    ),
                    slogan,
                ]
            )
            if self.maybe(0.35)
            else []
        )
        content, last = self.content(), self.closing()
        if self.total and self.maybe(0.15):
            facts.append((self.say("due"), self.money(self.total, "total", signed=True)))
        cut = self.random.randint(0, len(facts)) if self.chance(0.35) else len(facts)
        tables = [self.pairs(some) for some in (facts[:cut], facts[cut:])]
        if self.chance(0.45):
            title, tables[0] = (
                stacked(
                    [title, tables[0]], self.random.uniform(0, 1.5), self.random.choice(["left", "right"])
                ),
                [],
            )
        stamps = [
            column(
                [self.say("stamp") if self.chance(0.5) else self.phrase(4)],
                size=self.random.choice([0.8, 1, 1.5]),
            )
            for _ in self.some(2)
        ]
        # Each block has a usual height on the page, and those of like height share a band.
        heights = [
            (0, logo_block),
            (0.6, own),
            (self.random.choice([0.4, 3]), title),
            (2.4, tables[0]),
            (3.4, tables[1]),
        ]
        heights += [(2, block) for block in others] + [(self.random.uniform(0, 4), block) for block in stamps]
        waiting = [
            block
            for _, block in sorted(heights, key=lambda pair: pair[0] + self.random.gauss(0, 0.45))
            if block
        ]
        bands, is_plain = [], self.chance(0.12)
        while waiting:
            count = 1 if is_plain else self.random.choice([1, 2, 2, 2, 3])
            band, waiting = waiting[:count], waiting[count:]
            if not is_plain:
                band += [[]] * self.random.choice([0, 1, 2] if len(band) == 1 else [0, 0, 0, 1])
                band = self.random.sample(band, len(band)) if self.chance(0.6) else band
            bands.append(beside(band, self.width))
        foot = self.foot(needs_name="issuer" not in self.truth)
        if logo_block and ("issuer" not in self.truth or logo == self.issuer.name):
            self.note("issuer", logo)
        return stacked(
            [*bands, *content, *last],
            self.random.uniform(0, 1) if is_plain else self.random.uniform(0.7, 2.5),
        ), foot

    def content(self) -> list[Block]:
        if self.kind == "bank_statement":
            return self.statement()
        blocks = []
        if self.kind in ("letter", "reminder") or self.maybe(0.15):
            subject = f"{self.say('subject')} {self.phrase(6)}" if self.chance(0.5) else ""
            blocks.append(column([subject, self.say("greeting"), *self.prose()]))
        if self.kind == "reminder" and self.chance(0.4):
            self.total = self.amount(500)
            return [*blocks, column([self.say("demand")])]
        if self.kind == "letter":
            return blocks
        table, amounts = self.items()
        if self.kind in UNPRICED:
            return [*blocks, table]
        summed = Sums(self, amounts)
        sums, taxes = summed.pairs, summed.table
        if self.detail < 0.5 and self.chance(0.5):
            return [*blocks, self.pairs(sums, "icr"), taxes]
        totals = self.pairs(sums, "rrrrrrrcih")
        left = self.random.choice([[], [], [], taxes, column([self.say("stamp"), self.phrase(6)])])
        width = max(cell.right for cell in table) if self.chance(0.9) else 0
        return [
            *blocks,
            stacked([table, beside([left, totals], width)], self.random.uniform(0, 3)),
            [] if left is taxes else taxes,
        ]

    def closing(self) -> list[Block]:
        asks = self.kind in ("invoice", "utility_bill", "reminder", "pro_forma_invoice")
        sentences = [self.say("payment") for _ in self.some(2 * asks)] + [
            self.say("sentence") for _ in self.some(2)
        ]
        blocks = [column(sentences), column(self.prose() if self.maybe(0.25) else [], size=0.8)]
        blocks += [
            stacked(
                [
                    column([self.phrase(3)], size=self.random.choice([1, 1.2])),
                    column([self.phrase(9) for _ in self.some(3)]),
                ]
            )
            for _ in self.some(1)
        ]
        if self.maybe(0.15):
            blocks.append(
                self.pairs(
                    [
                        (self.random.choice([self.say("person"), self.phrase(2)]), self.fake.name())
                        for _ in range(2)
                    ]
                )
            )
        if asks and self.maybe(0.35):
            blocks.append(self.pairs(self.bank(), "iickl"))
        if asks and self.maybe(0.1):
            blocks.append(self.pairs([(self.say("due_date"), self.date(self.due, "due_date"))], "ich"))
        if self.kind in ("letter", "reminder") or self.maybe(0.15):
            names = [self.fake.name()] * self.chance(0.7) + (
                [self.note("issuer", self.issuer.name)] if self.chance(0.6) else []
            )
            blocks.append(
                stacked(
                    [column([self.say("closing")]), column(self.random.sample(names, len(names)))],
                    self.random.uniform(0, 2),
                )
            )
        return blocks
