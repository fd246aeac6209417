"""The commands that learn from people's decisions, and choose among the models that came of it."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from workers.cli.shared import ConfigOption, JsonOption, open_site, printable, progress_bar

if TYPE_CHECKING:
    from workers.feedback.runs import RetrainingResult

PAUSED = "Automatic retraining is paused until `scanroute retrain` promotes a new version."


def retrain(
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Train and compare, but promote nothing.")
    ] = False,
    force: Annotated[
        bool, typer.Option("--force", help="Promote the candidate even if the comparison speaks against it.")
    ] = False,
    as_json: JsonOption = False,
    config: ConfigOption = None,
) -> None:
    """Learn from people's decisions. The new model takes over only if it is no worse."""
    from pipelines.system.cores import usable_cores
    from workers.config.load import load_settings
    from workers.console.access import local_name
    from workers.feedback.retrain import retrain as run
    from workers.logs import start_logging

    start_logging("retrain")
    with progress_bar() as bar:
        result = run(
            load_settings(config),
            local_name(),
            "dry run" if dry_run else "forced" if force else "manual",
            lambda items, description: bar.track(items, description=description) if items else items,
            usable_cores(),
        )
    print(result.model_dump_json() if as_json else "\n".join(map(printable, _result_lines(result))))


def _result_lines(result: "RetrainingResult") -> Iterator[str]:
    from workers.feedback.cards import gains_and_losses

    yield result.message
    if not (evaluation := result.comparison):
        return
    for change in evaluation.classes:
        if words := gains_and_losses(change):
            yield f"  {change.label}: {words}"
    yield from (objection.text for objection in evaluation.objections)
    if result.promoted:
        yield "`scanroute replay --review` runs the waiting documents through it."
    elif evaluation.objections:
        yield "Look for wrong decisions in these classes. If you want the change, use `retrain --force`."


def models(
    export: Annotated[
        Path | None, typer.Option(help="Write the one in use to this folder, for `classify` or `evaluate`.")
    ] = None,
    config: ConfigOption = None,
) -> None:
    """List the model versions that retraining has made, and mark the one in use."""
    from workers.feedback.versions import Versions

    settings, state = open_site(config)
    versions = Versions(settings, state.store)
    in_use = versions.in_use()
    lines = {
        card.version: f"{card.made_at:%Y-%m-%d %H:%M} by {printable(card.made_by)}, "
        f"{len(card.trained_on)} examples, {len(card.labels)} classes"
        + (", learnt on an earlier starter" if versions.is_on_earlier_starter(card.version) else "")
        for card in versions.history()
    }
    for version, line in (lines | {versions.base.version: "the config's model"}).items():
        print(f"{'*' if version == in_use else ' '} {version}  {line}")
    if versions.is_rolled_back():
        print(PAUSED)
    if export:
        from pipelines.classifier.folder import save_model
        from pipelines.senders.memory import save_confirmed
        from workers.feedback.known_senders import KnownSenders

        save_model(versions.load(in_use), export)
        save_confirmed(KnownSenders(state, versions.base.folder).current(), export)


def rollback(
    version: Annotated[str | None, typer.Argument(help="Default: the one before the one in use.")] = None,
    config: ConfigOption = None,
) -> None:
    """Go back to an earlier model version. Workers follow within seconds."""
    from workers.console.access import local_name
    from workers.feedback.versions import Versions
    from workers.logs import start_logging

    start_logging("rollback")
    settings, state = open_site(config)
    versions = Versions(settings, state.store)
    version = version or versions.previous()
    versions.use(version, local_name())
    print(f"Model {version} is in use.")
    if versions.is_rolled_back():
        print(PAUSED)
