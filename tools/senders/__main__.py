"""Writes pipelines/senders/weights.json: `python -m tools.senders DATA CACHE`. No held-out family is used."""

import json
from collections.abc import Callable, Sequence
from pathlib import Path
from random import Random
from typing import Annotated, Any
from zlib import crc32

import numpy as np
import typer

from pipelines.senders.matching import SURE, WEIGHTS_FILE, probabilities, softmax, weighted
from tools.senders.corpus import labelled_documents
from tools.senders.lists import fit_lists, list_cases
from tools.senders.slots import fit_slots, slot_cases

FOLDS = 3


def main(
    data: Path,
    cache: Annotated[Path, typer.Argument(help="A folder that keeps the documents' text between runs.")],
    check: Annotated[bool, typer.Option(help="Also cross-validate, by family.")] = False,
) -> None:
    cache.mkdir(parents=True, exist_ok=True)
    documents, random = list(labelled_documents(data, cache)), Random(0)
    slots = list(slot_cases(documents, random))
    parties = {party: list(list_cases(documents, party, random)) for party in ("issuer", "recipient")}
    names = sorted(
        {name for cases in parties.values() for case in cases for cues in case.cues for name in cues}
    )
    weights = {"slots": fit_slots(slots)} | {party: fit_lists(parties[party], names) for party in parties}
    WEIGHTS_FILE.write_text(json.dumps(weights, indent=1) + "\n")
    if check:
        _check(
            "slots", slots, fit_slots, lambda case, own: (probabilities(case.evidence, own)[0], case.right)
        )
        for party, cases in parties.items():
            _check(
                party,
                cases,
                lambda some: fit_lists(some, names),
                lambda case, own: (softmax(np.array([weighted(c, own) for c in case.cues])), [case.right]),
            )


def _check(name: str, cases: Sequence[Any], fit: Callable[..., Any], judge: Callable[..., Any]) -> None:
    answerable = sure = right = 0
    for fold in range(FOLDS):
        is_tested = [crc32(case.family.encode()) % FOLDS == fold for case in cases]
        weights = fit([case for case, tested in zip(cases, is_tested, strict=True) if not tested])
        for case in (case for case, tested in zip(cases, is_tested, strict=True) if tested):
            shares, rights = judge(case, weights)
            answerable += len(shares) - 1 not in rights
            sure += shares[:-1].max() >= SURE
            right += shares[:-1].max() >= SURE and shares.argmax() in rights
    print(
        f"{name}: of {len(cases)} cases, {answerable} have an answer; {sure} are sure, {right} of them right"
    )


if __name__ == "__main__":
    typer.run(main)
