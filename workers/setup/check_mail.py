"""What `doctor` checks for Office files and mailboxes."""

from collections.abc import Iterator

from pipelines.formats import media_types
from pipelines.formats.office_converter import INSTALL_COMMAND, find_converter
from workers.config.settings import Settings
from workers.intake.mail_server import connected
from workers.setup.finding import Finding
from workers.storage.stores import open_store


def check_libreoffice() -> Iterator[Finding]:
    if all(map(find_converter, media_types.OFFICE)):
        yield Finding("libreoffice", "ok", f"{find_converter()} converts Office files")
    else:
        detail = "not installed in full, so Office files wait for a person"
        yield Finding("libreoffice", "warning", detail, f"Run `{INSTALL_COMMAND}`.")


def check_mailbox(name: str, settings: Settings) -> Iterator[Finding]:
    """Does what a poll does, but takes, marks and moves no message."""
    check, mailbox = f"mailbox {name}", settings.mailboxes[name]
    with connected(name, mailbox, open_store(settings.state, settings)) as server:
        if newest := next(server.uids(), None):
            server.fingerprint(newest)
        moves = f", which are moved to {server.target}" if mailbox.move_to else ""
        yield Finding(check, "ok", f"{server.count} messages in {server.folder}{moves}")
        if not server.can_mark:
            detail = f"{server.folder} is read-only, so messages are taken but not marked as read"
            yield Finding(check, "warning", detail, "Let this user write in the folder.")
        yield from (Finding(check, "warning", f"The server says: {alert}") for alert in server.alerts)
