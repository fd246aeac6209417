"""What the model sees of a document: its candidates, the print around each, and how they are related."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import chain, islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from pipelines.analysis.document import DocumentLayout
from pipelines.analysis.layout import LayoutLine, TextSpan
from pipelines.analysis.titles import CLEAR
from pipelines.domain.arrays import Floats
from pipelines.fields.accounts import iban_candidates, vat_id_candidates
from pipelines.fields.arithmetic import amount_candidates
from pipelines.fields.candidates import Candidate, bucket, cues
from pipelines.fields.currencies import currency_candidates
from pipelines.fields.date_readings import date_candidates
from pipelines.fields.party_names import name_candidates
from pipelines.fields.references import reference_candidates
from pipelines.fields.surroundings import LINE_PLACES, NEIGHBOURS, Surroundings, line_places, surroundings_of
from pipelines.fields.tokens import hashed, tokens_of, word_tokens

# Two further rows follow the candidates', and compete with them for every field.
NOT_PRINTED, NOT_FOUND = -2, -1
GENERATORS = (
    name_candidates,
    reference_candidates,
    date_candidates,
    currency_candidates,
    iban_candidates,
    vat_id_candidates,
)
TEXTS, PLACES, RELATIONS = 6 + NEIGHBOURS, 3 + LINE_PLACES, 6
HASHES, FIRST_CHARACTERS = 2**32, 4000
MOST_CANDIDATES, MOST_COMPARED_NAMES = 4000, 300


class Relation(NamedTuple):
    """Each row hears from one group of rows."""

    members: csr_array  # groups by rows
    group: NDArray[np.intp]


class Features(NamedTuple):
    tokens: csr_array  # texts by hashed tokens
    texts: NDArray[np.intp]  # for each row, its own text and those around it
    cues: csr_array  # rows by hashed cues
    places: Floats
    relations: list[Relation]


def describe(document: DocumentLayout, label: str | None) -> tuple[list[Candidate], Features]:
    """`label` is the document's class, if that is known."""
    amounts = amount_candidates(document)
    candidates = [one for generate in GENERATORS for one in islice(generate(document), MOST_CANDIDATES)]
    candidates += amounts.candidates[-MOST_CANDIDATES:]
    around = surroundings_of(document, {one.span.line for one in candidates})
    places = np.zeros((len(candidates) + 2, PLACES), np.float32)
    if candidates:
        by_line = dict(zip(around, line_places(document, around), strict=True))
        places[:NOT_PRINTED] = np.hstack(
            [[_span_place(one.span) for one in candidates], [by_line[one.span.line] for one in candidates]]
        )
    return candidates, Features(
        *_texts(document, candidates, around),
        _bags(list(_cues(document, candidates, label)), HASHES, scaled=False),
        places,
        _all_relations(candidates, amounts.addends, around),
    )


def _texts(
    document: DocumentLayout, candidates: list[Candidate], around: Mapping[LayoutLine, Surroundings]
) -> tuple[csr_array, NDArray[np.intp]]:
    """Each different text once, and which of them each row sees. The first is the whole document."""
    numbers: dict[str, int] = defaultdict(lambda: len(numbers) + 1)
    shared = [0, numbers[max(document.pages[0].lines, key=lambda line: line.height).text]]
    near = {
        line: [numbers[other.text if other else ""] for other in around[line].neighbours] for line in around
    }
    rows = [
        shared
        + [numbers[text] for text in _own_texts(one, around[one.span.line].neighbours[0])]
        + near[one.span.line]
        for one in candidates
    ]
    rows += [shared + [numbers[""]] * (TEXTS - len(shared))] * 2
    tokens = [word_tokens(document.text[:FIRST_CHARACTERS]), *map(tokens_of, numbers)]
    return _bags(tokens, HASHES), np.array(rows, np.intp)


def _own_texts(candidate: Candidate, above: LayoutLine | None) -> tuple[str, str, str, str]:
    """Its own, the words before and after it, and those right over it."""
    span = candidate.span
    over = ""
    if above:
        left, right = span.line.x_at(span.start) - above.height, span.line.x_at(span.end) + above.height
        over = " ".join(
            word.text for _, word in above.words if word.box.right > left and word.box.left < right
        )
    own = candidate.value if candidate.type == "name" else span.text
    return own, " ".join(span.before.split()[-5:]), " ".join(span.after.split()[:3]), over


def _span_place(span: TextSpan) -> list[float]:
    line = span.line
    return [2 * line.x_at(span.start) - 1, 2 * line.x_at(span.end) - 1, len(span.text) / len(line.text)]


def _cues(document: DocumentLayout, candidates: list[Candidate], label: str | None) -> Iterator[list[int]]:
    first = document.pages[0]
    title = document.title.best if document.title.strength > CLEAR else None
    of_document = cues(
        label=label,
        title=title and min(title.kinds),
        source=first.source,
        lines=bucket(len(first.lines), (8, 16, 32, 64, 128)),
    )
    shared = list(map(hashed, of_document))
    prints: dict[str, dict[str, set[LayoutLine]]] = defaultdict(lambda: defaultdict(set))
    for one in candidates:
        prints[one.type][one.key].add(one.span.line)
    of_value = {
        (kind, key): _hashed_cues(
            kind,
            prints=bucket(len(lines)),
            rivals=bucket(len(values)),
            nth=bucket(nth),
            nth_last=bucket(len(values) - 1 - nth),
        )
        for kind, values in prints.items()
        for nth, (key, lines) in enumerate(values.items())
    }
    for one in candidates:
        legible = bucket(one.span.confidence, (0.6, 0.8, 0.9, 0.96, 0.99, 1))
        in_title = title is not None and one.span.line is title.line
        own = _hashed_cues(one.type, *one.cues, in_title=in_title, legible=legible)
        yield [hashed(one.type), *shared, *own, *of_value[one.type, one.key]]
    yield [hashed("not printed"), *shared]
    yield [hashed("not found"), *shared]


@lru_cache(maxsize=8192, typed=True)
def _hashed_cues(kind: str, *named: str, **facts: object) -> tuple[int, ...]:
    return tuple(hashed(f"{kind} {cue}") for cue in (*named, *cues(**facts)))


def _all_relations(
    candidates: list[Candidate], addends: list[tuple[str, str]], around: Mapping[LayoutLine, Surroundings]
) -> list[Relation]:
    """Each row hears of its value's prints, parts and wholes, and of its row, block and rivals."""
    values = [(one.type, one.key) for one in candidates]
    names = [key for kind, key in dict.fromkeys(values) if kind == "name" and len(key) > 3][
        :MOST_COMPARED_NAMES
    ]
    parts = [(("name", a), ("name", b)) for a in names for b in names if a in b and a != b]
    parts += [(("amount", a), ("amount", b)) for a, b in addends]
    return [
        *_relations(values, parts, [(whole, part) for part, whole in parts]),
        *_relations([one.span.line.row[0] for one in candidates]),
        *_relations([around[one.span.line].block for one in candidates]),
        *_relations([one.type for one in candidates]),
    ]


def _relations(keys: Sequence[Hashable], *links: Sequence[tuple[Hashable, Hashable]]) -> list[Relation]:
    """Among the rows with the same key; then, for each list of links, from the first key to the second."""
    keys = [*keys, NOT_PRINTED, NOT_FOUND]
    rows = defaultdict(list)
    for row, key in enumerate(keys):
        rows[key].append(row)
    numbers = {key: number for number, key in enumerate(rows)}
    group = np.array([numbers[key] for key in keys], np.intp)
    relations = [Relation(_bags(list(rows.values()), len(keys)), group)]
    for pairs in links:
        heard: dict[Hashable, list[int]] = {key: [] for key in rows}
        for source, target in dict.fromkeys(pairs):
            if source in rows and target in rows:
                heard[target] += rows[source][-4:]
        relations.append(Relation(_bags(list(heard.values()), len(keys)), group))
    return relations


def _bags(bags: Sequence[Sequence[int]], columns: int, *, scaled: bool = True) -> csr_array:
    """One row for each. Scaled, a row has unit length."""
    sizes = np.fromiter(map(len, bags), np.int64, len(bags))
    members = np.fromiter(chain.from_iterable(bags), np.int64)
    weights = np.repeat(np.maximum(sizes, 1) ** (-0.5 * scaled), sizes).astype(np.float32)
    return csr_array((weights, members, np.r_[0, sizes.cumsum()]), (len(bags), columns))
