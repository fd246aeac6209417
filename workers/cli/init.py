from typing import Annotated

import typer

from workers.cli.shared import ConfigOption
from workers.cli.showing import printable


def init(
    config: ConfigOption = None,
    s3: Annotated[
        str | None,
        typer.Option("--s3", metavar="NAME", help="Use buckets NAME-inbox, NAME-state ... and not folders."),
    ] = None,
    queue: Annotated[
        str | None, typer.Option(metavar="NAME", help="Send the inbox's events to this SQS queue.")
    ] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only show what would be created.")] = False,
) -> None:
    """Write a commented config if there is none, and create what it names."""
    from workers.config.file import DEFAULT_PATH
    from workers.setup.init_plan import make_plan

    path = config or DEFAULT_PATH
    plan = make_plan(path, s3, queue)
    print("To create:" if plan.steps else printable(f"All that {path} names is there."))
    for step in plan.steps:
        print(printable(f"  {step.what}"), flush=True)
    if dry_run:
        return
    for step in plan.steps:
        step.carry_out()
    if plan.unnamed_queue:
        print(f"Add this to {printable(str(path))}:\nintake:\n  queue: {plan.unnamed_queue.url()}")
    print("Next: `scanroute doctor` checks it all, and `scanroute up` starts the fleet.")
