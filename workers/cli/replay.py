from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from typing import TYPE_CHECKING, Annotated

import typer

from pipelines.domain.errors import UsageError
from workers.cli.shared import ConfigOption, PrefixOption, SinceOption, UntilOption, open_site, printable

if TYPE_CHECKING:
    from pipelines.domain.record import Record
    from workers.config.settings import Settings
    from workers.domain.decision import Decision
    from workers.state.state import State


def replay(
    chosen: Annotated[list[str] | None, typer.Argument(metavar="[KEY_OR_ID]...")] = None,
    rejected: Annotated[bool, typer.Option("--rejected", help="Those that were rejected.")] = False,
    review: Annotated[bool, typer.Option("--review", help="Those that wait for review.")] = False,
    routed: Annotated[bool, typer.Option("--routed", help="Those that were routed; they may move.")] = False,
    since: SinceOption = None,
    until: UntilOption = None,
    prefix: PrefixOption = "",
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Show where each would go, and change nothing.")
    ] = False,
    config: ConfigOption = None,
) -> None:
    """Run documents again, under today's model and rules. What a person decided stays as it is."""
    from workers.state.lookup import Selection

    outcomes = {name for name, on in (("rejected", rejected), ("review", review), ("routed", routed)) if on}
    if not chosen and not outcomes:
        raise UsageError("Name some documents, or give --rejected, --review or --routed.")
    settings, state = open_site(config, caught_up=True)
    selection = Selection.of_days(since, until, prefix, settings.time_zone)

    def is_due(decision: "Decision") -> bool:
        by_model = [record for record in decision.records if not record.decided_by]
        is_wanted = any(not outcomes or one.outcome in outcomes for one in by_model)
        due = is_wanted and selection.holds(decision.upload)
        if chosen and not due:
            why = "" if by_model else ", since a person decided on it"
            print(f"{_name(decision)}: left as it is{why}")
        return due

    decisions = filter(is_due, _named(state, chosen) if chosen else state.all_latest(selection.start))
    (_preview if dry_run else _ask_for)(settings, state, decisions)


def _ask_for(settings: "Settings", state: "State", decisions: Iterable["Decision"]) -> None:
    from workers.delivery import revise
    from workers.queue.run_folder import find_job_queue
    from workers.state.originals import OriginalGone

    job_queue, count = find_job_queue(settings), 0
    for decision in decisions:
        try:
            revise.replay(settings, state, job_queue, decision)
        except OriginalGone as error:
            print(f"{_name(decision)}: {error}")
        else:
            was = dict.fromkeys(record.outcome for record in decision.records if not record.decided_by)
            print(f"{_name(decision)}: was {' and '.join(was)}")
            count += 1
    waiting = "" if job_queue or not count else " They wait for a fleet: `scanroute up`."
    print(f"{count} will be run again.{waiting}")


def _preview(settings: "Settings", state: "State", decisions: Iterable["Decision"]) -> None:

    from pipelines.system.cores import usable_cores
    from workers.chunks import chunks
    from workers.runtime.replay_preview import NoPreview, ReplayPreview

    count = changing = 0
    with closing(ReplayPreview(settings, state)) as preview, ThreadPoolExecutor(usable_cores()) as threads:
        for some in chunks(decisions):
            for earlier, later in zip(some, threads.map(preview.of, some), strict=True):
                count += 1
                if isinstance(later, NoPreview):
                    print(f"{_name(earlier)}: {later.why}")
                    continue
                changes = list(map(_whereabouts, earlier.records)) != list(map(_whereabouts, later.records))
                changing += changes
                print(f"{_name(earlier)}: {'would change' if changes else 'would stay as it is'}")
                for line in _lines("was", earlier) if changes else ():
                    print(line)
                print(*_lines("now" if changes else "is", later), sep="\n")
    print(f"{count} would be run again, and {changing} of them would change.")


def _whereabouts(record: "Record") -> tuple[object, ...]:
    return record.page_numbers, record.outcome, record.label, record.destinations


def _lines(when: str, decision: "Decision") -> Iterator[str]:
    for record in decision.records:
        pages = f"pages {record.part.first_page} to {record.part.last_page}: " if record.part else ""
        what = ", ".join(filter(None, (record.outcome, record.label)))
        yield printable(f"    {when:4}{pages}{what} → {', '.join(record.destinations)}")
        if when != "was" and record.outcome != "routed":
            yield printable(f"        {record.reason}")


def _name(decision: "Decision") -> str:
    return f"{printable(decision.upload.key)} ({decision.upload.id})"


def _named(state: "State", texts: list[str]) -> list["Decision"]:
    from workers.intake.containers import with_members
    from workers.state.lookup import UploadQuery, find_decisions

    found: dict[str, Decision] = {}
    for text in texts:
        if not (decisions := find_decisions(state, UploadQuery(text))):
            raise UsageError(f"No document has been decided under the name or id {printable(text)}")
        whole = (one for decision in decisions for one in with_members(state, decision))
        found |= {one.upload.id: one for one in whole if one.records or not one.members}
    return list(found.values())
