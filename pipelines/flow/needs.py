"""The one function that says what an upload needs next. It drives the fleet and `classify` alike."""

from collections.abc import Iterator, Sequence
from enum import Enum, auto
from itertools import islice
from typing import NamedTuple

from pipelines.flow.case import Case, Stage
from pipelines.flow.parts import Span, is_content, is_examined, spans, unsettled_pages
from pipelines.flow.voting import conclude, pages_to_judge, possible_strangers
from pipelines.options import Options
from pipelines.routing.choice import needs_text
from pipelines.routing.route import Route

# The most pages of one upload that are worked on, and so lie on its shelf, at a time.
WINDOW = 16


class Job(Enum):
    LOOK = auto()
    READ_ON = auto()  # the next step of the model's cascade
    READ_IN_FULL = auto()


class Need(NamedTuple):
    stage: Stage
    jobs: dict[int, Job]  # by page; none for the survey and for delivery


def next_need(case: Case, options: Options, routes: Sequence[Route]) -> Need:
    if not case.survey_done:
        return Need(Stage.PREPARE, {})
    jobs = dict(islice(_open_jobs(case, options, routes), WINDOW))
    at_hand = {page: job for page, job in jobs.items() if page in case.shelved}
    if looks := [page for page, job in at_hand.items() if job is Job.LOOK]:
        return Need(Stage.CLASSIFY, dict.fromkeys(looks, Job.LOOK))
    if at_hand:
        return Need(Stage.TEXT, at_hand)
    return Need(Stage.PREPARE if jobs else Stage.DELIVER, jobs)


def jobs_for(case: Case, span: Span, options: Options, routes: Sequence[Route]) -> dict[int, Job]:
    """What must be done next to decide one part; nothing once it is decided."""
    if pages := pages_to_judge(case, span, options):
        return {page: Job.READ_ON if page in case.votes else Job.LOOK for page in pages}
    everything = options.text_check == "always" or (
        any(route.needs_text for route in routes)
        and needs_text(routes, conclude(case, span, options).record, case.key)
    )
    strangers = [] if options.text_check == "never" else possible_strangers(case, span)
    pages = span.content if everything else strangers
    return {page: Job.READ_IN_FULL for page in pages if page not in case.read_in_full}


def _open_jobs(case: Case, options: Options, routes: Sequence[Route]) -> Iterator[tuple[int, Job]]:
    for span in spans(case, options):
        yield from jobs_for(case, span, options, routes).items()
        if span.last == case.page_count:
            return
    # Only `split: auto` leaves the end of a part unknown.
    for page in unsettled_pages(case):
        if is_content(case, page, options) and not is_examined(case, page):
            vote = case.votes.get(page)
            yield page, Job.LOOK if not vote else Job.READ_ON if vote.wants else Job.READ_IN_FULL
