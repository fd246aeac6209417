"""Tells a webhook or an SQS queue of each outcome, at least once."""

import hmac
import json
import time
from collections.abc import Iterator

import urllib3

from pipelines.domain.errors import ScanrouteError
from pipelines.domain.record import Record
from workers.config.settings import Notify
from workers.delivery.writer import outdated
from workers.domain.decision import Decision, shown_address
from workers.state.state import State

Message = dict[str, object]

RECEIPT = "notified"
# The least that any SQS queue takes by default.
QUEUE_BYTES = 256 * 1024


def is_due(settings: Notify, state: State, decision: Decision) -> bool:
    wanted = settings.webhook or settings.queue
    return bool(wanted) and not state.has_receipt(decision.upload.id, decision.number, RECEIPT)


def notify(settings: Notify, state: State, decision: Decision) -> None:
    for bare, quoted in _messages(state, decision):
        message = json.dumps(bare | quoted)
        if settings.webhook:
            secret = settings.secret.get_secret_value() if settings.secret else None
            _post(settings.webhook.get_secret_value(), secret, message.encode())
        if settings.queue:
            from workers.storage.aws import send_message

            if len(message) > QUEUE_BYTES:
                message = json.dumps(bare | {"shortened": True})
            send_message(settings.queue, message, group=decision.upload.id)
    state.add_receipt(decision.upload.id, decision.number, RECEIPT)


def signature(secret: str, timestamp: str, body: bytes) -> str:
    return "sha256=" + hmac.new(secret.encode(), timestamp.encode() + b"." + body, "sha256").hexdigest()


def _messages(state: State, decision: Decision) -> Iterator[tuple[Message, Message]]:
    """Each as it is with no word of the document, and then what its route includes."""
    upload_id = decision.upload.id
    earlier = state.decisions_before(decision)
    told = max((d.number for d in earlier if state.has_receipt(upload_id, d.number, RECEIPT)), default=0)
    withdrawn = outdated(earlier, decision)
    gone = [shown_address(root, file.key) for root, file in withdrawn if file.content == "document"]
    gone += [] if told else _replaced_by_members(state, decision)
    for record in decision.records:
        if record.revision > told:
            shown = record.without_words().model_dump(mode="json")
            bare: Message = {"id": record.id, "revision": record.revision, "record": shown, "withdrawn": gone}
            yield bare, _included(decision, record)


def _included(decision: Decision, record: Record) -> Message:
    deliveries = [delivery for delivery in decision.deliveries if delivery.record_id == record.id]
    quotes = {name for delivery in deliveries for name in delivery.quotes}
    shown = record if "words" in quotes else record.without_note()
    included: Message = {"record": shown.quoting(quotes).model_dump(mode="json")}
    if any(file.content == "text" for delivery in deliveries for file in delivery.files):
        included["text"] = decision.texts.get(record.id, "")
    return included


def _replaced_by_members(state: State, member: Decision) -> list[str]:
    """Where its container was delivered whole, before a replay unpacked it. No other message says so."""
    decisions = list(state.decisions(member.upload.container.id)) if member.upload.container else []
    addresses = {
        address: not decision.members
        for decision in decisions
        for record in decision.records
        for address in record.destinations
    }
    return [address for address, was_whole in addresses.items() if was_whole]


def _post(url: str, secret: str | None, body: bytes) -> None:
    timestamp = str(int(time.time()))
    headers = {"Content-Type": "application/json", "Scanroute-Timestamp": timestamp}
    if secret:
        headers["Scanroute-Signature"] = signature(secret, timestamp, body)
    # The address may hold a token, so no error quotes it.
    try:
        status = urllib3.request("POST", url, body=body, headers=headers, timeout=10, retries=False).status
    except urllib3.exceptions.HTTPError as error:
        raise ScanrouteError(f"the webhook cannot be reached ({type(error).__name__})") from None
    if not 200 <= status < 300:
        raise ScanrouteError(f"the webhook answered {status}")
