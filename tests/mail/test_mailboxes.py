import json
import shutil
import subprocess
import threading
import uuid
from contextlib import nullcontext
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qs

import pytest
from imapclient import SEEN, IMAPClient
from imapclient.exceptions import IMAPClientAbortError, IMAPClientError

from pipelines.domain.errors import UsageError
from tests.mail.dovecot import PASSWORD, dovecot
from tests.mail.files import eml
from tests.support.fleet import Site
from workers.config.load import load_settings
from workers.domain.decision import Decision
from workers.domain.upload import Upload
from workers.intake import mail_server
from workers.intake.mail_server import MailboxFailed, MailServer
from workers.intake.mailbox import MailboxPoller
from workers.setup.check_mail import check_mailbox
from workers.setup.finding import examine
from workers.state.state import open_state
from workers.storage.folder import FolderStore
from workers.storage.inbox import open_inbox

MESSAGES = [b"Message-ID: <same@scanner>\r\n" + eml(body=f"Scan {number}") for number in range(3)]


@pytest.fixture(scope="module")
def server():
    with dovecot() as running:
        yield running


class Post:
    """A new mailbox with three messages, and a site that polls it."""

    def __init__(self, server, folder):
        user = f"{uuid.uuid4().hex}@example.org"
        self.url, self.client = f"imaps://{user}@127.0.0.1:{server.port}/Eing%C3%A4nge", server.client(user)
        self.site, self._ca_file = Site(folder), server.ca_file
        self.maildir = server.folder / "mail" / user
        for place in ("inbox", "state"):
            (self.site.data / place).mkdir(parents=True)
        self.client.create_folder("Eingänge")
        self.send(*MESSAGES)
        self.configure()
        self.consumed = []

    def send(self, *messages, to="Eingänge", at=None):
        for message in messages:
            self.client.append(to, message, msg_time=at)

    def check(self):
        return list(examine("mailbox", check_mailbox("post", self.settings)))

    def configure(self, **changes):
        mailbox = {"url": self.url, "password": PASSWORD, "ca_file": self._ca_file} | changes
        self.site.configure(mailboxes={"post": mailbox}, intake={"settle_seconds": 0})
        self.settings = load_settings(self.site.folder / "scanroute.yaml")

    def poll(self):
        MailboxPoller("post", self.settings, open_state(self.settings), nullcontext).poll()

    def claim(self):
        return [
            item
            for item in open_inbox(self.settings.inbox, self.settings).uploads()
            if isinstance(item, Upload)
        ]

    def consume(self):
        """Decides and removes what is in the inbox, as a fleet would. Gives all that ever arrived."""
        inbox, copy = open_inbox(self.settings.inbox, self.settings), self.site.folder / "copy"
        for upload in self.claim():
            assert inbox.fetch(upload, copy)
            self.consumed.append(copy.read_bytes())
            open_state(self.settings).add_decision(Decision(number=1, upload=upload))
            inbox.remove(upload)
        return sorted(self.consumed)

    def count(self, folder, criterion="ALL"):
        self.client.select_folder(folder)
        return len(self.client.search(criterion))


@pytest.fixture
def post(server, tmp_path):
    post = Post(server, tmp_path)
    with post.client:
        yield post


def test_each_message_arrives_once_and_unchanged_even_if_a_person_has_read_it(post):
    post.count("Eingänge")
    post.client.add_flags([1], [SEEN])
    post.poll()
    assert all(key.startswith("mailboxes/post/") for key in post.site.files("inbox"))
    assert (post.consume(), post.count("Eingänge", "SEEN")) == (MESSAGES, 3)
    post.send(later := eml(body="Later"))
    post.poll()
    assert post.consume() == sorted([*MESSAGES, later])


def test_a_renumbered_mailbox_loses_and_doubles_nothing(post):
    post.poll()
    post.consume()
    before = post.client.folder_status("Eingänge")[b"UIDVALIDITY"]
    post.client.delete_folder("Eingänge")
    post.client.create_folder("Eingänge")
    post.send(new := eml(body="New, under an old UID"), *(b"X-Migrated: yes\r\n" + old for old in MESSAGES))
    assert post.client.folder_status("Eingänge")[b"UIDVALIDITY"] != before
    post.poll()
    assert post.consume() == sorted([*MESSAGES, new])


class Killed(BaseException):
    pass


@pytest.mark.parametrize("meanwhile", ["claim", "consume"])
@pytest.mark.parametrize("writes", [2, 3, 4, 5, 13, 14])
def test_a_poller_that_dies_after_any_write_loses_and_doubles_nothing(post, monkeypatch, writes, meanwhile):
    def dying(write):
        def counted(*arguments, **options):
            done.append(write(*arguments, **options))
            if len(done) == writes:
                raise Killed
            return done[-1]

        return counted

    done = []
    post.client.create_folder("Done")
    post.configure(move_to="Done")
    with monkeypatch.context() as patch, pytest.raises(Killed):
        for kind, name in [(FolderStore, "put"), (FolderStore, "create"), (IMAPClient, "move")]:
            patch.setattr(kind, name, dying(getattr(kind, name)))
        post.poll()
    assert post.count("Done") + post.count("Eingänge", "SEEN") <= len(post.site.files("inbox"))
    getattr(post, meanwhile)()
    post.poll()
    assert (post.consume(), post.count("Done"), post.count("Eingänge")) == (MESSAGES, 3, 0)


def test_a_message_is_not_marked_while_the_inbox_cannot_be_written(post):
    (post.site.data / "inbox/mailboxes").write_text("in the way")
    with pytest.raises(OSError):
        post.poll()
    assert post.count("Eingänge", "SEEN") == 0
    (post.site.data / "inbox/mailboxes").unlink()
    post.poll()
    assert post.consume() == MESSAGES


@pytest.mark.parametrize("failure", [IMAPClientError, IMAPClientAbortError])
def test_a_message_that_the_server_fails_on_holds_up_no_other(post, monkeypatch, failure):
    def fetch(client, uids, what, real=IMAPClient.fetch):
        if uids == [1]:
            raise failure("internal error")
        return real(client, uids, what)

    with monkeypatch.context() as patch:
        patch.setattr(IMAPClient, "fetch", fetch)
        for _ in range(2):
            with pytest.raises(MailboxFailed, match=r"message 1 .*internal error"):
                post.poll()
    assert post.consume() == MESSAGES[1:]
    post.poll()
    assert post.consume() == MESSAGES


@pytest.fixture
def downloads(monkeypatch):
    def download(server, uid, real=MailServer.download):
        uids.append(uid)
        return real(server, uid)

    uids = []
    monkeypatch.setattr(MailServer, "download", download)
    return uids


@pytest.mark.parametrize("move_to", [None, "Done"])
def test_a_server_that_is_restored_and_gives_out_old_uids_again_loses_nothing(post, server, move_to):
    post.configure(move_to=move_to)
    subprocess.run(["cp", "-a", post.maildir, backup := post.site.folder / "backup"], check=True)
    post.send(
        *(since := [eml(body=f"Since {number}") for number in range(3)]),
        at=datetime(2026, 1, 1, tzinfo=UTC),
    )
    post.poll()
    shutil.rmtree(post.maildir)
    subprocess.run(["cp", "-a", backup, post.maildir], check=True)
    after = [eml(body=f"After the restore {number}") for number in range(4)]
    with server.client(post.maildir.name) as post.client:
        post.send(*after[:2], since[0], *after[2:])  # one of the lost messages is sent again
        assert post.count("Eingänge") == 8 and post.client.search("ALL") == list(range(1, 9))
        post.poll()
        assert post.consume() == sorted([*MESSAGES, *since, *after])
        assert post.count("Eingänge") == (0 if move_to else 8)


def test_a_message_has_the_same_id_when_a_restored_state_fetches_it_again(post):
    post.poll()
    ids = {upload.id for upload in post.claim()}
    post.consume()
    for area in ("mailboxes", "decisions"):
        shutil.rmtree(post.site.data / "state" / area)
    post.poll()
    assert {upload.id for upload in post.claim()} == ids and len(ids) == 3


def test_a_long_folder_is_searched_in_ranges_and_nothing_is_downloaded_twice(post, monkeypatch, downloads):
    monkeypatch.setattr(mail_server, "SEARCHED_AT_ONCE", 2)
    post.send(*(more := [eml(body=f"More {number}") for number in range(4)]))
    post.poll()
    post.count("Eingänge")
    post.client.delete_messages([6, 7])
    post.client.expunge()
    post.poll()
    assert (post.consume(), downloads) == (sorted([*MESSAGES, *more]), list(range(1, 8)))


def test_the_position_of_release_0_2_0_is_believed(post, downloads):
    validity = post.client.folder_status("Eingänge")[b"UIDVALIDITY"]
    position = {"format": 1, "folder": f"{post.url} {validity} None", "last_uid": 2, "failed_uids": []}
    open_state(post.settings).store.put("mailboxes/post/position.json", json.dumps(position).encode())
    post.poll()
    post.poll()
    assert (post.consume(), downloads) == (MESSAGES[2:], [3])


def test_a_move_that_is_refused_is_reported_and_done_later_with_no_second_download(post, downloads):
    post.client.create_folder("Closed")
    post.configure(move_to="Closed")
    assert [(one.status, "may not add" in one.detail) for one in post.check()] == [("failed", True)]
    for _ in range(2):
        with pytest.raises(MailboxFailed, match="cannot be moved to Closed"):
            post.poll()
    assert post.consume() == MESSAGES
    post.configure(move_to="Done")
    post.poll()
    assert (downloads, post.count("Done"), post.consume()) == ([1, 2, 3], 3, MESSAGES)


def test_a_read_only_folder_is_read_and_doctor_says_what_cannot_be_done(post):
    post.client.create_folder("ReadOnly")
    post.send(*MESSAGES, to="ReadOnly")
    post.configure(url=(url := post.url.replace("Eing%C3%A4nge", "ReadOnly")))
    assert [finding.status for finding in post.check()] == ["ok", "warning"]
    post.poll()
    assert post.consume() == MESSAGES
    post.configure(url=url, move_to="Done")
    assert [(one.status, "may not remove" in one.detail) for one in post.check()] == [("failed", True)]


def test_folders_are_named_with_slashes_whatever_the_servers_prefix_and_separator(tmp_path):
    namespace = "namespace inbox {\n inbox = yes\n prefix = INBOX.\n separator = .\n}"
    with dovecot(namespace) as server, server.client("post") as client:
        client.append("INBOX", MESSAGES[0])
        mailbox = {
            "url": f"imaps://post@127.0.0.1:{server.port}",
            "password": PASSWORD,
            "ca_file": server.ca_file,
        }
        site = Site(tmp_path, mailboxes={"post": mailbox | {"move_to": "Done/2026"}})
        (site.data / "inbox").mkdir(parents=True)
        settings = load_settings(site.folder / "scanroute.yaml")
        assert next(check_mailbox("post", settings)).detail.endswith("moved to INBOX.Done.2026")
        MailboxPoller("post", settings, open_state(settings), nullcontext).poll()
        assert client.select_folder("INBOX.Done.2026")[b"EXISTS"] == len(site.files("inbox")) == 1


def test_exchanges_stand_in_for_a_message_stays_on_the_server(post, downloads):
    subject = "Retrieval using the IMAP4 protocol failed for the following message: 4"
    post.send(f"From: Microsoft Exchange Server\r\nSubject: {subject}\r\n\r\nSorry\r\n".encode())
    post.configure(move_to="Done")
    for _ in range(2):
        with pytest.raises(MailboxFailed, match="message 4 stays on the server: Exchange"):
            post.poll()
    assert (post.consume(), post.count("Eingänge", "UNSEEN"), downloads) == (MESSAGES, 1, [1, 2, 3])


def test_the_servers_reason_for_refusing_a_sign_in_is_shown_and_the_password_is_not_blamed(tmp_path):
    refusal = "passdb {\n driver = static\n args = nopassword nologin=y reason=Account_suspended\n}"
    with dovecot(refusal) as server:
        mailbox = {
            "url": f"imaps://post@127.0.0.1:{server.port}",
            "password": PASSWORD,
            "ca_file": server.ca_file,
        }
        settings = load_settings(Site(tmp_path, mailboxes={"post": mailbox}).folder / "scanroute.yaml")
        with pytest.raises(MailboxFailed, match="Account_suspended") as failure:
            list(check_mailbox("post", settings))
    assert "PASSWORD" not in str(failure.value)


def test_messages_from_before_since_are_left_alone(post):
    post.configure(since="2999-01-01")
    post.poll()
    assert (post.consume(), post.count("Eingänge", "SEEN")) == ([], 0)


def test_oauth_with_its_refresh_tokens_and_starttls(post, server):
    class Provider(BaseHTTPRequestHandler):
        def do_POST(self):
            form = parse_qs(self.rfile.read(int(self.headers["Content-Length"])).decode())
            is_right = form["client_secret"] == ["right"]
            answer = {"access_token": PASSWORD}
            if form["grant_type"] == ["refresh_token"]:  # each can be used once
                is_right = form["refresh_token"] == refresh_tokens[-1:]
                refresh_tokens.extend([f"token-{len(refresh_tokens)}"] * is_right)
                answer["refresh_token"] = refresh_tokens[-1]
            self.send_response(200 if is_right else 401)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            answer = answer if is_right else {"error": "invalid_client", "error_description": "It expired."}
            self.wfile.write(json.dumps(answer).encode())

    refresh_tokens = ["token-0"]
    url = post.url.replace("imaps:", "imap:").replace(f":{server.port}/", f":{server.plain_port}/")
    with HTTPServer(("127.0.0.1", 0), Provider) as provider:
        threading.Thread(target=provider.serve_forever, args=(0.05,), daemon=True).start()
        oauth = {"token_url": f"http://127.0.0.1:{provider.server_port}/", "client_id": "scanroute"}
        post.configure(url=url, password=None, oauth=oauth | {"client_secret": "wrong"})
        with pytest.raises(MailboxFailed, match=r"invalid_client\. It expired"):
            post.poll()
        post.configure(url=url, password=None, oauth=oauth | {"client_secret": "right"})
        post.poll()
        post.configure(url=url, oauth=oauth | {"client_secret": "right", "refresh_token": "token-0"})
        for _ in range(3):
            post.poll()
        provider.shutdown()
    assert len(refresh_tokens) == 4 and not any(
        b"token-" in body for body in post.site.files("state").values()
    )
    assert post.consume() == MESSAGES


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"password": None}, "Set SCANROUTE_MAILBOXES__POST__PASSWORD"),
        ({"password": "wröng"}, "sign-in was refused"),
        ({"ca_file": None}, "certificate is not trusted"),
    ],
)
def test_a_mailbox_that_cannot_be_opened_names_the_cause(post, change, cause):
    assert post.check()[0].detail == "3 messages in Eingänge"
    post.configure(**change)
    with pytest.raises(MailboxFailed, match=cause):
        post.poll()


@pytest.mark.parametrize(
    "mailbox",
    [
        {"url": "imaps://a:hush@127.0.0.1"},
        {"url": "pop3://a@127.0.0.1"},
        {"url": "imaps://a@127.0.0.1", "move_to": "inbox"},
    ],
)
def test_a_wrong_mailbox_is_refused_without_showing_a_password(tmp_path, mailbox):
    with pytest.raises(UsageError, match=r"mailboxes\.post") as refusal:
        load_settings(Site(tmp_path, mailboxes={"post": mailbox}).folder / "scanroute.yaml")
    assert "hush" not in str(refusal.value)
