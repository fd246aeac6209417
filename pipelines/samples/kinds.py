"""The first page of each kind of document, named as the starter model's labels are."""

from collections.abc import Callable

from pipelines.samples.phrases import BRANDS, COSTS, FIELDS, GOODS, POSTS, SUBJECTS, TOPICS, Wording
from pipelines.samples.sheet import HEIGHT, Sheet


def letterhead(sheet: Sheet, say: Wording) -> None:
    write = say.choice((sheet.centre, sheet.line))
    write(say.company().upper(), bold=True, scale=say.uniform(1.2, 1.6))
    for line in [*say.address(), say.phone()]:
        write(line, scale=0.8)
    sheet.skip(2)


def invoice(sheet: Sheet, say: Wording) -> None:
    letterhead(sheet, say)
    sheet.centre("INVOICE", bold=True, scale=1.7)
    sheet.skip()
    details = (
        f"Invoice No. {say.randint(1000, 99999)}",
        f"Invoice date {say.day('%m/%d/%y')}",
        f"Your order {say.randint(100, 9999)}",
        f"Terms: net {say.choice((10, 30, 60))} days",
    )
    for cells in zip(("Bill to:", say.company(), *say.address()), details, strict=True):
        sheet.row(cells, (0, 280))
    sheet.skip(2)
    columns, total = (6, 50, 270, 370), 0.0
    sheet.box(sheet.margin, sheet.right - sheet.margin, 230)
    sheet.row(("Qty", "Description", "Unit price", "Amount"), columns, bold=True)
    sheet.rule()
    bottom = sheet.y + 230
    for goods in say.sample(GOODS, say.randint(2, 6)):
        count, price = say.randint(1, 30), say.randint(200, 40000) / 100
        total += count * price
        sheet.row((str(count), goods, f"{price:,.2f}", f"${count * price:,.2f}"), columns)
        sheet.skip(0.5)
    sheet.y = bottom
    sheet.row(("TOTAL AMOUNT DUE", f"${total:,.2f}"), (220, 370), bold=True)
    sheet.skip(2)
    sheet.paragraph("Please remit payment to the above address, and show the invoice number on your check.")


def letter(sheet: Sheet, say: Wording) -> None:
    letterhead(sheet, say)
    indent, reader = say.choice((0, 250)), say.person()
    sheet.line(say.day(), indent=indent)
    sheet.skip(2)
    for line in (reader, say.company(), *say.address()):
        sheet.line(line)
    sheet.skip()
    sheet.paragraph(f"Dear {reader}:")
    sheet.paragraph(f"Thank you for your letter of {say.day('%B %d')}. {say.prose(1, 2)}")
    for _ in range(say.randint(1, 2)):
        sheet.paragraph(say.prose())
    sheet.paragraph("I look forward to hearing from you.")
    sheet.line(say.choice(("Sincerely,", "Very truly yours,", "Sincerely yours,")), indent=indent)
    sheet.skip(3)
    sheet.line(say.person(), indent=indent)


def memo(sheet: Sheet, say: Wording) -> None:
    sheet.centre(say.company().upper(), bold=True, scale=1.2)
    sheet.centre(
        say.choice(("MEMORANDUM", "INTER-OFFICE CORRESPONDENCE", "INTEROFFICE MEMORANDUM")), bold=True
    )
    sheet.skip(2)
    for cells in (
        ("TO:", say.person()),
        ("FROM:", say.person()),
        ("DATE:", say.day()),
        ("SUBJECT:", say.topic()),
    ):
        sheet.row(cells, (0, 80))
        sheet.skip(0.7)
    sheet.rule()
    sheet.skip()
    for _ in range(say.randint(2, 4)):
        sheet.paragraph(say.prose())
    sheet.line(f"cc: {say.person()}")


def email(sheet: Sheet, say: Wording) -> None:
    sheet.line(say.person(), bold=True, scale=1.2)
    sheet.rule()
    topic = say.topic()
    for earlier in range(say.randint(1, 2)):
        if earlier:
            sheet.line("-----Original Message-----")
        sheet.row(("From:", say.person()), (0, 90))
        sheet.row(
            ("Sent:", f"{say.day('%A, %B %d, %Y')} {say.randint(1, 5)}:{say.randint(10, 59)} PM"), (0, 90)
        )
        sheet.row(("To:", f"{say.person()}; {say.choice(('office', 'team', 'sales'))}@example.com"), (0, 90))
        sheet.row(("Subject:", topic if earlier else f"RE: {topic}"), (0, 90))
        sheet.skip()
        sheet.paragraph(f"{say.prose(1, 3)} Thanks.")


def resume(sheet: Sheet, say: Wording) -> None:
    sheet.centre(say.choice(("CURRICULUM VITAE", "BIOGRAPHICAL SKETCH")), bold=True, scale=1.3)
    sheet.centre(f"{say.person()}, Ph.D.")
    year, subject = say.randint(1965, 1980), say.choice(SUBJECTS)
    sections = {
        "EDUCATION": [f"{degree}, {subject}" for degree in ("B.S.", "M.S.", "Ph.D.")],
        "RESEARCH AND PROFESSIONAL EXPERIENCE": [
            f"{post}, Department of {subject}" for post in say.sample(POSTS, 4)
        ],
        "HONORS AND AWARDS": say.sample(
            ("Graduate Fellowship", "Teaching Award", "Research Career Award"), 2
        ),
    }
    for heading, entries in sections.items():
        sheet.skip()
        sheet.line(heading, bold=True)
        sheet.rule()
        for entry in entries:
            start, year = year, year + say.randint(1, 4)
            sheet.row((f"{start}-{year}", entry), (0, 80))
            sheet.line(f"{say.choice(BRANDS)} University, Anytown", indent=80)
    sheet.skip()
    sheet.line("SELECTED PUBLICATIONS", bold=True)
    for volume in sorted(say.sample(range(1, 90), 3)):
        sheet.line(f"Doe, J. and Roe, R. J. Example {subject} {volume}:{say.randint(1, 900)}, {year}.")


def form(sheet: Sheet, say: Wording) -> None:
    sheet.centre(
        f"{say.choice(('SERVICE', 'RECORDS', 'SAMPLE', 'CHANGE'))} REQUEST FORM", bold=True, scale=1.4
    )
    sheet.centre("Please print or type, and complete all sections")
    sheet.skip()
    half = (sheet.right - sheet.margin) / 2

    def boxes(*names: str) -> None:
        for column, name in enumerate(names):
            sheet.box(sheet.margin + column * half, half, sheet.size * 3.75)
            sheet.put(sheet.margin + column * half + 4, f"{name}:", scale=0.85)
        sheet.skip(3)

    fields = say.sample(FIELDS, 8)
    for pair in zip(fields[::2], fields[1::2], strict=True):
        boxes(*pair)
    sheet.skip()
    sheet.line("Check all that apply:", bold=True)
    for option in say.sample(("New", "Revision", "Urgent", "Return to sender", "Other (specify)"), 4):
        sheet.skip(0.5)
        sheet.box(sheet.margin, 12, 12)
        sheet.line(f"{option} {'_' * 24}", indent=22)
    sheet.skip(2)
    boxes("Requested by", "Date")
    boxes("Approved by", "Signature")
    sheet.y = HEIGHT - sheet.margin
    sheet.line(f"Form {say.randint(100, 999)} (Rev. {say.day('%m/%y')})", scale=0.8)


def budget(sheet: Sheet, say: Wording) -> None:
    sheet.centre(say.company().upper(), bold=True)
    sheet.centre(f"{say.day('%Y')} OPERATING BUDGET", bold=True)
    sheet.centre("(Dollars in thousands)")
    columns = (0, 170, 245, 320, 395)
    for section in say.sample(("Administration", "Marketing", "Research", "Operations"), say.randint(2, 3)):
        sheet.skip(1.5)
        sheet.row((section, "Budget", "Actual", "Forecast", "Variance"), columns, bold=True)
        sheet.rule()
        rows = {
            cost: [say.randint(20, 900) for _ in range(3)] for cost in say.sample(COSTS, say.randint(5, 8))
        }
        rows["Total expenses"] = [sum(column) for column in zip(*rows.values(), strict=True)]
        for cost, sums in rows.items():
            sheet.row((cost, *(f"{amount:,}" for amount in (*sums, sums[0] - sums[1]))), columns)


def questionnaire(sheet: Sheet, say: Wording) -> None:
    sheet.centre("CUSTOMER SURVEY QUESTIONNAIRE", bold=True, scale=1.2)
    sheet.paragraph("Please circle one answer for each question.")
    questions = {
        "How satisfied are you with {}?": ("Very satisfied", "Somewhat satisfied", "Not at all satisfied"),
        "Have you ever heard of {}?": ("Yes", "No", "Don't know"),
        "How would you rate {}?": ("Excellent", "Good", "Fair", "Poor"),
    }
    for number, topic in enumerate(say.sample(TOPICS, say.randint(5, 6)), 1):
        question = say.choice(list(questions))
        sheet.line(f"{number}. {question.format(topic)}")
        for code, answer in enumerate(questions[question], 1):
            sheet.row((answer, f"{'.' * 16} {code}"), (60, 230))
        sheet.skip()


def continuation(sheet: Sheet, say: Wording, number: int) -> None:
    sheet.centre(f"- {number} -")
    sheet.skip(2)
    for _ in range(say.randint(3, 6)):
        sheet.paragraph(say.prose(3, 4))


KINDS: dict[str, Callable[[Sheet, Wording], None]] = {
    kind.__name__: kind for kind in (invoice, letter, memo, email, resume, form, budget, questionnaire)
}
