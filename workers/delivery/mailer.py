"""Delivers to `mailto:` destinations. A message cannot be taken back, so each has receipts of its own."""

import hashlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from pipelines.routing.mailto import MAILTO, NO_ADDRESS
from workers.config.smtp import Smtp
from workers.delivery.breaker import DestinationFailing
from workers.delivery.contents import FileContents
from workers.delivery.destinations import Destinations
from workers.delivery.mail_message import MailFile, document_mail, withdrawal_notice
from workers.delivery.smtp_session import MailRefused, smtp_session
from workers.domain.decision import Decision, Delivery
from workers.queue.claim import Claim
from workers.state.lookup import ID
from workers.state.state import State

# What base64 and its line ends make of a file's size.
GROWTH = 78 / 57


class Undeliverable(Exception):
    """The document needs a person, since its mail can never be sent."""

    def __init__(self, delivery: Delivery, why: str) -> None:
        super().__init__(why)
        self.delivery = delivery


@dataclass(frozen=True)
class Mailer:
    """One attempt at one decision. `act` is called before anything is sent."""

    state: State
    destinations: Destinations
    contents: FileContents
    claim: Claim
    decision: Decision
    act: Callable[[], None]

    def send(self, delivery: Delivery, earlier: Sequence[Decision]) -> None:
        """Raises Undeliverable."""
        try:
            self._send(delivery, earlier)
        except MailRefused as refusal:
            self._note(delivery, "refused")
            raise Undeliverable(delivery, str(refusal)) from None
        self.state.add_receipt(self.decision.upload.id, delivery.since, delivery)

    def _send(self, delivery: Delivery, earlier: Sequence[Decision]) -> None:
        if delivery.recipient == NO_ADDRESS:
            raise MailRefused("the list gives no valid address for it")
        if self._has_come_back(delivery):
            raise MailRefused("it came by e-mail under a name that scanroute gave it, so it may have bounced")
        self.destinations.check_open(MAILTO, delivery.files[0].key)
        _, replaces = self._in_mailboxes(earlier).get(delivery.addresses[-1], (None, None))
        message = document_mail(self._smtp, self.decision, delivery, self._attachments(delivery), replaces)
        self._post(delivery, message, before_data=lambda: self._note(delivery, "offered"))

    def send_notices(self, earlier: Sequence[Decision]) -> None:
        """To each address that may have got a document that is no longer for it."""
        if not self.destinations.smtp:  # mail was given up, and must not hold up the new destinations
            return
        wanted = {delivery.addresses[-1] for delivery in self.decision.deliveries}
        for address, (decision, old) in self._in_mailboxes(earlier).items():
            if address not in wanted:
                with suppress(MailRefused):  # the mailbox is gone, so nobody is left to tell
                    self._post(old, withdrawal_notice(self._smtp, decision, old), before_data=lambda: None)
                self._note(old, "withdrawn")

    @property
    def _smtp(self) -> Smtp:
        if smtp := self.destinations.smtp:
            return smtp
        raise DestinationFailing("mail waits to be sent, but this worker's config has no `smtp`")

    def _has_come_back(self, delivery: Delivery) -> bool:
        """A bounce or an automatic forward into a polled mailbox would otherwise go round for ever."""
        decision = self.decision
        is_unseen_mail = decision.record(delivery.record_id).mail and not decision.made_by
        ids = ID.findall(decision.upload.key.rpartition("/")[2]) if is_unseen_mail else []
        return any(self.state.decision(earlier, 1) for earlier in ids)

    def _attachments(self, delivery: Delivery) -> list[MailFile]:
        """People read this mail, so the record goes with it only where the route asks for values."""
        attachments, size = [], 0.0
        for file in (file for file in delivery.files if file.content != "record" or delivery.quotes):
            with self.contents.of(self.decision, delivery, file) as (body, media_type):
                size += GROWTH * (body.stat().st_size if isinstance(body, Path) else len(body))
                if size > 1e6 * (most := self._smtp.max_megabytes):
                    raise MailRefused(f"the message would be larger than `smtp.max_megabytes`, {most:g} MB")
                content = body.read_bytes() if isinstance(body, Path) else body
                attachments.append(MailFile(file.key.rpartition("/")[2], content, media_type))
        return attachments

    def _post(self, delivery: Delivery, message: bytes, before_data: Callable[[], None]) -> None:
        refusal = None
        with (
            self.destinations.mailing(self.claim, delivery.files[0].key),
            smtp_session(self._smtp) as session,
        ):
            self.act()
            try:
                session.send(delivery.recipient, message, before_data)
            except MailRefused as error:  # the server is sound, so it does not count as failing
                refusal = error
        if refusal:
            raise refusal

    def _in_mailboxes(self, earlier: Sequence[Decision]) -> dict[str, tuple[Decision, Delivery]]:
        """By address and file: the last message that may have arrived, unless a notice has followed it."""
        sent = {
            delivery.addresses[-1]: (decision, delivery)
            for decision in earlier
            for delivery in decision.deliveries
            if delivery.is_mail and delivery.has_document and delivery.since == decision.number
            if self._may_have_arrived(delivery)
        }
        return {address: last for address, last in sent.items() if not self._has_note(last[1], "withdrawn")}

    def _may_have_arrived(self, delivery: Delivery) -> bool:
        """Also when its worker died before the server answered."""
        return self.state.has_receipt(self.decision.upload.id, delivery.since, delivery) or (
            self._has_note(delivery, "offered") and not self._has_note(delivery, "refused")
        )

    def _note(self, delivery: Delivery, event: str) -> None:
        self.state.add_receipt(self.decision.upload.id, delivery.since, _receipt_name(delivery, event))

    def _has_note(self, delivery: Delivery, event: str) -> bool:
        return self.state.has_receipt(self.decision.upload.id, delivery.since, _receipt_name(delivery, event))


def _receipt_name(delivery: Delivery, event: str) -> str:
    return f"{event}-{hashlib.sha256(delivery.addresses[-1].encode()).hexdigest()[:16]}"
