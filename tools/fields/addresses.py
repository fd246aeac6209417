"""A generated document's addresses, bank details and foot."""

from textwrap import wrap

from tools.fields.content import ISSUER_IS_BUYER, Party
from tools.fields.style import Pair, Style
from tools.fields.typesetting import Alignment, Block, beside, column, moved, stacked


class AddressWriter(Style):
    def contacts(self, party: Party, share: float) -> list[Pair]:
        found = [(self.say("phone"), self.fake.phone_number()) for _ in range(2) if self.maybe(share * 0.7)]
        if self.maybe(share):
            found.append(
                (
                    self.random.choice(["", "E-Mail", "Email"]),
                    f"{self.random.choice(['info', 'sales', self.fake.user_name()])}@{party.domain}",
                )
            )
        if self.maybe(share * 0.7):
            found.append((self.random.choice(["", "", "Web"]), f"www.{party.domain}"))
        # Some countries require the customer's id too.
        if party.vat_id and self.maybe(0.6 if self.country.language in ("es", "it", "xx") else share):
            is_bare = party.vat_id[:2] in ("IT", "ES", "GB", "PL", "HR") and self.chance(0.7)
            number = party.vat_id[2:] if is_bare else party.vat_id
            if party is self.issuer:
                self.note("vat_id", number)
            printed = self.random.choice([number, number, f"{number[:2]} {number[2:5]} {number[5:]}"])
            if number.startswith("CHE"):
                printed = f"CHE-{number[3:6]}.{number[6:9]}.{number[9:]}" + " MWST" * self.chance(0.7)
            found.insert(
                self.random.choice([0, len(found)]), (self.say("vat_id") * self.chance(0.92), printed)
            )
        return found + [(self.say("other_number"), self.code()) for _ in range(2) if self.maybe(share * 0.3)]

    def address(self, party: Party, field: str = "", label: str = "", share: float = 0.15) -> Block:
        names = [self.note(field, party.name) if field else party.name]
        if len(party.name) > 26 and self.chance(0.15):
            names = wrap(party.name, self.random.randint(len(party.name) * 2 // 3, len(party.name) - 1))
        if party is not self.issuer and self.chance(0.25 if party.name == party.brand else 0.04):
            names.insert(0, self.say("salutation") if self.chance(0.8) else self.code())
        elif party.name != party.brand and party is not self.issuer:
            if self.chance(0.1):
                department = self.say("department")
                names.append(self.note("department", department) if field else department)
            if self.chance(0.28):
                person = f"{self.fake.first_name()} {self.fake.last_name()}"
                line = f"{self.say('attention')} {person}" if self.chance(0.6) else person
                if self.chance(0.12):
                    names[0] += f", {person}"
                else:
                    names.insert(len(names) if self.chance(0.7) else 0, line)
                if field:
                    self.note("contact", person)
        address = (
            [] if self.chance(0.08) else [", ".join(party.address)] if self.chance(0.15) else party.address
        )
        contacts = self.contacts(party, share)
        head = self.label(self.say(label)) if label else ""
        if label and self.chance(0.08):
            head += self.random.choice(
                [f" ({self.say(label)})", f" / {self.say(label)}", f" {self.words(1)}"]
            )
        head += self.colon * bool(label)
        if label and self.chance(0.16):
            form = [
                (self.say(self.random.choice(["name", "name", label])), names[0]),
                *(("", name) for name in names[1:]),
                (self.say("address"), ", ".join(address)),
            ]
            return stacked([column([head] * self.chance(0.7)), self.pairs(form + contacts, "ick")])
        sides: list[Alignment] = ["left", "right", "centre"]
        [side] = self.random.choices(sides, [8, 2, 1] if party is self.issuer and not label else [8, 1, 0])
        size = self.random.choice([1, 1, 1.1, 1.2] + [1.5, 1.8] * (party is self.issuer and not label))
        rest = [*address, *(f"{a}: {b}".lstrip(": ") for a, b in contacts)]
        if contacts and self.chance(0.12):
            rest = rest[len(address) :] + address
        lines = [column(names, side, size), column(rest, side)]
        block = stacked(lines, self.random.choice([0, 0, 0, 0.4]), side)
        if not label:
            return block
        place = self.random.random()
        if place < 0.08:
            return column([f"{head.rstrip(' :')}: {names[0]}", *names[1:], *address])
        if place < 0.2:
            return column([head]) + moved(block, len(head) + self.random.uniform(2, 8), 0)
        return stacked([column([head]), block], self.random.choice([0, 0, 0.3, 1]), side)

    def one_line(self, party: Party) -> Block:
        mark = self.random.choice([" · ", " - ", ", ", " | ", " • ", " * "])
        return column(
            [mark.join([self.note("issuer", party.name), *party.address])],
            size=self.random.choice([0.7, 0.8, 1]),
        )

    def bank(self) -> list[Pair]:
        pairs = [(self.random.choice(["", "Bank"]), self.say("bank"))] if self.chance(0.7) else []
        if self.maybe(0.25):
            pairs.append((self.say("payee"), self.note("issuer", self.issuer.name)))
        if not self.issuer.vat_id:
            return [*pairs, (self.say("other_number"), self.code())]
        accounts = [self.issuer.iban] + [self.party().iban] * self.chance(0.15)
        pairs += [("IBAN", self.grouped(self.note("iban", account))) for account in accounts]
        return pairs + [(self.random.choice(["BIC", "SWIFT"]), self.fake.swift())] * self.chance(0.7)

    def parties(self) -> tuple[Block, list[Block]]:
        """The issuer's own address, and the others."""
        is_order = self.kind in ISSUER_IS_BUYER
        own_label = (
            self.random.choice(["sender", "buyer" if is_order else "seller"]) if self.chance(0.17) else ""
        )
        own = self.address(self.issuer, "issuer", own_label, 0.5) if self.chance(0.8) else []
        label = self.random.choice(["addressee", *["seller" if is_order else "buyer"] * 3])
        is_labelled = own_label or self.chance(
            0.1 if self.kind == "letter" else 0.75 if self.language == "en" else 0.35
        )
        others = (
            [self.address(self.recipient, "recipient", label if is_labelled else "")]
            if self.chance(0.93)
            else []
        )
        if others and not is_labelled and self.chance(0.6 if self.language == "de" else 0.1):
            others = [stacked([self.one_line(self.issuer), others[0]], self.random.uniform(0.3, 2))]
        if others and self.kind != "letter" and self.maybe(0.6 if is_order else 0.25):
            receiver = self.party() if self.chance(0.4) else self.issuer if is_order else self.recipient
            others.insert(self.chance(0.8), self.address(receiver, label="ship_to"))
        if is_order and not own_label and self.chance(0.25 if own else 0.9):
            others.insert(
                0, self.address(self.issuer, "issuer", self.random.choice(["buyer", "buyer", "ship_to"]))
            )
        return own, others

    def foot(self, *, needs_name: bool) -> Block:
        if not self.maybe(0.55) and not (needs_name and self.chance(0.8)):
            return []
        banks = self.bank() if self.kind not in ISSUER_IS_BUYER and self.chance(0.6) else []
        contacts = self.contacts(self.issuer, 0.7)
        if self.chance(0.5):
            name = self.one_line(self.issuer) if needs_name or self.chance(0.7) else []
            return stacked([name, self.pairs(contacts, "l"), self.pairs(banks, "l")], 0, "centre")
        name = column([self.note("issuer", self.issuer.name), *self.issuer.address])
        people = column([self.say("person") + self.colon, self.fake.name()]) if self.chance(0.4) else []
        return beside([name, self.pairs(contacts, "ic"), self.pairs(banks, "ic"), people], self.width)
