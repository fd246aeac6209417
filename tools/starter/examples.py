"""The starter's examples: real documents, the same as scans or under other titles, and generated pages."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import NamedTuple

from pipelines.analysis.catalogue import catalogue
from pipelines.analysis.layout import PageLayout
from pipelines.analysis.titles import find_title
from pipelines.classifier.model import Model
from pipelines.classifier.terms import TextSpec
from pipelines.domain.options import Limits, Options
from pipelines.domain.text import PageText
from pipelines.formats.document import open_document
from pipelines.system.cache import cache_folder
from pipelines.training.examine import examine_here
from pipelines.training.example import NO_CLASS, Example, SeenPage
from pipelines.training.fit import fit
from pipelines.training.generated import generate
from pipelines.vision.spec import VisionSpec
from tools.corpus import is_held_out_scan, read_manifest
from tools.seams.corpus import scanned
from tools.starter.texts import LANGUAGES, TextGenerator, written_letters

OLD_SCANS = ("scans", "scans-extra", "receipts")
TEXTS_A_LANGUAGE, PAGES_A_TEMPLATE = 4, 8
# A real invoice with another title is as hard a case of these kinds as there is.
RETITLED = (
    *("credit_note", "pro_forma_invoice") * 2,
    "quote",
    "purchase_order",
    "order_confirmation",
    "debit_note",
)
INVOICE_LANGUAGES = {
    catalogue()["invoice"].titles[language][0].casefold(): language for language in LANGUAGES
}
INVOICE = re.compile(rf"\b(?:{'|'.join(INVOICE_LANGUAGES)})\b", re.IGNORECASE)


class Source(NamedTuple):
    part: str  # its folder in the data, with "-scanned" for a PDF that was drawn as a scan
    path: Path
    label: str
    family: str  # empty where the sender is not known
    language: str
    held_out: bool  # nothing may be chosen on it


@cache
def real_examples(data: Path) -> dict[Source, Example]:
    originals = _examined(_sources(data))
    digital = (source for source, example in originals.items() if isinstance(example.pages[0].text, PageText))
    return originals | _examined(_as_scan(source) for source in digital if source.path.suffix == ".pdf")


def fit_starter(real: Sequence[Example]) -> Model:
    labels = frozenset(example.label for example in real) | {"remittance_advice"}
    made = [*_retitled(real), *written_examples(), *_from_phrases(labels), *_from_templates(labels)]
    return fit([*real, *made], VisionSpec(), TextSpec())


def title_examples(real: dict[Source, Example]) -> list[Example]:
    """The title finder serves the reading of fields too, so it learns from no held-out family."""
    today = [e for source, e in real.items() if source.part not in OLD_SCANS and not source.held_out]
    return [example for example in (*today, *_retitled(today), *written_examples()) if example.label]


@cache
def written_examples() -> list[Example]:
    with TemporaryDirectory() as folder:
        sources = []
        for number, (label, language, text) in enumerate(written_letters()):
            generator, path = TextGenerator(language, text), Path(folder, f"{number}.pdf")
            path.write_bytes(generator.as_pdf(generator.letter(text)))
            sources.append(Source("written", path, label, f"written {number}", language, False))
        return list(_examined(sources).values())


def _from_phrases(labels: frozenset[str]) -> Iterator[Example]:
    """Text alone, of every kind and language. They are too easy to set thresholds by."""
    classes = {name: label for label in labels - {NO_CLASS} for name in (label, *catalogue()[label].includes)}
    for kind, language in (
        (kind, own) for kind in catalogue().values() for own in LANGUAGES if own in kind.words
    ):
        for seed in range(TEXTS_A_LANGUAGE):
            generator = TextGenerator(language, f"{kind.name} {seed}")
            page = SeenPage(packed_features=b"", text=generator.as_text(generator.from_phrases(kind)))
            yield Example(label=classes.get(kind.name, NO_CLASS), pages=(page,), for_calibration=False)


@cache
def _from_templates(labels: frozenset[str]) -> list[Example]:
    """Memos and e-mails as they look today, and other kinds, so that a clean look alone says nothing."""
    with TemporaryDirectory() as folder:
        files = generate(Path(folder), labels, PAGES_A_TEMPLATE)
        made = _examined(
            Source("generated", Path(file.name), file.label or "", "", "en", False) for file in files
        )
    return [example.model_copy(update={"for_calibration": False}) for example in made.values()]


def _retitled(real: Iterable[Example]) -> Iterator[Example]:
    for example in real:
        page, random = example.pages[0], Random(Path(example.name).name)
        if example.label != "invoice" or not isinstance(page.text, PageText):
            continue
        title = find_title(PageLayout(1, page.text))
        line = title.line_of(["invoice"]) if title.probability(["invoice"]) > 0.8 else None
        if not (line and (word := INVOICE.search(line.text))):
            continue
        kind = random.choice(RETITLED)
        new = random.choice(catalogue()[kind].titles[INVOICE_LANGUAGES[word[0].casefold()]][:2])
        new = new.upper() if word[0].isupper() else new.capitalize()
        # Many programs change the title alone, and still print "Invoice no.".
        everywhere = random.random() < 0.5
        lines = tuple(
            own._replace(text=INVOICE.sub(new, own.text)) if everywhere or own.text == line.text else own
            for own in page.text.lines
        )
        page = page.model_copy(update={"text": page.text.model_copy(update={"lines": lines})})
        yield example.model_copy(
            update={"label": NO_CLASS if kind == "debit_note" else kind, "pages": (page,)}
        )


def _examined(sources: Iterable[Source]) -> dict[Source, Example]:
    sources = list(sources)
    examined = examine_here([str(source.path) for source in sources], VisionSpec(), TextSpec(), Options())
    return {
        source: Example(label=source.label, name=str(source.path), pages=seen.pages[:1], family=source.family)
        for source, seen in zip(sources, examined, strict=True)
        if seen.pages
    }


def _sources(data: Path) -> Iterator[Source]:
    for part in OLD_SCANS:
        for path in sorted((data / part).glob("*/*")):
            yield Source(part, path, path.parent.name, "", "en", is_held_out_scan(path))
    names = set()
    for name, file in read_manifest(data).items():
        part, is_known = name.partition("/")[0], file.kind in (*catalogue(), "other")
        # A file that lies in two folders counts once.
        if part in ("kinds", "invoices", "photos", "other") and is_known and file.path.name not in names:
            names.add(file.path.name)
            label = NO_CLASS if part == "other" else file.kind
            yield Source(part, file.path, label, file.family, file.language or "en", file.held_out)


def _as_scan(source: Source) -> Source:
    scan = cache_folder("starter") / f"{source.path.stem}.jpg"
    if not scan.exists():
        with open_document(source.path, Limits()) as document:
            picture = document.picture(1, 2200).convert("L")
        scan.write_bytes(scanned(picture, Random(f"{source.path.name} 1"), on_a4=True))
    return source._replace(part=f"{source.part}-scanned", path=scan)
