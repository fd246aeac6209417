"""The server that `mailto:` destinations send through. docs/routing.md says what each setting is for."""

from collections.abc import Iterator, Sequence
from email.utils import parseaddr
from typing import Annotated
from urllib.parse import unquote, urlsplit

from pydantic import AfterValidator, Field, PositiveFloat, SecretStr

from pipelines.domain.strict import ConfigPath, Strict
from pipelines.routing.conditions import Location
from pipelines.routing.mailto import ADDRESS, MAILTO, is_mail
from pipelines.routing.route import Route
from workers.config.mailboxes import Mailboxes


def _check_url(url: str) -> str:
    parts = urlsplit(url)
    if parts.scheme not in ("smtps", "smtp") or not parts.hostname or parts.port == 0:
        raise ValueError("must look like smtps://user@mail.example.org")
    if parts.password is not None:
        raise ValueError("may not hold the password; give that in SCANROUTE_SMTP__PASSWORD")
    return url


def _check_sender(sender: str) -> str:
    if not sender.isprintable() or not ADDRESS.fullmatch(parseaddr(sender)[1]):
        raise ValueError("must look like post@example.org or Mailroom <post@example.org>")
    return sender


class Smtp(Strict):
    url: Annotated[str, AfterValidator(_check_url)]
    sender: Annotated[str, AfterValidator(_check_sender)] = Field(alias="from")
    # Only the deliver role needs it, so a config without it still loads.
    password: SecretStr | None = None
    ca_file: ConfigPath | None = None
    max_megabytes: PositiveFloat = 25

    @property
    def user(self) -> str:
        return unquote(urlsplit(self.url).username or "")

    @property
    def sender_address(self) -> str:
        return parseaddr(self.sender)[1]


def mail_problems(
    routes: Sequence[Route], smtp: Smtp | None, mailboxes: Mailboxes
) -> Iterator[tuple[Location, str]]:
    polled = {MAILTO + box.user.casefold() for box in mailboxes.values() if box.folder.upper() == "INBOX"}
    for index, route in enumerate(routes):
        for position, template in enumerate(route.to):
            where = ("routes", index, "to", position)
            if is_mail(template) and not smtp:
                yield where, "sending mail needs `smtp: {url: smtps://user@host, from: name@example.org}`"
            elif template.casefold() in polled:
                yield where, "this mailbox is polled, so each document would come back for ever"
