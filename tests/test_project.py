"""Rules of the project that a linter does not check."""

import re
from collections import Counter
from pathlib import Path

import pytest

from workers.config.settings import Settings

ROOT = Path(__file__).parents[1]
PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("pipelines/**/*.md")]


def prose_of(page):
    return re.sub(r"(?ms)^```.*?^```", "", page.read_text())


def anchors_of(page):
    headings = re.findall(r"(?m)^#+ (.+)", prose_of(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_no_two_classes_share_a_name():
    sources = [path.read_text() for top in ("pipelines", "workers") for path in (ROOT / top).rglob("*.py")]
    names = Counter(name for source in sources for name in re.findall(r"(?m)^class (\w+)", source))
    assert [name for name, count in names.items() if count > 1] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_every_link_in_the_manual_leads_somewhere(page):
    broken = []
    for link in re.findall(r"\]\((?!https?:)([^)\s]+)\)", prose_of(page)):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors_of(target)):
            broken.append(link)
    assert broken == []


def test_the_reference_names_every_setting():
    reference = (ROOT / "docs/configuration.md").read_text()
    assert [key for key in Settings.model_fields if key != "folder" and f"`{key}" not in reference] == []


def test_the_reference_names_every_command():
    from workers.cli.main import COMMANDS

    reference = (ROOT / "docs/commands.md").read_text()
    names = [command.__name__.replace("_", "-") for commands in COMMANDS.values() for command in commands]
    assert [name for name in names if f"`{name}" not in reference] == []
