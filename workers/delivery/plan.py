"""Turns routed results into the next decision on an upload, with every key resolved."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import PurePosixPath

from pipelines.domain.reasons import Reason
from pipelines.domain.record import Outcome, Record
from pipelines.domain.result import DocumentResult
from pipelines.routing.choice import apply_routes
from pipelines.routing.mailto import MAILTO, is_mail, recipients
from pipelines.routing.route import Route
from pipelines.routing.templates import cut_to_bytes, delivered_name, render, root_of
from workers.config.settings import Settings
from workers.delivery.queues import exposes_personal_mail, kept_closed
from workers.domain.decision import Decision, Delivery, File, shown_address
from workers.domain.upload import Upload

KEY_BYTES = 1024
LONGEST_ENDING = ".searchable.pdf"


@dataclass(frozen=True)
class RoutedResult:
    """A result whose outcome is settled, and the route that takes it: none for review and `rejected`."""

    result: DocumentResult
    route: Route | None = None

    @property
    def record(self) -> Record:
        return self.result.record

    def with_record(self, record: Record) -> "RoutedResult":
        return RoutedResult(self.result.replace(record=record), self.route)


def route_result(routes: Sequence[Route], result: DocumentResult, key: str) -> RoutedResult:
    """`key` is the upload's path below the inbox."""
    record, route = apply_routes(
        routes, result.record, key, result.text, held=result.held, doubtful_words=result.doubtful_words
    )
    return RoutedResult(result.replace(record=record), route)


def route_new_result(settings: Settings, result: DocumentResult, key: str) -> RoutedResult:
    """For one that no person has seen. Personal mail waits for the members of the closed queues."""
    routed = route_result(settings.routes, result, key)
    if routed.route and exposes_personal_mail(settings, key, routed.result):
        return held(result, Reason.of("marked_personal"), *result.record.reasons)
    return routed


def held(result: DocumentResult, *reasons: Reason) -> RoutedResult:
    """It waits for a person again, with the class and the values that it has been given."""
    record = result.record.replace(
        outcome=Outcome.REVIEW,
        reasons=reasons,
        rule=None,
        matched=None,
        decided_by=None,
        routed_by_hand=False,
    )
    return RoutedResult(result.replace(record=record, held=True))


def plan(
    settings: Settings,
    upload: Upload,
    changes: Sequence[RoutedResult],
    earlier: Decision | None = None,
    *,
    keep: Collection[str] = (),
    sidecars: Sequence[Upload] = (),
    opened: Collection[str] = (),
) -> Decision:
    """The decision after `earlier`, whose records in `keep` stay as they are. The rest are replaced.

    Every decision with records is made here, so these always hold: each page is in exactly one record, and
    what was closed is still closed, unless a member has `opened` it.
    """
    earlier = earlier or Decision(number=0, upload=upload)
    number = earlier.number + 1
    before = {record.id: record for record in earlier.records}
    records = [record for record in earlier.records if record.id in keep]
    deliveries = [delivery for delivery in earlier.deliveries if delivery.record_id in keep]
    for routed in changes:
        own = list(_deliveries(settings, upload, routed, number))
        deliveries += own
        record = routed.record.replace(config=settings.version)
        records.append(_stamped(record, upload, number, own, before.get(routed.record.id)))
    results = [earlier.result(record_id) for record_id in before if record_id in keep]
    results += [routed.result for routed in changes]
    sidecars = (*earlier.sidecars, *sidecars)
    placed = {address for delivery in deliveries for address in delivery.addresses}
    records.sort(key=lambda record: record.part.first_page if record.part else 0)
    # Sidecars that were delivered before the upload was split stay with its first part.
    beside = _sidecar_deliveries(records[0].id, deliveries, sidecars, number) if records else ()
    decision = Decision(
        number=number,
        upload=upload,
        records=tuple(records),
        # Sidecars go first, so that they are there when the record appears.
        deliveries=(*(delivery for delivery in beside if placed.isdisjoint(delivery.addresses)), *deliveries),
        texts={result.record.id: result.text for result in results if result.text},
        fully_read=tuple(result.record.id for result in results if result.fully_read),
        doubtful_words={
            result.record.id: result.doubtful_words for result in results if result.doubtful_words
        },
        held=tuple(result.record.id for result in results if result.held),
        sidecars=sidecars,
        members=earlier.members,
        simhashes={result.record.id: result.simhash for result in results if result.simhash},
    )
    if not decision.has_each_page_once:
        raise ValueError("a decision would lose or repeat a page")
    return kept_closed(settings, earlier, decision, opened)


def carry_over(earlier: Decision, **changes: object) -> Decision:
    """The next decision, where no file is to be sent or withdrawn."""
    return earlier.replace(number=earlier.number + 1, made_by=None, undoes=None).replace(**changes)


def destinations(settings: Settings, upload: Upload, routed: RoutedResult) -> tuple[str, ...]:
    return _addresses(list(_deliveries(settings, upload, routed, 0)))


def _stamped(
    record: Record, upload: Upload, number: int, deliveries: list[Delivery], before: Record | None
) -> Record:
    history = (*before.history, before.as_step()) if before else ()
    return record.replace(
        revision=number,
        destinations=_addresses(deliveries),
        uploaded_at=upload.uploaded_at,
        decided_at=datetime.now(UTC),
        history=history,
    )


def _addresses(deliveries: list[Delivery]) -> tuple[str, ...]:
    files = ((delivery.root, file) for delivery in deliveries for file in delivery.files)
    return tuple(shown_address(root, file.key) for root, file in files if file.content == "document")


def _deliveries(settings: Settings, upload: Upload, routed: RoutedResult, number: int) -> Iterator[Delivery]:
    record = routed.record
    include = routed.route.include if routed.route else ()
    # The note may speak of another attachment, which may be closed and need not be decided yet.
    may_be_closed = upload.shares_note and bool(settings.console.closed_queues and routed.route)
    for root, folder in _folders(settings, upload, routed):
        prefix = "" if root == MAILTO else settings.location_of(root).prefix
        key = folder + _name(_key_for_format(upload.key, record), record.id, prefix + folder)
        files = [File(key=key, content="document"), File(key=f"{key}.json", content="record")]
        if "text" in include:
            files.insert(0, File(key=f"{key}.txt", content="text"))
        if "searchable_pdf" in include:
            files.insert(0, File(key=_with_ending(key, record.id, LONGEST_ENDING), content="searchable pdf"))
        yield Delivery(
            record_id=record.id,
            root=root,
            files=tuple(files),
            quotes_words="words" in include,
            quotes_fields="fields" in include,
            quotes_items="items" in include,
            withholds_note=may_be_closed and "words" not in include,
            since=number,
        )


def _folders(settings: Settings, upload: Upload, routed: RoutedResult) -> list[tuple[str, str]]:
    """Each destination's fixed root, and the folder below it."""
    if routed.route is None:
        return [(settings.rejected if routed.record.outcome is Outcome.REJECTED else settings.review, "")]
    day, label = upload.uploaded_at.astimezone(settings.time_zone), routed.record.label
    values = routed.record.matched.path_values if routed.record.matched else None
    folders: dict[str, tuple[str, str]] = {}
    for template in filter(is_mail, routed.route.to):
        for address in recipients(template, routed.record):
            folders.setdefault(address.casefold(), (MAILTO, f"{address}/"))
    for template in routed.route.stores.values():
        root = root_of(template, label)
        resolved, folder = (
            str(settings.location_of(root)),
            render(template, label, day, values).removeprefix(root),
        )
        folders.setdefault(resolved + folder, (resolved, folder))
    return list(folders.values())


def _key_for_format(key: str, record: Record) -> str:
    """A document that is cut out of a HEIC photo is written as JPEG."""
    is_cut_out = record.part is not None and record.part.find is not None
    return re.sub(r"(?i)\.(heic|heif|hif)$", ".jpg", key) if is_cut_out else key


def _name(key: str, record_id: str, prefix: str) -> str:
    """The stem gives way where a long prefix would make the key too long."""
    stem, marker, extension = delivered_name(key, record_id).rpartition(f"-{record_id}")
    room = KEY_BYTES - len(f"{prefix}{marker}{extension}{LONGEST_ENDING}".encode())
    return cut_to_bytes(stem, max(room, 1)) + marker + extension


def _with_ending(key: str, record_id: str, ending: str) -> str:
    return key.rpartition(record_id)[0] + record_id + ending


def _sidecar_deliveries(
    record_id: str, deliveries: Sequence[Delivery], sidecars: Sequence[Upload], number: int
) -> Iterator[Delivery]:
    for delivery in (delivery for delivery in deliveries if delivery.record_id == record_id):
        for document in (file for file in delivery.files if file.content == "document"):
            for sidecar in sidecars:
                key = _with_ending(document.key, record_id, PurePosixPath(sidecar.key).suffix)
                file = File(key=key, content="index file", upload_id=sidecar.id)
                yield Delivery(record_id=record_id, root=delivery.root, files=(file,), since=number)
