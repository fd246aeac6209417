"""The manual's example of a mailroom's config."""

from pathlib import Path

import scanroute
from tests.mail.files import OTHER_IBAN, cii
from workers.config.load import load_settings

CONFIG = Path(__file__).parents[2] / "docs/mailroom/scanroute.yaml"


def test_the_example_needs_only_the_secrets_that_it_names(monkeypatch):
    for name in ("MAILBOXES__INVOICES__PASSWORD", "SMTP__PASSWORD", "CONSOLE__OIDC__CLIENT_SECRET"):
        assert f"SCANROUTE_{name}" in CONFIG.read_text()
        monkeypatch.setenv(f"SCANROUTE_{name}", "secret")
    load_settings(CONFIG).console.check_sign_in()


def test_the_example_routes_with_the_starter_as_its_comments_say(tmp_path):
    files = {
        "1-booked.xml": cii(),
        "2-repeated.xml": cii(lines=2),
        "3-foreign.xml": cii("RE-2").replace(b">EUR<", b">SEK<"),
        "4-other-account.xml": cii("RE-3", iban=OTHER_IBAN),
    }
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    booked, repeated, foreign, suspect = scanroute.classify(tmp_path, config=CONFIG)
    assert booked.destinations[0].startswith("s3://mail-erp/uk/70012/")
    assert (repeated.rule, foreign.rule, suspect.outcome) == ("repeated", "foreign", "review")
