from datetime import UTC, datetime
from pathlib import Path, PurePosixPath

from hypothesis import given
from hypothesis import strategies as st

from pipelines.domain.record import Container, Outcome, Part, Record
from pipelines.domain.result import DocumentResult
from workers.config.file import ConfigFile
from workers.config.load import settings_from
from workers.delivery.notify import _messages
from workers.delivery.plan import RoutedResult, plan
from workers.delivery.writer import outdated
from workers.domain.location import Location
from workers.domain.upload import Upload
from workers.state.state import State
from workers.storage.folder import FolderStore

ID = "0123456789abcdef01234567"
NEW_YEAR_IN_BERLIN = datetime(2026, 12, 31, 23, 30, tzinfo=UTC)


def settings_with(to, more=""):
    return settings_from(ConfigFile(Path("/site/c.yaml"), f"routes: [{{to: {to}}}]\n{more}".encode()))


def upload(key="desk/scan.pdf", upload_id=ID):
    return Upload(id=upload_id, inbox="/in/", key=key, size=1, uploaded_at=NEW_YEAR_IN_BERLIN)


def routed(settings, label="invoice", outcome=Outcome.ROUTED):
    record = Record(id=ID, source="s", sha256="0", outcome=outcome, label=label, reason="")
    return RoutedResult(
        DocumentResult(record=record), settings.routes[0] if outcome is Outcome.ROUTED else None
    )


def test_dates_are_the_uploads_in_the_configured_zone_and_the_record_is_last():
    settings = settings_with("'s3://finance/{label}/{yyyy}/{mm}', include: text", "time_zone: Europe/Berlin")
    (delivery,) = plan(settings, upload(), [routed(settings)]).deliveries
    name = f"s3://finance/invoice/2027/01/scan-{ID}.pdf"
    assert delivery.addresses == [f"{name}.txt", name, f"{name}.json"]


def test_one_place_named_twice_gets_one_copy():
    settings = settings_with("['out/{label}', './out/invoice/', copies]")
    (record,) = plan(settings, upload(), [routed(settings)]).records
    assert record.destinations == (f"/site/out/invoice/scan-{ID}.pdf", f"/site/copies/scan-{ID}.pdf")


@given(
    key=st.text(min_size=1, max_size=300), label=st.text(min_size=1, max_size=300), depth=st.integers(0, 75)
)
def test_no_name_or_label_escapes_its_prefix_or_makes_a_key_too_long(key, label, depth):
    prefix = "0123456789/" * depth
    settings = settings_with(f"'s3://out/{prefix}{{label}}', include: [text, searchable_pdf]")
    (delivery,) = plan(settings, upload(key), [routed(settings, label)]).deliveries
    assert len(set(delivery.addresses)) == 4
    for file in delivery.files:
        folder, name = PurePosixPath(file.key).parts
        assert folder != ".." and ID in name and len(name.encode()) <= 255
        assert len((prefix + file.key).encode()) <= 1024


def test_a_later_decision_keeps_the_history_moves_the_sidecar_and_withdraws_the_record_first():
    settings = settings_with("'out/{label}'")
    sidecar = upload("desk/scan.XML", "f" * 24)
    first = plan(settings, upload(), [routed(settings, outcome=Outcome.REVIEW)], sidecars=[sidecar])
    second = plan(settings, upload(), [routed(settings, "memo")], first)
    (record,) = second.records
    assert (record.revision, [step.outcome for step in record.history]) == (2, [Outcome.REVIEW])
    endings = [".XML", ".pdf", ".pdf.json"]
    placed = [address for delivery in second.deliveries for address in delivery.addresses]
    assert placed == [f"/site/out/memo/scan-{ID}{ending}" for ending in endings]
    withdrawn = [file.key for _, file in outdated([first, second], second)]
    assert withdrawn == [f"scan-{ID}{ending}" for ending in (".XML", ".pdf.json", ".pdf")]


def test_a_sidecar_stays_beside_the_first_part_when_its_scan_is_split_later():
    settings = settings_with("'out/{label}'")
    first = plan(settings, upload(), [routed(settings)], sidecars=[upload("desk/scan.xml", "f" * 24)])

    def part(number):
        where = Part(upload_id=ID, number=number, of=2, first_page=number, last_page=number)
        record = routed(settings).record.model_copy(
            update={"id": f"{ID}-{number}", "part": where, "pages": 2}
        )
        return RoutedResult(DocumentResult(record=record), settings.routes[0])

    second = plan(settings, upload(), [part(2), part(1)], first)
    placed = [address for delivery in second.deliveries for address in delivery.addresses]
    assert [address for address in placed if address.endswith(".xml")] == [
        f"/site/out/invoice/scan-{ID}-1.xml"
    ]


def test_a_member_tells_that_its_container_was_withdrawn_when_a_replay_unpacked_it(tmp_path):
    settings, state = settings_with("out"), State(FolderStore(Location.parse(str(tmp_path))))
    whole = plan(settings, upload(), [routed(settings)])
    state.add_decision(whole)
    member = upload("desk/scan.pdf/a.pdf", "e" * 24).model_copy(
        update={"container": Container(id=ID, source="s")}
    )
    ((message, _),) = _messages(state, plan(settings, member, [routed(settings)]))
    assert message["withdrawn"] == list(whole.records[0].destinations)
