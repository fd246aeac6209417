"""Carries out one decision: delivers the new, and then withdraws the old."""

from collections.abc import Iterable
from contextlib import ExitStack
from functools import cache, cached_property

from pipelines.routing.mailto import MAILTO
from workers.delivery.breaker import DestinationFailing
from workers.delivery.contents import FileContents
from workers.delivery.destinations import Destinations, Retired
from workers.delivery.mailer import Mailer
from workers.domain.decision import Decision, Delivery, File
from workers.queue.claim import Claim, Wait
from workers.state.state import State


class DeliveryWriter:
    """One attempt. With `first_try`, this very attempt wrote the decision, so nothing of it was sent yet."""

    def __init__(
        self,
        state: State,
        destinations: Destinations,
        contents: FileContents,
        claim: Claim,
        decision: Decision,
        *,
        first_try: bool,
    ) -> None:
        self._state = state
        self._destinations = destinations
        self._contents = contents
        self._claim = claim
        self._decision = decision
        self._first_try = first_try
        self._has_receipt = cache(lambda number: state.has_receipt(decision.upload.id, number))
        # Whether anything was written or withdrawn, or may have been.
        self.acted = False
        self._mailer = Mailer(state, destinations, contents, claim, decision, self._act)

    def carry_out(self) -> None:
        """Raises Undeliverable. Mail goes first, so that less must be withdrawn after a refusal."""
        obstacles: dict[str, Exception] = {}
        for delivery in sorted(
            self._decision.deliveries, key=lambda one: (not one.is_mail, self._drops_pages(one))
        ):
            place = delivery.recipient if delivery.is_mail else delivery.root
            must_wait = place in obstacles or (obstacles and self._drops_pages(delivery))
            if must_wait or (self._was_sent(delivery) and not self._may_be_disturbed(delivery)):
                continue
            try:
                if delivery.is_mail:
                    self._mailer.send(delivery, self._earlier)
                else:
                    self._send(delivery)
            except (DestinationFailing, Wait) as obstacle:  # the other destinations need not wait
                obstacles[place] = obstacle
        if obstacles:
            raise min(
                obstacles.values(), key=lambda one: (not isinstance(one, Retired), isinstance(one, Wait))
            )
        for root, file in outdated(self._earlier, self._decision):
            if root == MAILTO or self._destinations.is_retired(root):
                continue
            with self._destinations.writing(self._claim, root, file.key) as store:
                self._act()
                store.delete(file.key)
        self._mailer.send_notices(self._earlier)

    @cached_property
    def _earlier(self) -> list[Decision]:
        return self._state.decisions_before(self._decision)

    def _drops_pages(self, delivery: Delivery) -> bool:
        """Whether it overwrites a part with a shorter one. Like a withdrawal, that must come last."""
        return any(
            _pages(decision, old) - _pages(self._decision, delivery)
            for decision in self._earlier[delivery.since - 2 : delivery.since - 1]
            for old in decision.deliveries
            if not set(delivery.addresses).isdisjoint(old.addresses)
        )

    def _was_sent(self, delivery: Delivery) -> bool:
        decision = self._decision
        if self._first_try and delivery.since == decision.number:
            return False
        if any(map(self._has_receipt, range(delivery.since, decision.number + 1))):
            return True
        return self._state.has_receipt(decision.upload.id, delivery.since, delivery)

    def _may_be_disturbed(self, delivery: Delivery) -> bool:
        """A worker on the job's own, older decision can have rewritten or withdrawn a name used before."""
        return (
            not delivery.is_mail
            and delivery.since > self._claim.job.number
            and any(
                not set(delivery.addresses).isdisjoint(old.addresses)
                for decision in self._earlier[: delivery.since - 1]
                for old in decision.deliveries
            )
        )

    def _send(self, delivery: Delivery) -> None:
        decision, root, key = self._decision, delivery.root, delivery.files[0].key
        self._destinations.check_open(root, key)
        with ExitStack() as stack:
            # Made first, so that trouble in making them is not blamed on the destination.
            bodies = [
                stack.enter_context(self._contents.of(decision, delivery, file)) for file in delivery.files
            ]
            with self._destinations.writing(self._claim, root, key) as store:
                for file, (body, media_type) in zip(delivery.files, bodies, strict=True):
                    self._act()
                    store.put(file.key, body, media_type)
        # With more to do before the decision's receipt, a retry must not send this delivery again.
        if len(decision.deliveries) > 1 or decision.number > 1:
            self._state.add_receipt(decision.upload.id, delivery.since, delivery)

    def _act(self) -> None:
        self._claim.check()
        self.acted = True


def _pages(decision: Decision, delivery: Delivery) -> set[int]:
    return {page for one in decision.records if one.id == delivery.record_id for page in one.page_numbers}


def outdated(decisions: Iterable[Decision], current: Decision) -> list[tuple[str, File]]:
    """What earlier decisions placed and this one does not: each file with its root, records first."""
    wanted = {address for delivery in current.deliveries for address in delivery.addresses}
    placed = {
        delivery.root + file.key: (delivery.root, file)
        for decision in decisions
        if decision.number < current.number
        for delivery in decision.deliveries
        for file in reversed(delivery.files)
    }
    return [placement for address, placement in placed.items() if address not in wanted]
