"""What `doctor` checks for Office files, mailboxes and the SMTP server."""

import re
from collections.abc import Iterator

from pipelines.domain.options import Limits
from pipelines.formats import media_types
from pipelines.formats.confinement import can_confine
from pipelines.formats.office_converter import INSTALL_COMMAND, find_converter, works
from pipelines.routing.mailto import ADDRESS, MAILTO, is_mail
from workers.config.settings import Settings
from workers.delivery.smtp_session import MailRefused, smtp_session
from workers.intake.mail_server import connected
from workers.setup.finding import Finding
from workers.storage.stores import open_store


def check_libreoffice() -> Iterator[Finding]:
    program = find_converter()
    if not (program and all(map(find_converter, media_types.OFFICE)) and works(program, Limits())):
        detail = "not installed in full, so Office files wait for a person"
        yield Finding("libreoffice", "warning", detail, f"Run `{INSTALL_COMMAND}`.")
    elif not can_confine():
        detail = f"{program} converts Office files, but this system cannot keep it from your other files"
        yield Finding("libreoffice", "warning", detail, "Use Linux 5.13 or later, with Landlock switched on.")
    else:
        yield Finding("libreoffice", "ok", f"{program} converts Office files")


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


def check_smtp(settings: Settings) -> Iterator[Finding]:
    """Signs in and names each fixed recipient, but sends nothing."""
    if not settings.smtp:
        return
    templates = " ".join(
        to.removeprefix(MAILTO) for route in settings.routes for to in route.to if is_mail(to)
    )
    with smtp_session(settings.smtp) as session:
        yield Finding("smtp", "ok", f"connected to {settings.smtp.url}")
        for address in dict.fromkeys(filter(ADDRESS.fullmatch, re.split("[,; ]", templates))):
            try:
                session.offer(address)
            except MailRefused as refusal:
                yield Finding("smtp", "failed", f"{address}: {refusal}", "Its documents would go to review.")
