"""Finds the issuer or the recipient in a list, by the names, VAT ids and accounts that the document prints.

Each row of which something is printed is a candidate. A softmax over their cues says which is the party,
if any. `python -m tools.senders` learns the weights.
"""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from pipelines.analysis.document import DocumentLayout
from pipelines.analysis.layout import LayoutLine, TextSpan
from pipelines.domain.accounts import account_key
from pipelines.domain.fields import Fields, FieldValue, comparable
from pipelines.domain.folding import plain
from pipelines.domain.lists import NameList, vat_key
from pipelines.domain.names import CONJUNCTIONS, LONGEST_FORM, name_word, parse_name
from pipelines.domain.tables import Row
from pipelines.routing.name_matching import look_up, rows_called
from pipelines.senders.matching import found_at, shipped_weights, softmax, weighted

WORD = re.compile(r"[^\W_]+")
LONGEST_KEY, SHORTEST_KEY = 60, 3
# A VAT id may be printed in so many groups.
MOST_GROUPS = 7
DELIVERY = re.compile(
    r"\b(ship|deliver)\w* ?(to|address)|consignee|\bliefer(adr|ansch|ort|ung an)|warenempf|versand(adr| an)"
    r"|(adresse|lieu) de livraison|livree?r? a\b|de (envio|entrega)|(enviar|entregar) a\b|destinazione"
    r"|di (consegna|spedizione)|(lever|verzend)adres"
)
BILLING = re.compile(
    r"\b(bill|invoice|sold)\w* ?(to|address|and|&|/)"
    r"|rechnungs(-|adr|ansch|empf)|facturaci?[ot]|fatturaz|factuur(-|adres)"
)
BANK = re.compile(r"bank|banque|banc[ao]|sparkasse|\bbic\b|\bswift\b")


@dataclass
class ListedParty:
    row: Row
    cues: dict[str, float] = field(default_factory=dict)
    span: TextSpan | None = None

    @property
    def is_identified(self) -> bool:
        """A name alone may be a carrier's or a bank's, and an account alone a fraudster's."""
        return "vat_id" in self.cues or self.cues.keys() >= {"named", "account"}

    def note(self, span: TextSpan | None, **cues: float) -> None:
        self.span = self.span or span
        self.cues |= {name: max(value, self.cues.get(name, 0)) for name, value in cues.items()}


def identify(
    document: DocumentLayout, fields: Fields, accounts: Sequence[str], party: str, names: NameList
) -> FieldValue | None:
    """The party as the list spells it, with its row. None where the value that was read stands."""
    candidates, of_none = listed_parties(document, fields, accounts, party, names)
    if not candidates:
        return None
    weights, read = shipped_weights(party), fields.get(party)
    shares = softmax(
        np.array([weighted(cues, weights) for cues in (*(one.cues for one in candidates), of_none)])
    )
    best = candidates[int(shares[:-1].argmax())]
    # A list may have several rows of one name, such as one for each account.
    is_namesake = [one.row["name"] == best.row["name"] for one in candidates]
    probability, is_read = float(shares[:-1][is_namesake].sum()), "read" in best.cues
    found = found_at(best.span, best.row["name"], probability)
    if read and is_read:
        sure = {"sure": read.sure or found.sure, "confidence": max(read.confidence, found.confidence)}
        found = read.model_copy(update=sure | {"value": found.value, "alternatives": ()})
    elif probability < 0.5 or (read and read.sure and not (found.sure and best.is_identified)):
        return None
    elif read and not found.sure:
        found = found.replace(alternatives=(read.value,))
    return found.model_copy(update={"entry": best.row if shares[:-1].max() > 0.9 * probability else {}})


def listed_parties(
    document: DocumentLayout, fields: Fields, accounts: Sequence[str], party: str, names: NameList
) -> tuple[list[ListedParty], dict[str, float]]:
    """The candidates, and the cues for none of them."""
    found: dict[int, ListedParty] = {}

    def of(row: Row) -> ListedParty:
        return found.setdefault(id(row), ListedParty(row))

    delivered_to: list[Row] = []
    for span, rows in _names_in(document.lines, names):
        if _is_in_delivery_address(span.line):
            delivered_to += rows
            continue
        cues = _cues_of_name(span, document)
        for row in rows:
            is_repeat = of(row).span is not None
            of(row).note(span, repeated=is_repeat, **cues)
    vat_id = fields.get("vat_id")
    for span, rows in _vat_ids_in(document.lines, names):
        for row in rows:
            # A long list has the digits of many a telephone or order number, so those only confirm a name.
            if id(row) in found or _has_its_letters(span.text, row):
                of(row).note(span, vat_id=1)
    for row in names.by_vat_id.get(vat_key(vat_id.value), ()) if vat_id else ():
        of(row).note(None, vat_id=1, issuers_vat_id=vat_id.confidence if vat_id else 0)
    for row in (row for account in accounts for row in names.by_account.get(account_key(account), ())):
        of(row).note(None, account=1)

    read, other = fields.get(party), fields.get("recipient" if party == "issuer" else "issuer")
    as_read = _rows_of(read, names, slips=True)
    for row in as_read:
        of(row).note(None, read=1, read_surely=read.confidence if read else 0)
    for row in _rows_of(other, names, slips=False):
        of(row).note(None, read_as_the_other=other.confidence if other else 0)
    # A sister company that only takes the goods is not the recipient, whatever else speaks for it.
    candidates = [one for one in found.values() if "named" in one.cues or one.row not in delivered_to]
    return candidates, {"none": 1, "none, another was read": read.confidence if read and not as_read else 0}


def _rows_of(read: FieldValue | None, names: NameList, *, slips: bool) -> list[Row]:
    if read is None:
        return []
    if rows := _rows_called(read.value, names):
        return rows
    return list(filter(None, [look_up(read, names).row])) if slips else []


def _rows_called(text: str, names: NameList) -> list[Row]:
    name = parse_name(text)
    return rows_called(name, names.by_key.get(name.key, ()))


def _names_in(lines: Sequence[LayoutLine], names: NameList) -> Iterator[tuple[TextSpan, list[Row]]]:
    """Of names that overlap, only the longest counts: Acme Logistics is not Acme."""
    for line in lines:
        words = list(WORD.finditer(line.text))
        keys = [name_word(word[0]) for word in words]
        # A name may go on in the next line.
        below = line.below(reach=0.9) if 0 < len(words) <= LONGEST_FORM else None
        text = f"{line.text} {below.text}" if below and line.lines_up_with(below) else line.text
        words += WORD.finditer(text, len(line.text))
        own, keys = len(keys), keys + [name_word(word[0]) for word in words[len(keys) :]]
        covered = 0
        for first in range(own):
            last = _longest_name(words, keys, first, names)
            if last is None or last < covered:
                continue
            start, name = words[first].start(), parse_name(text[words[first].start() : words[last].end()])
            ends = (word.end() for word in words[last : last + LONGEST_FORM + 1][::-1])
            end = next(
                (end for end in ends if parse_name(text[start:end]).key == name.key), words[last].end()
            )
            covered = last + 1
            if rows := _rows_called(text[start:end], names):
                yield TextSpan(line, start, min(end, len(line.text))), rows


def _longest_name(words: list[re.Match[str]], keys: list[str], first: int, names: NameList) -> int | None:
    key, longest = "", None
    for last in range(first, len(words)):
        # After a single letter, a y or an e is one more letter of a name that is printed with spaces.
        if last > first and words[last][0].lower() in CONJUNCTIONS and len(words[last - 1][0]) > 1:
            continue
        key += keys[last]
        if len(key) > LONGEST_KEY:
            break
        if len(key) >= SHORTEST_KEY and key in names.by_key:
            longest = last
    return longest


def _is_in_delivery_address(line: LayoutLine) -> bool:
    """By the label before or above it, unless that names the billing address too."""
    above = line.above()
    near = (line, *line.to_the_left[:1], above, above and above.above())
    labels = (plain(other.text) for other in near if other)
    label = next((label for label in labels if DELIVERY.search(label) or BILLING.search(label)), "")
    return bool(label) and not BILLING.search(label)


def _cues_of_name(span: TextSpan, document: DocumentLayout) -> dict[str, float]:
    line, name = span.line, parse_name(span.text)
    is_first_page = line.page is document.pages[0]
    stands_alone = not re.search(r"\w ?$", span.before) and not re.match(r" ?[^\W\d_]", span.after)
    return {
        "named": 1,
        "length": min(math.log(len(name.key) + 1) - 2, 1),
        "legal_form": bool(name.legal_form),
        "alone": stands_alone,
        "in_the_head": stands_alone * is_first_page * max(1 - 4 * line.top, 0),
        "after_words": bool(re.search(r"[^\W\d_] $", span.before)),
        "in_the_foot": line.top > 0.85,
        "large": line.height > 1.3 * line.page.usual_height,
        "bank": bool(BANK.search(plain(line.text))),
        "web_address": bool(re.search(r"(@|www\.)$", span.before)),
    }


def _has_its_letters(printed: str, row: Row) -> bool:
    own, listed = (comparable(text, "vat_id") for text in (printed, row["vat_id"]))
    return not own.isdigit() and own in listed


def _vat_ids_in(lines: Sequence[LayoutLine], names: NameList) -> Iterator[tuple[TextSpan, list[Row]]]:
    for line in lines if names.by_vat_id else ():
        if sum(map(str.isdigit, line.text)) < 7:
            continue
        # OCR may join a label to its number.
        groups = list(re.finditer(r"[A-Z]{0,3}\d[A-Z\d]*|\b[A-Z]{1,3}\b", line.text))
        for at, first in enumerate(groups):
            for last in groups[at : at + MOST_GROUPS]:
                span = TextSpan(line, first.start(), last.end())
                is_whole = not re.search(r"\d[ .,]?$", span.before) and not re.match(r"[.,]\d", span.after)
                if is_whole and len(key := vat_key(span.text)) > 6 and key in names.by_vat_id:
                    yield span, names.by_vat_id[key]
