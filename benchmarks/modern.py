"""Prints present-day documents with Chromium, for `scanroute evaluate`: `python -m benchmarks.modern OUT`.

No model is trained or tuned on these templates. Each document is saved as a PDF and as a 200 dpi scan.
"""

import shutil
import sys
from pathlib import Path
from random import Random

import pypdfium2
from jinja2 import Template
from playwright.sync_api import sync_playwright

EACH = 12
STYLE = """<style>
body { margin: 56px } .right { text-align: right } .accent { color: #7c3aed }
.split { display: flex; justify-content: space-between; align-items: start; gap: 20px }
.panel { background: #eef0f6; padding: 14px; border-radius: 8px }
table { width: 100%; border-collapse: collapse; margin: 20px 0 } td, th { padding: 7px; text-align: left }
.striped tr:nth-child(odd) { background: #f1f1f1 } .ruled tr { border-bottom: 1px solid #888 }
.boxed td, .boxed th { border: 1px solid } footer { position: fixed; bottom: 40px; font-size: 11px }
</style>"""
PEOPLE = ("Alex Example", "Sam Sample", "Kim Placeholder", "Robin Roe")
PROSE = (
    "The building works begin on the first of next month, and the side entrance stays shut until they end.",
    "I was sorry to hear that the parcel came damaged. A replacement is on its way at no cost to you.",
    "After four happy years I have decided to move on, and my last working day will be the thirtieth.",
    "Could we move Thursday's visit to the afternoon? The morning train has been cancelled again.",
    "Your cover renews automatically. Should you prefer to leave, tell us at least ten days beforehand.",
)


def html_of(template: Path, number: int) -> str:
    random = Random(f"{template.stem} {number}")
    font = f"{random.randint(12, 15)}px/1.5 {random.choice(('Arial', 'Verdana', 'Times'))}"
    body = Template(template.read_text(encoding="utf-8")).render(
        layout=number % 3,
        person=random.choice(PEOPLE[:2]),
        other=random.choice(PEOPLE[2:]),
        firm=random.choice(("Fictive Works Ltd", "Nonesuch & Daughters", "Imagined Energy")),
        place=f"{random.randint(1, 90)} Nowhere Lane<br>Sampleton SA1 2MP",
        day=random.choice(("3 February 2026", "11/04/2025", "Sep 9, 2024")),
        number=random.randint(1000, 9999),
        prose=random.sample(PROSE, random.randint(2, 5)),
        money=lambda: f"€{random.randint(900, 200000) / 100:,.2f}",
        some=lambda items, fewest, most: random.sample(items, random.randint(fewest, most)),
    )
    return f'<!doctype html>{STYLE}<body style="font: {font}">{body}'


def main(out: Path) -> None:
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        for template in sorted(Path(__file__).with_name("modern_pages").glob("*.html")):
            for number in range(EACH):
                page.set_content(html_of(template, number))
                file = out / template.stem / f"{number}.pdf"
                page.pdf(path=file, format="A4", print_background=True, page_ranges="1")
                with pypdfium2.PdfDocument(file) as document:
                    document[0].render(scale=200 / 72).to_pil().save(file.with_suffix(".jpg"))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
