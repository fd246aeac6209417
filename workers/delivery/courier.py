"""Carries out one decision: delivers the new, withdraws the old, writes the receipt."""

from collections.abc import Iterable
from contextlib import ExitStack
from functools import cache

from workers.delivery.breaker import DestinationFailing
from workers.delivery.contents import content_of
from workers.fleet.context import Context
from workers.ledger.claim import Claim, Wait
from workers.state.decision import Decision, File, Parcel
from workers.storage.stores import open_store

PAUSE_CHECK_SECONDS = 5


class Courier:
    def __init__(self, context: Context, claim: Claim, decision: Decision, *, first_try: bool) -> None:
        self._context = context
        self._claim = claim
        self._decision = decision
        self._first_try = first_try
        self._has_receipt = cache(lambda number: context.state.has_receipt(decision.upload.id, number))
        # Every address that was written or withdrawn, or may have been.
        self.touched: set[str] = set()

    def carry_out(self) -> bool:
        """True for the one caller that completes the delivery."""
        decision, disturbed = self._decision, set(self._claim.job.disturbed)
        if not self._first_try and not disturbed and self._has_receipt(decision.number):
            return False
        obstacles: dict[str, Exception] = {}
        for parcel in decision.parcels:
            if parcel.root in obstacles or (
                disturbed.isdisjoint(parcel.addresses) and self._was_sent(parcel)
            ):
                continue
            try:
                self._send(parcel)
            except (DestinationFailing, Wait) as obstacle:  # the other destinations need not wait
                obstacles[parcel.root] = obstacle
        if obstacles:
            raise min(obstacles.values(), key=lambda obstacle: isinstance(obstacle, Wait))
        if decision.number > 1:
            self._withdraw(outdated(self._context.state.decisions(decision.upload.id), decision))
        return self._context.state.add_receipt(decision.upload.id, decision.number)

    def _was_sent(self, parcel: Parcel) -> bool:
        decision = self._decision
        if self._first_try and parcel.since == decision.number:
            return False
        if any(map(self._has_receipt, range(parcel.since, decision.number + 1))):
            return True
        return self._context.state.has_receipt(decision.upload.id, parcel.since, parcel)

    def _send(self, parcel: Parcel) -> None:
        context, decision = self._context, self._decision
        if paused := context.pauses.covering(parcel.addresses[0]):
            raise Wait(f"{paused} is paused", PAUSE_CHECK_SECONDS)
        store = open_store(parcel.root, context.settings)
        with ExitStack() as stack:
            # Made first, so that trouble in making them is not blamed on the destination.
            bodies = [
                stack.enter_context(content_of(context, decision, parcel, file)) for file in parcel.files
            ]
            with context.breaker.guarding(parcel.root):
                for file, (body, media_type) in zip(parcel.files, bodies, strict=True):
                    self._claim.check()
                    self.touched.add(parcel.root + file.key)
                    store.put(file.key, body, media_type)
        # With more to do before the decision's receipt, a retry must not send this parcel again.
        if len(decision.parcels) > 1 or decision.number > 1:
            context.state.add_receipt(decision.upload.id, parcel.since, parcel)

    def _withdraw(self, files: list[tuple[str, File]]) -> None:
        for root, file in files:
            with self._context.breaker.guarding(root):
                self._claim.check()
                self.touched.add(root + file.key)
                open_store(root, self._context.settings).delete(file.key)


def outdated(decisions: Iterable[Decision], current: Decision) -> list[tuple[str, File]]:
    """What earlier decisions placed and this one does not: each file with its root, records first."""
    wanted = {address for parcel in current.parcels for address in parcel.addresses}
    placed = {
        parcel.root + file.key: (parcel.root, file)
        for decision in decisions
        if decision.number < current.number
        for parcel in decision.parcels
        for file in reversed(parcel.files)
    }
    return [placement for address, placement in placed.items() if address not in wanted]
