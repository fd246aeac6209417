"""What `doctor` says of the mail that is under way."""

import contextlib
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from botocore.exceptions import BotoCoreError, ClientError

from workers.config.settings import Settings
from workers.describe import describe
from workers.domain.problem import ProblemKind
from workers.domain.upload import Upload
from workers.metrics.problems import find_problems
from workers.queue.run_folder import find_job_queue
from workers.setup.finding import Finding
from workers.setup.locations import known_labels
from workers.state.pauses import retired_destinations
from workers.state.state import open_state
from workers.storage.inbox import open_inbox
from workers.storage.places import PlaceMissing
from workers.storage.stores import open_store

MOST_UPLOADS = 200


def check_fleet(settings: Settings) -> Iterator[Finding]:
    problems = find_problems(settings, find_job_queue(settings))
    for problem in problems:
        # `doctor` comes before the first start, and has a check of its own for a Redis that does not answer.
        is_redis_down = problem.kind is ProblemKind.REDIS and problem.stops_mail
        if problem.kind is not ProblemKind.NOT_RUNNING and not is_redis_down:
            detail = "\n".join((problem.cause, *problem.files))
            yield Finding("fleet", "failed" if problem.stops_mail else "warning", detail, problem.next_step)
    if not problems:
        yield Finding("fleet", "ok", "it is running, and mail is moving")
    with contextlib.suppress(PlaceMissing, OSError, BotoCoreError, ClientError):  # their own checks say so
        yield from _check_former_destinations(settings)


def _check_former_destinations(settings: Settings) -> Iterator[Finding]:
    """An upload stays bound to the destination that it was decided for, whatever the routes say now."""
    state, current = open_state(settings), settings.destination_roots(known_labels(settings))
    retired = retired_destinations(state.store)
    arrivals = islice(open_inbox(settings.inbox, settings).peek(), MOST_UPLOADS)
    ids = {item.id for item in arrivals if isinstance(item, Upload)}
    ids |= {job_id.partition(".")[0] for job_id in islice(state.pending_ids(), MOST_UPLOADS)}
    bound: Counter[str] = Counter()
    for upload_id in ids:
        decisions = list(state.decisions(upload_id))
        if decisions and not state.is_delivered(decisions[-1]):
            bound.update(
                {one.root for decision in decisions for one in decision.deliveries if not one.is_mail}
            )
    for root, count in bound.items():
        if root not in current and not retired.covering(root):
            try:
                open_store(root, settings).check()
            except Exception as error:
                detail = f"{count} uploads wait for {root}, which no route names any more. {describe(error)}"
                yield Finding(
                    "fleet", "failed", detail, f"If it is gone for good, run `scanroute retire {root}`."
                )
