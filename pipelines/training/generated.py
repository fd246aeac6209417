"""Clean pages as today's software sets them, for training sets whose own pages are all old scans."""

from collections.abc import Callable, Collection, Sequence
from pathlib import Path

import pypdfium2

from pipelines.samples.generate import sample_pdf
from pipelines.samples.kinds import KINDS
from pipelines.samples.phrases import GOODS, Wording
from pipelines.samples.sheet import HEIGHT, WIDTH, Sheet, to_pdf
from pipelines.training.example import NO_CLASS
from pipelines.training.labelled import LabelledFile

# Far from the seeds of the demo's and the tests' pages.
FIRST_SEED = 1_000_000
JOBS = ("Project Manager", "Developer", "Accountant", "Sales Associate", "Teacher", "Operations Analyst")
FEATS = (
    "Managed a team and delivered projects on time",
    "Increased revenue by improving customer retention",
    "Designed and developed tools used across the company",
    "Collaborated with stakeholders to define requirements",
    "Trained new staff and reduced costs",
    "Responsible for planning, analysis and reporting",
)
SKILLS = ("Communication", "JavaScript", "Microsoft Office", "Teamwork", "Agile", "Problem solving", "French")
COURTESIES = (
    "We are writing to let you know about a change to your policy.",
    "Thank you for getting in touch with us about your recent order.",
    "I would like to be considered for the role that you advertised.",
    "We are happy to tell you that your request has been approved.",
    "If you need any help, please contact our team or visit our website.",
    "Please accept this letter as formal notice.",
)
OTHER_TITLES = (
    "Service Agreement",
    "Timetable",
    "Certificate",
    "Ticket",
    "User Guide",
    "Menu",
    "Minutes",
    "Itinerary",
)
OTHER_COLUMNS = ("Date", "Time", "Reference", "Place", "Status", "Type", "Balance", "Amount", "Room", "Notes")
OTHER_SENTENCES = (
    "Either party may end this arrangement on thirty days' written notice.",
    "Keep this document with you, and show it when asked.",
    "Press the switch to begin, then follow the steps on the screen.",
    "Nothing in this section limits any right under applicable law.",
    "Doors open half an hour before the start.",
    "Store in a cool, dry place.",
)


def generate(folder: Path, labels: Collection[str | None], count: int) -> list[LabelledFile]:
    """So many from each template of these classes, and some of no class: PDFs and scans in turn."""
    files = []
    for kinds, make in ((KINDS, sample_pdf), (MODERN_KINDS, modern_pdf)):
        for kind in (kind for kind in kinds if kind in labels or kind == NO_CLASS):
            for seed in range(count * (3 if kind == NO_CLASS else 1)):
                path = folder / f"{make.__name__}-{kind}-{seed}.{'png' if seed % 2 else 'pdf'}"
                _save(make(kind, FIRST_SEED + seed), path)
                files.append(LabelledFile(kind, str(path)))
    return files


def _save(pdf: bytes, path: Path) -> None:
    if path.suffix == ".pdf":
        path.write_bytes(pdf)
        return
    with pypdfium2.PdfDocument(pdf) as document:
        document[0].render(scale=2, grayscale=True).to_pil().save(path, compress_level=1)


def modern_pdf(kind: str, seed: int) -> bytes:
    say = Wording(f"modern {kind} {seed}")
    sheet = Sheet(say.choice(("sans", "sans", "sans", "serif")), say.uniform(9, 12), say.randint(36, 72))
    MODERN_KINDS[kind](sheet, say)
    return to_pdf([sheet])


def _tint(sheet: Sheet, left: float, width: float, height: float, grey: float) -> None:
    top = HEIGHT - sheet.y + sheet.size * 1.2
    sheet.drawing.append(f"{grey:.2f} g {left:.1f} {top:.1f} {width:.1f} {-height:.1f} re f 0 g")


def _masthead(sheet: Sheet, say: Wording, title: str) -> None:
    style, indent = say.randrange(4), say.choice((0, 0, 260))
    if style == 0:
        edge = say.choice((0, sheet.margin - 10))
        _tint(sheet, edge, WIDTH - 2 * edge, say.randint(65, 100), say.uniform(0.1, 0.45))
        sheet.drawing.append("1 g")
    elif style == 1:
        _tint(sheet, sheet.margin if indent else sheet.right - 45, 45, 45, say.uniform(0.2, 0.7))
    sheet.skip(2)
    sheet.line(title, indent=indent, bold=say.random() < 0.7, scale=say.uniform(1.4, 2.2))
    sheet.line(say.choice((say.company(), "info@example.org  www.example.org")), indent=indent, scale=0.9)
    sheet.drawing.append("0 g")
    sheet.skip(5 if style == 0 else 2)


def _table(sheet: Sheet, say: Wording, rows: Sequence[Sequence[str]]) -> None:
    width, airy = sheet.right - sheet.margin, say.uniform(0.2, 1.2)
    columns = (5, 0.45 * width, 0.62 * width, 0.82 * width)
    _tint(sheet, sheet.margin, width, sheet.size * 1.8, say.choice((0.6, 0.88, 1)))
    for number, row in enumerate(rows):
        sheet.row(row, columns, bold=not number)
        sheet.skip(airy)
    sheet.rule()
    sheet.skip()


def _money(say: Wording) -> str:
    return f"{say.choice(('$', '', 'EUR '))}{say.randint(500, 300000) / 100:,.2f}"


def _day(say: Wording) -> str:
    return say.day(say.choice(("%d %B ", "%b %d, ", "%m/%d/"))) + str(say.randint(2015, 2030))


def _invoice(sheet: Sheet, say: Wording) -> None:
    _masthead(sheet, say, say.choice(("Invoice", "INVOICE")))
    facts = (
        f"Invoice number {say.randint(1, 9999):05}",
        f"Invoice date {_day(say)}",
        f"Payment due {_day(say)}",
        "",
    )
    for cells in zip(
        (say.choice(("Bill to", "Invoice to")), say.company(), *say.address()), facts, strict=True
    ):
        sheet.row(cells, (0, 270))
    sheet.skip(2)
    items = [
        (goods, str(say.randint(1, 9)), _money(say), _money(say))
        for goods in say.sample(GOODS, say.randint(1, 7))
    ]
    _table(sheet, say, [("Description", "Quantity", "Price", "Amount"), *items])
    for name in ("Subtotal", say.choice(("Tax", "VAT", "GST")), say.choice(("Total", "Balance due"))):
        sheet.row((name, _money(say)), (290, 380))
    sheet.skip(2)
    sheet.paragraph(
        say.choice(("Payment by bank transfer. IBAN XX00 0000 0000", "Payment terms: 30 days. Thank you!"))
    )


def _letter(sheet: Sheet, say: Wording) -> None:
    _masthead(sheet, say, say.choice((say.company(), say.person())))
    for block in say.sample([[_day(say)], [say.person(), *say.address()]], 2):
        for line in block:
            sheet.line(line)
        sheet.skip()
    sheet.paragraph(f"Dear {say.choice((say.person(), 'Sir or Madam', 'Ms Doe'))},")
    for courtesy in say.sample(COURTESIES, say.randint(2, 5)):
        sheet.paragraph(f"{courtesy} {say.prose(0, 2)}")
    sheet.line(say.choice(("Yours sincerely,", "Best regards,", "Sincerely,", "Yours faithfully,")))
    sheet.skip(2)
    sheet.line(say.person())


def _email(sheet: Sheet, say: Wording) -> None:
    subject = say.choice(("", "Re: ", "Fw: ")) + say.topic()
    if say.random() < 0.6:
        sheet.line(say.choice((subject, f"Mail - {say.person()}")), bold=True, scale=1.4)
        sheet.rule()
        sheet.skip(0.5)
    headers = [("From:", f"{say.person()} <from@example.org>"), ("To:", f"{say.person()} <to@example.org>")]
    headers += [
        (say.choice(("Date:", "Sent:")), f"{_day(say)} {say.randint(1, 12)}:30 PM"),
        ("Subject:", subject),
    ]
    indent = say.choice((50, 100))
    for cells in headers[:1] + say.sample(headers[1:], 3):
        sheet.row(cells, (0, indent))
    sheet.skip()
    greeting, close = (
        say.choice(("Hi all,", "Hello,", "Hi Jane,", "Dear John,")),
        say.choice(("Thanks,", "Regards,")),
    )
    for paragraph in (greeting, *(say.prose(1, 3) for _ in range(say.randint(1, 4))), close, say.person()):
        sheet.paragraph(paragraph)


def _resume(sheet: Sheet, say: Wording) -> None:
    def section(title: str, lines: Sequence[str], indent: float) -> None:
        sheet.line(case(title), indent=indent, bold=True, scale=1.25)
        for line in [*lines, ""]:
            sheet.line(line, indent=indent, bold=line.startswith(JOBS))

    _masthead(sheet, say, say.person())
    case, indent, top = say.choice((str.upper, str.title)), say.choice((0, 160)), sheet.y
    if indent:
        _tint(sheet, sheet.margin - 10, 150, HEIGHT - top - 30, say.choice((0.85, 0.93, 1)))
    section(
        say.choice(("About me", "Professional summary")), ["Motivated, with years of experience."], indent
    )
    jobs = []
    for job in say.sample(JOBS, say.randint(2, 4)):
        jobs += [f"{job}, {say.company()}", f"{say.randint(2008, 2020)} - {say.choice(('2021', 'present'))}"]
        jobs += [*(f"- {feat}" for feat in say.sample(FEATS, say.randint(2, 3))), ""]
    section(say.choice(("Experience", "Work history", "Employment")), jobs, indent)
    sheet.y = top if indent else sheet.y
    section("Education", [say.choice(("Bachelor of Arts", "MSc, Economics")), "Anytown University"], 0)
    section("Skills", say.sample(SKILLS, 4), 0)


def _other(sheet: Sheet, say: Wording) -> None:
    """Of no class, so that a clean look alone says nothing. Among old scans, only e-mails have it."""
    _masthead(sheet, say, say.choice(OTHER_TITLES))
    for _ in range(say.choice((1, 1, 2, 3))):
        if say.random() < 0.5:
            rows = [
                (_day(say), say.choice(("A12", "Open", "")), _money(say), "")
                for _ in range(say.randint(1, 7))
            ]
            _table(sheet, say, [say.sample(OTHER_COLUMNS, 4), *rows])
        else:
            sheet.line(say.topic(), bold=True, scale=1.2)
            sheet.paragraph(" ".join(say.sample(OTHER_SENTENCES, say.randint(1, 6))))


MODERN_KINDS: dict[str, Callable[[Sheet, Wording], None]] = {
    "invoice": _invoice,
    "letter": _letter,
    "email": _email,
    "resume": _resume,
    NO_CLASS: _other,
}
