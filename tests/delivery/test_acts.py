"""Reviewers with stale views act on one upload in any order. No page is lost, and nothing closed opens."""

import contextlib
import tempfile
from collections import Counter
from datetime import UTC, datetime
from pathlib import Path

from hypothesis import settings as hypothesis_settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from pipelines.domain.errors import ScanrouteError
from pipelines.domain.fields import FieldValue
from pipelines.domain.record import Outcome, Part, Record
from pipelines.domain.result import DocumentResult
from workers.config.file import ConfigFile
from workers.config.load import settings_from
from workers.delivery.decide import plan_replay
from workers.delivery.plan import plan, route_result
from workers.delivery.queues import queues_within
from workers.delivery.writer import outdated
from workers.domain.upload import Upload
from workers.erasure.service import erase
from workers.review.acts import Change
from workers.review.cuts import starts_of
from workers.review.service import ReviewService
from workers.state.state import open_state

ID, PAGES = "0123456789abcdef01234567", range(1, 7)
CONFIG = b"""
routes:
  - {name: pay, when: {label: payslip}, to: pay/}
  - {name: personnel, when: {prefix: nowhere/}, to: personnel/}
  - {name: approver, when: {label: invoice, fields: {total: {above: 1000}}}, to: ok/, second_person: true}
  - {name: legal, when: {prefix: nowhere/}, to: legal/}
  - {name: sorted, to: 'sorted/{label}/', include: fields}
console:
  queues:
    Personnel: {route: [pay, personnel], groups: staff}
"""
PEOPLE = st.sampled_from(["ann", "ben"])
LABELS = st.sampled_from(["invoice", "letter", "payslip"])
SEAMS = st.sets(st.sampled_from(PAGES[1:]), max_size=2)
PLACE = st.integers(0, 5)
STACKS = st.dictionaries(st.sampled_from(PAGES), st.tuples(LABELS, st.booleans()), max_size=3)


def total(value, source="text"):
    return {"total": FieldValue(value=value, sure=True, confidence=1, source=source)}


def read_in_full(_upload, result):
    record = result.record.model_copy(update={"fields": result.record.fields or total("5000.00")})
    return result.model_copy(update={"record": record, "fully_read": True})


class Reviewing(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = tempfile.TemporaryDirectory()
        self.settings = settings_from(ConfigFile(Path(self.folder.name, "c.yaml"), CONFIG))
        self.state = open_state(self.settings)
        self.upload = Upload(
            id=ID, inbox=self.settings.inbox, key="a.pdf", size=1, uploaded_at=datetime.now(UTC)
        )
        self.decisions, self.files, self.closed = [], {}, set()
        self.may_open = False

    def teardown(self):
        self.folder.cleanup()

    @initialize(stack=STACKS)
    def arrive(self, stack):
        original = Path(self.folder.name, "original")
        original.write_bytes(b"%")
        self.state.keep_original(ID, original)
        self.state.add_decision(plan(self.settings, self.upload, self.classified(stack)))
        self.deliver()

    @rule(
        person=PEOPLE,
        age=st.integers(0, 3),
        place=PLACE,
        verdict=st.one_of(
            st.just({}),
            st.builds(dict, label=LABELS, opens=st.sampled_from([False, False, True])),
            st.builds(dict, route=st.sampled_from(["personnel", "legal"])),
            st.just({"rejection": ""}),
        ),
        value=st.sampled_from([None, None, "5.00", "5000.00"]),
        seams=SEAMS,
    )
    def change(self, person, age, place, verdict, value, seams):
        seen = self.seen(age)
        if seen.erased:
            return
        record, starts = seen.records[place % len(seen.records)], starts_of(seen)
        act = Change(
            record.id,
            fields=total(value, "person") if value else {},
            cuts=tuple(seams - starts),
            joins=tuple(seams & starts),
            **verdict,
        )
        self.may_open = act.opens
        before = self.decisions[-1]
        with contextlib.suppress(ScanrouteError):
            self.service(person).change(act, seen.number)
        self.deliver()
        # Only what the reviewer had before them changes.
        theirs = {
            page
            for one in seen.records
            if one is record
            or any(page in one.page_numbers or page - 1 in one.page_numbers for page in seams)
            for page in one.page_numbers
        }
        for other in before.records:
            if theirs.isdisjoint(other.page_numbers):
                assert self.decisions[-1].record(other.id).revision == other.revision

    @rule(person=PEOPLE, age=st.integers(0, 3))
    def undo(self, person, age):
        done = self.seen(age)
        self.may_open = done.made_by == person
        with contextlib.suppress(ScanrouteError):
            self.service(person).undo(ID, done.number)
        self.deliver()

    @precondition(lambda self: not self.decisions[-1].erased)
    @rule(stack=STACKS)
    def replay(self, stack):
        self.may_open = False
        self.state.add_decision(
            plan_replay(self.settings, self.state, self.decisions[-1], self.classified(stack))
        )
        self.deliver()

    @precondition(lambda self: len(self.decisions) > 6)
    @rule()
    def erase(self):
        erase(self.settings, self.state, ID, "root", delivered=False)
        self.decisions = list(self.state.decisions(ID))

    @invariant()
    def each_page_is_in_exactly_one_delivered_file(self):
        assert Counter(page for pages in self.files.values() for page in pages) == Counter(PAGES)

    @invariant()
    def what_was_closed_is_still_closed(self):
        latest = self.decisions[-1]
        if latest.erased:
            assert not any(decision.records for decision in self.decisions)
            return
        queues = queues_within(self.settings, latest)
        closed = {page for record in latest.records if queues[record.id] for page in record.page_numbers}
        assert self.may_open or closed >= self.closed
        self.closed = closed

    def seen(self, age):
        return self.decisions[max(len(self.decisions) - 1 - age, 0)]

    def service(self, person):
        return ReviewService(self.settings, self.state, None, read_in_full, person)

    def classified(self, stack):
        """What a model might find: by first page, each part's class and whether that is sure."""
        starts, routed = sorted({1, *stack}), []
        for number, (first, end) in enumerate(zip(starts, [*starts[1:], PAGES.stop], strict=True), 1):
            label, sure = stack.get(first, ("letter", False))
            part = Part(upload_id=ID, number=number, of=len(starts), first_page=first, last_page=end - 1)
            record = Record(
                **({"id": f"{ID}-{number}", "part": part} if len(starts) > 1 else {"id": ID}),
                source="a.pdf",
                sha256="0",
                outcome=Outcome.ROUTED if sure else Outcome.REVIEW,
                label=label,
                reasons=(),
                pages=len(PAGES),
                fields=total("5000.00"),
            )
            result = DocumentResult(record=record, fully_read=True)
            routed.append(route_result(self.settings.routes, result, "a.pdf"))
        return routed

    def deliver(self):
        """Notes the pages in each file, as the deliver stage would write and withdraw them."""
        for decision in self.state.decisions(ID, after=len(self.decisions)):
            self.decisions.append(decision)
            for delivery in decision.deliveries:
                for file in delivery.files:
                    if file.content == "document" and delivery.since == decision.number:
                        self.files[delivery.root + file.key] = decision.record(
                            delivery.record_id
                        ).page_numbers
            for root, file in outdated(self.decisions, decision):
                self.files.pop(root + file.key, None)
            self.state.add_receipt(ID, decision.number)
        for job_id in list(self.state.pending_ids()):
            self.state.remove_pending(self.state.pending(job_id))


TestReviewing = Reviewing.TestCase
TestReviewing.settings = hypothesis_settings(max_examples=30, stateful_step_count=25)
