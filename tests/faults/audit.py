"""The one audit: what was uploaded, against what is in the destinations. It never asks the fleet."""

import hashlib
import io
import json
from collections import Counter, defaultdict
from dataclasses import dataclass, field

import pikepdf


@dataclass
class Audit:
    lost: list[str] = field(default_factory=list)
    doubled: list[str] = field(default_factory=list)
    wrong: list[str] = field(default_factory=list)  # bytes, record, outcome or order; or a stray file
    # The two stated limits.
    missed: int = 0
    repeated: int = 0
    set_aside: int = 0  # sound documents that went to review because their workers kept dying
    records: dict[str, dict] = field(default_factory=dict)  # by id

    @property
    def problems(self):
        return [f"{kind}: {what}" for kind in ("lost", "doubled", "wrong") for what in getattr(self, kind)]


def audit(inbox, sent, present, taken, *, restored=False):
    """`present` has each address's bytes, and `taken` those of every arrival that a consumer took away."""
    found = Audit()
    sent = [one for item in sent for one in item.members or [item]]
    files = {address: arrivals[-1] for address, arrivals in taken.items()} | present
    _check_arrivals(found, taken, restored)
    records = {
        address.removesuffix(".json"): json.loads(body)
        for address, body in files.items()
        if address.endswith(".json")
    }
    mail = {(inbox + item.key, item.sha256): item for item in sent}
    # After a restore, the parts of a stack may have different upload ids, so they go by their source.
    readable = {source: item for (source, _), item in mail.items() if item.readable}
    stacks = {source: item for source, item in readable.items() if restored and source.endswith(".pdf")}
    for address, record in records.items():
        if record["source"] in stacks and address in files:
            record = _as_part_of(stacks[record["source"]], record, files[address])
        _check_copy(found, address, record, records, files.get(address), mail)
    uploads = defaultdict(list)
    for record in found.records.values():
        uploads[record["source"] if record["source"] in stacks else record["id"].partition("-")[0]].append(
            record
        )
    for upload_id, parts in uploads.items():
        _check_parts(found, upload_id, parts)
    outcomes = Counter((parts[0]["source"], parts[0]["sha256"]) for parts in uploads.values())
    others = {a: body for a, body in files.items() if a.removesuffix(".json") not in records}
    outcomes.update(_index_files(found, others, records, mail))
    _count(found, inbox, sent, outcomes)
    return found


def _as_part_of(stack, record, body):
    """After a restore, a part in review whose original is lost goes on as an upload of its own."""
    if record["sha256"] == stack.sha256 or not set(own := _pages(body)) <= set(whole := _pages(stack.body)):
        return record
    part = {"first_page": whole.index(own[0]) + 1, "last_page": whole.index(own[-1]) + 1}
    return record | {"sha256": stack.sha256, "pages": len(whole), "part": part}


def _check_arrivals(found, taken, restored):
    for address, arrivals in taken.items():
        found.repeated += len(arrivals) > 1 and not address.endswith(".json")
        if restored and address.endswith(".json"):  # a decision that was lost with `state` is made again
            arrivals = [tuple(map(json.loads(body).get, ("id", "revision", "sha256"))) for body in arrivals]
        if len(set(arrivals)) > 1:
            found.wrong.append(f"{address} came again with other bytes")


def _check_copy(found, address, record, records, body, mail):
    if found.records.setdefault(record["id"], record) != record or address not in record["destinations"]:
        found.doubled.append(f"{record['id']} has more than one outcome; one is {address}")
    found.lost += [f"the copy at {other}" for other in record["destinations"] if other not in records]
    item = mail.get((record["source"], record["sha256"]))
    if item is None or record["id"] not in address:
        found.wrong.append(f"the record of {address} fits no upload")
    elif body is None:
        found.lost.append(f"{address}, whose record is there")
    elif not _is_content(body, item.body, record["part"]):
        found.wrong.append(f"{address} is not what was uploaded")
    elif not record["decided_by"] and (record["outcome"] == "rejected") == item.readable:
        found.wrong.append(f"{address} is {record['outcome']}: {record['reason']}")
    elif "scanroute replay" in record["reason"] and not item.harms_its_worker:
        found.set_aside += 1


def _is_content(body, uploaded, part):
    if part is None:
        return body == uploaded
    return _pages(body) == _pages(uploaded)[part["first_page"] - 1 : part["last_page"]]


def _pages(pdf):
    with pikepdf.open(io.BytesIO(pdf)) as opened:
        return [page.Contents.read_bytes() for page in opened.pages]


def _check_parts(found, upload_id, records):
    whole = {"first_page": 1, "last_page": records[0]["pages"] or 1}
    spans = [record["part"] or whole for record in records]
    times = Counter(page for span in spans for page in range(span["first_page"], span["last_page"] + 1))
    for page in range(1, whole["last_page"] + 1):
        if times[page] != 1:
            (found.doubled if times[page] else found.lost).append(f"page {page} of {upload_id}")


def _index_files(found, files, records, mail):
    """Those that lie beside their scans. Any other file without a record is a stray."""
    travelled = set()
    for address, body in files.items():
        scan = records.get(address.removesuffix(".xml") + ".jpg", {"source": ""})
        index = (scan["source"].removesuffix(".jpg") + ".xml", hashlib.sha256(body).hexdigest())
        if index in mail:
            travelled.add(index)
        else:
            found.wrong.append(f"{address} has no record")
    return travelled


def _count(found, inbox, sent, outcomes):
    uploads = Counter((inbox + item.key, item.sha256) for item in sent)
    certain = Counter((inbox + item.key, item.sha256) for item in sent if not item.may_be_missed)
    found.lost += [source for source, _ in (certain - outcomes).elements()]
    found.doubled += [source for source, sha256 in (outcomes - uploads).elements() if uploads[source, sha256]]
    found.missed = (uploads - outcomes).total() - (certain - outcomes).total()
