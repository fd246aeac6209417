"""Hands documents to review sessions, so that no two reviewers get the same."""

from collections.abc import Iterable, Sequence

from workers.console.index.summary import DocumentSummary
from workers.console.index.view import IndexView, RowRange
from workers.queue.review_leases import LEASE_SECONDS, Lease, LeaseTable


class Leases:
    """Those of one session, which is one tab or one program."""

    def __init__(self, table: LeaseTable, view: IndexView, session: str) -> None:
        self._table, self._view, self._session = table, view, session

    def renew(
        self,
        condition: str,
        rows: RowRange,
        *,
        count: int,
        keep: Sequence[str] = (),
        skip: Sequence[str] = (),
        spare: Sequence[str] = (),
    ) -> list[DocumentSummary]:
        """Replaces them: first those of `keep` that are still free, then the most urgent.

        One in `spare` passes to a colleague who has asked and got nothing.
        """
        view, session = self._view, self._session
        kept = view.ids([n for n in map(view.row_of, keep) if n is not None and view.fits(condition, n)])

        def take(leases: dict[str, Lease]) -> list[str]:
            self._give_back(leases, spare)
            urgent = view.rows_by_urgency(condition, rows, most=len(leases) + len(skip) + count)
            offered = [one for one in dict.fromkeys([*kept, *view.ids(urgent)]) if one not in skip]
            taken = [one for one in offered if one not in leases][:count]
            leases.update(dict.fromkeys(taken, Lease(session)))
            if count and not taken:
                for one in offered[(len(offered) + 1) // 2 :][-count:]:  # the later half
                    leases[one] = leases[one]._replace(wanted_by=session)
            return taken

        return list(filter(None, map(view.summary, self._table.edit(take))))

    def reserve(self, record_ids: Iterable[str]) -> None:
        """For documents that are about to return to review through this reviewer's undo or split."""
        if reserved := dict.fromkeys(record_ids, Lease(self._session)):
            self._table.edit(lambda leases: leases.update(reserved))

    def _give_back(self, leases: dict[str, Lease], spare: Sequence[str]) -> None:
        for record_id, lease in list(leases.items()):
            if lease.session == self._session:
                del leases[record_id]
                if lease.wanted_by and record_id in spare:  # briefly, since the colleague may have left
                    leases[record_id] = Lease(lease.wanted_by, LEASE_SECONDS / 6)
            elif lease.wanted_by == self._session:
                leases[record_id] = lease._replace(wanted_by=None)
