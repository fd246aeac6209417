import json
from collections import Counter
from typing import TYPE_CHECKING, Annotated, Any

import typer

from pipelines.domain.errors import ScanrouteError
from workers.cli.shared import ConfigOption, JsonOption, decision_lines, open_site, printable

if TYPE_CHECKING:
    from workers.config.settings import Settings
    from workers.domain.decision import Decision
    from workers.domain.problem import Problem
    from workers.queue.job_queue import JobQueue
    from workers.queue.monitor import QueueMonitor
    from workers.state.state import State

# What `--json` prints, and the same as lines.
Answer = tuple[dict[str, Any], list[str]]


def status(
    key_or_id: Annotated[
        str | None, typer.Argument(help="A file's name, key or id, or a config's version.")
    ] = None,
    as_json: JsonOption = False,
    config: ConfigOption = None,
) -> None:
    """Say where a scan is and why; with no argument, what the fleet is doing."""

    from workers.queue.run_folder import find_job_queue

    settings, state = open_site(config)
    job_queue = find_job_queue(settings)
    if key_or_id:
        answers = _of_config(settings, state, key_or_id) or _of_scan(settings, state, job_queue, key_or_id)
    else:
        answers = [_of_fleet(settings, job_queue)]
    if not answers:
        raise ScanrouteError(f"Nothing is known of {printable(key_or_id or '')}, in the inbox or after it.")
    for facts, lines in answers:
        print(json.dumps(facts) if as_json else "\n".join(lines))


def _of_scan(settings: "Settings", state: "State", job_queue: "JobQueue | None", text: str) -> list[Answer]:
    from workers.domain.upload import SkippedUpload
    from workers.intake.containers import with_members
    from workers.queue.monitor import QueueMonitor
    from workers.state.lookup import UploadQuery, find_decisions
    from workers.storage.inbox import open_inbox

    monitor = QueueMonitor(job_queue) if job_queue else None
    query, answers = UploadQuery(text), []
    entries = (entry for prefix in query.id_prefixes for entry in monitor.entries(prefix)) if monitor else ()
    in_flight = {entry.job.upload.id: entry for entry in entries if query.matches(entry.job.upload)}
    decisions = [one for found in find_decisions(state, query) for one in with_members(state, found)]
    members = (member for decision in decisions for member in decision.members)
    in_flight |= {
        e.job.upload.id: e for member in members for e in (monitor.entries(member) if monitor else ())
    }
    for decision in decisions:
        delivered = state.is_delivered(decision)
        entry = in_flight.pop(decision.upload.id, None)
        why = entry.held_up_by if entry else None
        records = [record.without_words().model_dump(mode="json") for record in decision.records]
        changes, change_lines = _changes(settings, state, decision)
        lines = [
            *decision_lines(decision, delivered=delivered),
            *change_lines,
            f"    id {decision.upload.id}",
        ]
        facts = {
            "id": decision.upload.id,
            "source": decision.upload.source,
            "held_up_by": why,
            "records": records,
            "changes": changes,
        }
        answers.append((facts | {"stage": "delivered" if delivered else "deliver"}, lines + _held_up(why)))
    for upload_id, entry in in_flight.items():
        upload, why = entry.job.upload, entry.held_up_by
        facts = {"id": upload_id, "source": upload.source, "held_up_by": why, "stage": entry.stage}
        answers.append(
            (facts, [f"{printable(upload.key)}: at {entry.stage}", f"    id {upload_id}", *_held_up(why)])
        )
    for item in () if answers else open_inbox(settings.inbox, settings).peek():
        if text in (item.key, item.key.rpartition("/")[2], settings.inbox + item.key):
            why = item.why.explanation if isinstance(item, SkippedUpload) else None
            facts = {"source": settings.inbox + item.key, "held_up_by": why, "stage": "inbox"}
            answers.append(
                (facts, [f"{printable(item.key)}: in the inbox, not yet taken in", *_held_up(why)])
            )
    return answers


def _changes(settings: "Settings", state: "State", decision: "Decision") -> tuple[list[Any], list[str]]:
    """Who changed which value, from what and when."""
    from workers.review.audit import change_lines, timeline

    decisions, changes, lines = [*state.decisions_before(decision), decision], [], []
    for record in decision.records:
        entries = timeline(decisions, record)
        part = f"part {record.part.number}: " if record.part else ""
        lines += [printable(f"    {part}{line}") for line in change_lines(entries, settings.time_zone)]
        for entry in entries:
            about = {"id": record.id} | entry.model_dump(mode="json", include={"at", "by", "undoes"})
            changes += [about | change.model_dump() for change in entry.changes]
    return changes, lines


def _of_config(settings: "Settings", state: "State", version: str) -> list[Answer]:
    import yaml

    from workers.state.configs import kept_config

    if (kept := kept_config(state, version)) is None:
        return []
    lines = [
        f"# Config {version}, first used {kept.first_used_at.astimezone(settings.time_zone):%Y-%m-%d %H:%M}",
        *(f"# The list {name} had {len(rows)} rows, which --json gives" for name, rows in kept.lists.items()),
        *yaml.safe_dump(kept.settings, allow_unicode=True, sort_keys=False).splitlines(),
    ]
    return [(kept.model_dump(mode="json"), list(map(printable, lines)))]


def _held_up(why: str | None) -> list[str]:
    return [printable(f"    held up: {why}")] if why else []


def _of_fleet(settings: "Settings", job_queue: "JobQueue | None") -> Answer:
    from redis import RedisError

    from workers.metrics.problems import NOT_RUNNING, find_problems
    from workers.queue.monitor import QueueMonitor

    problems = find_problems(settings, job_queue)
    facts: dict[str, Any] = {"running": False, "inbox": settings.inbox}
    lines = [f"No fleet is running on this machine for {settings.inbox}", "`scanroute up` starts one."]
    if job_queue:
        try:
            facts, lines = _figures(settings, QueueMonitor(job_queue), problems)
        except RedisError:
            raise ScanrouteError("\n".join(map(str, problems))) from None
    for problem in problems:
        if job_queue or problem != NOT_RUNNING:
            lines += ["", printable(f"{'Problem' if problem.stops_mail else 'Warning'}: {problem.cause}")]
            lines += [printable(f"    {line}") for line in (*problem.files, f"→ {problem.next_step}")]
    return facts | {"problems": [problem.model_dump(mode="json") for problem in problems]}, lines


def _figures(settings: "Settings", monitor: "QueueMonitor", problems: list["Problem"]) -> Answer:

    from workers.domain.roles import FLEET

    backlog, present = monitor.backlog(), {role: monitor.present(role) for role in FLEET}
    causes = Counter(entry.held_up_by for entry in monitor.entries() if entry.held_up_by)
    waiting, review = backlog.waiting, int(backlog.noted("review"))
    counts = {stage.value: standings for stage, standings in backlog.jobs.items()}
    lines = [
        f"{settings.inbox}: {waiting} waiting"
        + (f", the oldest for {backlog.oldest_seconds:.0f} s" if backlog.total else "")
        + f"; {review} in review at the last count",
        f"{'':10}{'workers':>8}{'ready':>8}{'working':>8}{'held up':>8}",
        *(
            f"{role:10}" + "".join(f"{n:8}" for n in (present[role], *counts.get(role, {}).values()))
            for role in FLEET
        ),
        *(
            printable(f"{count} held up: {why}")
            for why, count in causes.most_common(5)
            if not any(problem.cause in why or why in problem.cause for problem in problems)
        ),
    ]
    facts = {
        "running": any(present.values()),
        "inbox": settings.inbox,
        "waiting": waiting,
        "oldest_seconds": backlog.oldest_seconds,
        "review": review,
        "workers": present,
        "stages": backlog.jobs,
        "held_up": causes,
    }
    return facts, lines
