"""Which desk has which document before it, so that no two clerks get the same."""

import time
from collections.abc import Collection

from workers.console.index.summary import Summary
from workers.console.index.view import Span, View

# A browser runs the timers of a hidden tab once a minute.
LEASE_SECONDS = 90


def deal(
    view: View,
    queue: str,
    span: Span,
    desk: str,
    *,
    count: int,
    keep: Collection[str] = (),
    skip: Collection[str] = (),
) -> list[Summary]:
    """Gives the desk a whole new hand: what it asks to keep where that is still free, then the oldest."""
    now = time.time()
    kept = [n for n in map(view.row_of, keep) if n is not None and view.rows(queue, Span(n, n), most=1)]
    skipped = set(map(view.row_of, skip))
    with view.index.writing() as database:
        database.execute("DELETE FROM leases WHERE desk = ? OR until < ?", (desk, now))
        taken = skipped | {n for (n,) in database.execute("SELECT n FROM leases")}
        oldest = view.rows(queue, span, most=len(taken) + count, oldest_first=True)
        hand = [n for n in dict.fromkeys([*kept, *oldest]) if n not in taken][:count]
        database.executemany(
            "INSERT INTO leases VALUES (?, ?, ?)", [(n, desk, now + LEASE_SECONDS) for n in hand]
        )
    return view.summaries(hand)
