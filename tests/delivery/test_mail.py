import email
import email.policy
import json
from contextlib import nullcontext
from datetime import UTC, datetime
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pipelines.domain.errors import UsageError
from pipelines.domain.fields import FieldValue
from pipelines.domain.record import Mail, Record
from pipelines.domain.result import DocumentResult
from tests.support.smtp import smtp_server
from workers.config.file import ConfigFile
from workers.config.load import settings_from
from workers.delivery.breaker import Breaker, DestinationFailing
from workers.delivery.destinations import Destinations
from workers.delivery.mail_message import MailFile, document_mail
from workers.delivery.mailer import Undeliverable
from workers.delivery.plan import plan, route_result
from workers.delivery.writer import DeliveryWriter
from workers.domain.upload import Upload
from workers.setup.check_mail import check_smtp
from workers.state.state import open_state
from workers.storage.stores import establish

ID, PDF = "0123456789abcdef01234567", b"%PDF-1.7\n.\n\xff" * 200
ROUTES = [
    {"when": {"label": "letter"}, "to": "mailto:legal@example.org", "include": "fields"},
    {"when": {"label": "memo"}, "to": ["MAILTO: staff@example.org, legal@example.org", "memos/"]},
    {"when": {"label": "form"}, "to": ["mailto:gone@example.org", "forms/"]},
    {
        "when": {"label": "invoice", "fields": {"recipient": {"in": "staff"}}},
        "to": "mailto:{recipient.email}",
    },
    {"to": "rest/"},
]
STAFF = "name,email\nAnna Meier,anna@example.org; desk@example.org\nBen Roth,\n"


def configured(folder, smtp, routes=ROUTES, **more):
    (folder / "staff.csv").write_text(STAFF)
    config = {"routes": routes, "smtp": smtp, "lists": {"staff": "staff.csv"}} | more
    return settings_from(ConfigFile(folder / "c.yaml", json.dumps(config).encode()))


def decided(config, label, earlier=None, key="scan 1.pdf", mail=None, **values):
    fields = {
        name: FieldValue(value=value, sure=True, confidence=1, source="text")
        for name, value in values.items()
    }
    record = Record(
        id=ID,
        source="s",
        sha256="0",
        outcome="routed",
        label=label,
        reason="",
        pages=1,
        fields=fields,
        mail=mail,
    )
    upload = Upload(id=ID, inbox=config.inbox, key=key, size=1, uploaded_at=datetime.now(UTC))
    return plan(config, upload, [route_result(config.routes, DocumentResult(record=record), key)], earlier)


class Mailroom:
    def __init__(self, folder, smtp):
        self.config = configured(folder, smtp)
        establish(self.config.state, self.config)
        self.state, self.latest = open_state(self.config), None

    def decide(self, label, **values):
        self.latest = decided(self.config, label, self.latest, **values)
        self.state.add_decision(self.latest)
        return self

    def deliver(self):
        """One attempt, by a worker that has just started."""
        destinations = Destinations(self.config, self.state.store, Breaker(2))
        contents = SimpleNamespace(of=lambda *_: nullcontext((PDF, "application/pdf")))
        claim = SimpleNamespace(check=lambda: None, writing_to=nullcontext, job=self.latest)
        DeliveryWriter(self.state, destinations, contents, claim, self.latest, first_try=False).carry_out()


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with smtp_server(tmp_path_factory.mktemp("smtp")) as postbox:
        yield postbox


@pytest.fixture
def postbox(server):
    server.received.clear()
    return server


@pytest.fixture
def room(postbox, tmp_path):
    return Mailroom(tmp_path, postbox.settings)


def subjects(postbox, name):
    return [message["Subject"] for message in postbox.to(f"{name}@example.org")]


def test_a_document_is_mailed_once_with_a_summary(room, postbox):
    room.decide("letter", deadline="2026-12-22").deliver()
    room.deliver()
    (message,) = postbox.to("legal@example.org")
    assert (message["Subject"], message["From"]) == ("Letter: scan 1.pdf", "Mailroom <post@example.org>")
    assert "Deadline: 2026-12-22" in message.get_body().get_content()
    files = {file.get_filename(): file.get_content() for file in message.iter_attachments()}
    assert files[f"scan 1-{ID}.pdf"] == PDF and f"scan 1-{ID}.pdf.json" in files
    assert room.latest.records[0].destinations == ("mailto:legal@example.org",)


def test_a_busy_server_is_tried_again_and_holds_up_no_other_destination(room, postbox, tmp_path):
    postbox.answers = ["451 4.7.1 Try later"]
    with pytest.raises(DestinationFailing, match=r"451 4\.7\.1"):
        room.decide("memo", deadline="2026-12-22").deliver()
    assert list((tmp_path / "memos").glob("*.pdf")) and len(postbox.received) == 1
    room.deliver()
    assert subjects(postbox, "staff") == subjects(postbox, "legal") == ["Memo: scan 1.pdf"]
    message = postbox.received[0][1]
    assert len(list(message.iter_attachments())) == 1 and "2026-12-22" not in message.get_body().get_content()


def test_a_message_whose_answer_was_lost_comes_again_with_the_same_id(room, postbox):
    postbox.answers = ["hang up"]
    with pytest.raises(DestinationFailing):
        room.decide("letter").deliver()
    room.deliver()
    first, second = postbox.to("legal@example.org")
    assert first["Message-ID"] == second["Message-ID"]


def test_a_correction_follows_its_message_and_a_withdrawal_is_a_notice_sent_once(room, postbox):
    for label in ("letter", "memo", "report", "budget", "letter"):
        room.decide(label).deliver()
    assert subjects(postbox, "staff") == ["Memo: scan 1.pdf", "Withdrawn: Memo: scan 1.pdf"]
    first, corrected, notice, again = postbox.to("legal@example.org")
    assert (corrected["Subject"], corrected["In-Reply-To"]) == (
        "Corrected: Memo: scan 1.pdf",
        first["Message-ID"],
    )
    assert notice["In-Reply-To"] == corrected["Message-ID"] and not list(notice.iter_attachments())
    assert again["Subject"] == first["Subject"] and again["Message-ID"] != first["Message-ID"]


@pytest.mark.parametrize(("answer", "notices"), [("hang up", 1), ("554 5.7.1 No", 0), (None, 0)])
def test_only_who_may_have_got_a_document_gets_a_notice(room, postbox, answer, notices):
    room.decide("letter")
    if answer:
        postbox.answers = [answer]
        with pytest.raises((DestinationFailing, Undeliverable)):
            room.deliver()
    room.decide("report").deliver()
    assert subjects(postbox, "legal").count("Withdrawn: Letter: scan 1.pdf") == notices


def test_an_unknown_recipient_is_refused_for_good_before_anything_is_written(room, tmp_path):
    with pytest.raises(Undeliverable, match=r"^the SMTP server refused the recipient \(550 5\.1\.1\)$"):
        room.decide("form").deliver()
    assert not (tmp_path / "forms").exists()
    assert [finding.status for finding in check_smtp(room.config)] == ["ok", "failed"]


@pytest.mark.parametrize(
    ("ours", "theirs", "cause"), [(0.001, 10**6, "max_megabytes"), (25, 1000, "too large")]
)
def test_a_message_that_is_too_large_is_refused_for_good(tmp_path, ours, theirs, cause):
    with smtp_server(tmp_path, "smtp", data_size_limit=theirs) as postbox:
        room = Mailroom(tmp_path, postbox.settings | {"max_megabytes": ours})
        with pytest.raises(Undeliverable, match=cause):
            room.decide("letter").deliver()


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"password": "wrong"}, "sign-in"),
        ({"password": None}, "SCANROUTE_SMTP__PASSWORD"),
        ({"ca_file": None}, "CERTIFICATE"),
    ],
)
def test_a_fault_of_the_config_keeps_the_document_waiting(postbox, tmp_path, change, cause):
    with pytest.raises(DestinationFailing, match=cause):
        Mailroom(tmp_path, postbox.settings | change).decide("letter").deliver()
    assert not postbox.received


def test_a_document_that_comes_back_by_mail_is_not_sent_round_again(room, postbox):
    with pytest.raises(Undeliverable, match="bounced"):
        room.decide("letter", key=f"bounce.eml/scan 1-{ID}.pdf", mail=Mail()).deliver()
    assert not postbox.received


def test_a_list_gives_the_addresses(room, postbox):
    room.decide("invoice", recipient="Anna Meier").deliver()
    assert [to for to, _ in postbox.received] == [["anna@example.org"], ["desk@example.org"]]
    with pytest.raises(Undeliverable, match="no valid address"):
        room.decide("invoice", recipient="Ben Roth").deliver()


SMTP = {"url": "smtps://post@mail.example.org", "from": "post@example.org"}


@pytest.mark.parametrize(
    ("to", "more", "cause"),
    [
        ("mailto:x", {}, "mailto:name@example.org"),
        ("mailto:a@example.org?bcc=b@example.org", {}, "nothing after it"),
        ("mailto:{recipient}@example.org", {}, "no document may choose"),
        ("mailto:{issuer.email}", {}, "column of a list"),
        ("mailto:a@example.org", {"smtp": None}, "needs `smtp"),
        (
            "mailto:a@example.org",
            {"smtp": SMTP | {"url": "smtps://a:b@example.org"}},
            "may not hold the password",
        ),
        (
            "mailto:a@example.org",
            {"mailboxes": {"a": {"url": "imaps://a%40example.org@example.org"}}},
            "for ever",
        ),
        ("out/", {"review": "mailto:a@example.org"}, "only a route can send mail"),
    ],
)
def test_a_wrong_config_is_refused_with_the_cause(tmp_path, to, more, cause):
    with pytest.raises(UsageError, match=cause):
        configured(tmp_path, **{"smtp": SMTP, "routes": [{"to": to}]} | more)


HOSTILE = st.lists(
    st.sampled_from(
        ["\r\n", "Bcc: eve@example.org", "=?utf-8?q?=0ABcc:_x?=", '";', "\u2028", "é", "=", "?", "a" * 90]
    )
    | st.text(max_size=4),
    min_size=1,
    max_size=6,
).map("".join)


@settings(max_examples=50)
@given(HOSTILE)
def test_a_file_name_or_a_value_stays_text_in_every_header(text):
    config = settings_from(
        ConfigFile(Path("/site/c.yaml"), json.dumps({"routes": ROUTES[:1], "smtp": SMTP}).encode())
    )
    decision = decided(config, "letter", key=f"{text}.pdf", issuer=text)
    raw = document_mail(
        config.smtp, decision, decision.deliveries[0], [MailFile(text, PDF, "application/pdf")], None
    )
    message = email.message_from_bytes(raw, policy=email.policy.default)
    assert raw.isascii() and max(map(len, raw.split(b"\r\n"))) < 999
    assert message["To"] == "legal@example.org" and not any(part["Bcc"] for part in message.walk())
    assert message["Subject"].isprintable()
    assert [file.get_content() for file in message.iter_attachments()] == [PDF]
