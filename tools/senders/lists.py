"""Trains `parties.py` on real documents against made-up lists, with the gaps and traps of real ones."""

import re
from collections.abc import Iterator, Sequence
from random import Random
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import logsumexp

from pipelines.analysis.document import DocumentLayout
from pipelines.domain.accounts import accounts_in
from pipelines.domain.fields import Fields
from pipelines.domain.lists import NameList
from pipelines.domain.names import parse_name
from pipelines.domain.tables import Row
from pipelines.domain.text import Box, TextLine
from pipelines.senders.parties import listed_parties
from tools.senders.corpus import LabelledDocument

LISTS_A_DOCUMENT = 4
PENALTY = 0.3


class ListCase(NamedTuple):
    family: str
    cues: list[dict[str, float]]  # of each candidate and, last, of none
    right: int


def row_of(document: LabelledDocument, party: str = "issuer") -> Row:
    row = {"name": document.truth[party][0]}
    return row | {
        name: ";".join(document.truth.get(name, ())) for name in ("vat_id", "iban") if party == "issuer"
    }


def list_cases(documents: Sequence[LabelledDocument], party: str, random: Random) -> Iterator[ListCase]:
    for document in (document for document in documents if document.truth.get(party)):
        accounts = accounts_in("\n".join(page.text for page in document.pages.values()))
        for _ in range(LISTS_A_DOCUMENT):
            own, rows = _own_row(document, party, random), list(_traps(document, party, random))
            layout = _with_third_party(document, rows, random) if random.random() < 0.3 else document.layout
            if own.get("iban") and random.random() < 0.15:
                rows.append({"name": "Another supplier", "iban": own.pop("iban")})
            names = NameList(rows + [own] * (random.random() < 0.8))
            fields = _as_if_unseen(document.read, party, rows, random)
            candidates, of_none = listed_parties(layout, fields, accounts, party, names)
            if candidates:
                right = next((at for at, one in enumerate(candidates) if one.row is own), len(candidates))
                yield ListCase(document.family, [*(one.cues for one in candidates), of_none], right)


def _own_row(document: LabelledDocument, party: str, random: Random) -> Row:
    row = {
        name: cell
        for name, cell in row_of(document, party).items()
        if name == "name" or random.random() < 0.7
    }
    # The page may print a trading name, or a logo alone.
    return row | {"name": "Not printed"} if row.get("vat_id") and random.random() < 0.25 else row


def _traps(document: LabelledDocument, party: str, random: Random) -> Iterator[Row]:
    """The other party, other companies on the page, and words that a long list has as names."""
    own, other = parse_name(document.truth[party][0]).key, "recipient" if party == "issuer" else "issuer"
    if (
        document.truth.get(other)
        and random.random() < 0.3
        and not document.is_right(other, document.truth[party][0])
    ):
        yield row_of(document, other)
    lines = [line.text for line in document.layout.lines]
    companies = [text for text in lines if parse_name(text).legal_form and not re.search(r"[\d:]", text)]
    words = re.findall(r"\b[A-Z][A-Za-z]{3,}", " ".join(lines)) or ["None"]
    names = [text for text in companies if random.random() < 0.3]
    for name in names + random.choices(
        words, k=random.choice([0, 0, 1, 2] if party == "issuer" else [0, 0, 0, 1])
    ):
        key = parse_name(name).key
        if key not in own and own not in key:
            yield {"name": name}


def _with_third_party(document: LabelledDocument, rows: list[Row], random: Random) -> DocumentLayout:
    """Names a listed carrier, bank or maker of software in the body or the foot, and adds its row."""
    name = random.choice(
        ["Norvane Parcel Service GmbH", "Tellwick Software Ltd", "Quillon", "Banca Orsella SpA"]
    )
    rows.append({"name": name})
    (number, page), *_ = document.pages.items()
    text, top = random.choice(["", "via ", "Sent with ", "Carrier: "]) + name, random.uniform(0.4, 0.98)
    line = TextLine(text, Box(0.1, top, 0.4, top + 0.01))
    return DocumentLayout(document.pages | {number: page.model_copy(update={"lines": (*page.lines, line)})})


def _as_if_unseen(fields: Fields, party: str, traps: list[Row], random: Random) -> Fields:
    """The general model has learnt from these documents, and does worse on a site's."""
    chance = random.random()
    if party not in fields or chance > 0.3:
        return fields
    wrong = random.choice([*(row["name"] for row in traps), "A slogan", "A street"])
    value = fields[party].value if chance > 0.15 else wrong
    unsure = {"value": value, "sure": False, "confidence": random.uniform(0.2, 0.85), "names": ()}
    return fields | {party: fields[party].model_copy(update=unsure)}


def fit_lists(cases: Sequence[ListCase], names: Sequence[str]) -> dict[str, float]:
    width = max(len(case.cues) for case in cases)
    cues, absent = np.zeros((len(cases), width, len(names))), np.full((len(cases), width), -np.inf)
    for number, case in enumerate(cases):
        cues[number, : len(case.cues)] = [[own.get(name, 0) for name in names] for own in case.cues]
        absent[number, : len(case.cues)] = 0
    right = cues[range(len(cases)), [case.right for case in cases]]

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        scores = cues @ weights + absent
        totals = logsumexp(scores, axis=1)
        expected = np.einsum("cr,crn->n", np.exp(scores - totals[:, None]), cues)
        cost = totals.sum() - (right @ weights).sum() + PENALTY * weights @ weights
        return cost, expected - right.sum(axis=0) + 2 * PENALTY * weights

    fitted = minimize(loss, np.zeros(len(names)), jac=True, method="L-BFGS-B").x
    return dict(zip(names, fitted.round(3).tolist(), strict=True))
