"""The numbers on the overview."""

import itertools
from collections import Counter
from datetime import datetime, timedelta, tzinfo
from typing import Literal

from pydantic import BaseModel, Field

from pipelines.domain.record import Outcome
from workers.console.index.terms import Status, all_of, tagged
from workers.console.index.view import ALWAYS, IndexView, RowRange
from workers.feedback.spot_checks import wilson_interval

Period = Literal["day", "week", "month"]
# The length of a step, and how many there are.
STEPS: dict[Period, tuple[timedelta, int]] = {
    "day": (timedelta(hours=1), 24),
    "week": (timedelta(days=1), 7),
    "month": (timedelta(days=1), 30),
}
ENOUGH_CHECKS = 50


class Arrivals(BaseModel):
    start: datetime
    total: int
    automatic: int = Field(description="Routed by the model, and not changed by a person since")
    rejected: int
    trade: int = Field(description="Invoices, orders and their like, whose fields have been read")
    touchless: int = Field(description="Of those, routed with no person and with the four key fields sure")


class MeasuredPrecision(BaseModel):
    """Of the model's routing in production, as people's spot checks found it."""

    checked: int
    right: int
    low: float = Field(description="Of the 95% interval")
    high: float
    verified: bool
    needed: int = ENOUGH_CHECKS


def arrivals(view: IndexView, period: Period, zone: tzinfo) -> list[Arrivals]:
    step, count = STEPS[period]
    now = datetime.now(zone).replace(minute=0, second=0, microsecond=0)
    last = now if period == "day" else now.replace(hour=0)
    automatic = tagged("is", Status.AUTOMATIC)
    conditions = {
        "total": "",
        "automatic": automatic,
        "rejected": tagged("outcome", Outcome.REJECTED),
        "trade": tagged("is", Status.TRADE),
        "touchless": tagged("is", Status.TOUCHLESS),
    }
    return [
        Arrivals(
            start=start,
            **{name: view.count(c, RowRange.between(start, end)) for name, c in conditions.items()},
        )
        for start, end in itertools.pairwise(last + step * (n - count + 1) for n in range(count + 1))
    ]


def class_mix(view: IndexView, since: datetime) -> dict[str, int]:
    routed, span = tagged("outcome", Outcome.ROUTED), RowRange.between(since)
    counts = Counter(
        {label: view.count(all_of(tagged("label", label), routed), span) for label in view.labels()}
    )
    return dict((+counts).most_common())


def checks_made(view: IndexView, rows: RowRange = ALWAYS) -> tuple[int, int]:
    """How many spot checks found the model right, and how many there were."""
    right, wrong = (
        view.count(tagged("is", one), rows) for one in (Status.CHECKED_RIGHT, Status.CHECKED_WRONG)
    )
    return right, right + wrong


def precision(view: IndexView) -> MeasuredPrecision:
    right, checked = checks_made(view)
    low, high = wilson_interval(right, checked)
    return MeasuredPrecision(
        checked=checked, right=right, low=low, high=high, verified=checked >= ENOUGH_CHECKS
    )
