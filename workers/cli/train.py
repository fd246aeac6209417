"""The commands that make a model from a pile or from labelled files."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from pipelines.domain.errors import UsageError
from pipelines.domain.likelihood import likelihood
from workers.cli.shared import ConfigOption, show, tracked

if TYPE_CHECKING:
    from pipelines.classifier.terms import TextSpec
    from pipelines.domain.options import Options
    from pipelines.senders.known_values import KnownValues
    from pipelines.training.examine import Examined
    from pipelines.training.senders import SenderTraining
    from pipelines.training.train import Training
    from pipelines.vision.spec import VisionSpec


VisionOption = Annotated[
    str,
    typer.Option(help="swin, strips, vgg16, any timm model, thumbnail, polar-wavelet (for marks) or none."),
]
TextOption = Annotated[str, typer.Option(help="tfidf, naive-bayes, keywords or none.")]
WaveletOption = Annotated[str, typer.Option(help="Any discrete wavelet that PyWavelets knows.")]
LevelOption = Annotated[int, typer.Option(min=0, max=4, help="Of the wavelet transform; 0 only resizes.")]
GeneratedOption = Annotated[
    int, typer.Option(min=0, help="Add this many generated modern pages to each class that has a template.")
]


def train(
    out: Annotated[Path, typer.Option(help="The model's folder.")],
    folders: Annotated[
        list[str] | None,
        typer.Argument(metavar="DIR...", help="A folder or s3:// prefix, with one below it for each class."),
    ] = None,
    fields: Annotated[
        Path | None,
        typer.Option(metavar="TABLE", help="Learn senders from a CSV or JSON Lines file of known values."),
    ] = None,
    vision: VisionOption = "swin",
    text: TextOption = "tfidf",
    wavelet: WaveletOption = "haar",
    level: LevelOption = 1,
    generated: GeneratedOption = 0,
    fine_tune: Annotated[
        bool, typer.Option("--fine-tune", help="Train the backbone too. Resumes if run again.")
    ] = False,
    epochs: Annotated[int, typer.Option(min=1, help="Of fine-tuning, and of the LSTM of `strips`.")] = 8,
    config: ConfigOption = None,
) -> None:
    """Train a model on your own classes, your senders, or both."""
    from dataclasses import replace

    from pipelines.senders.known_values import read_known_values
    from pipelines.system.files import make_folder
    from pipelines.training import train as training
    from pipelines.vision.spec import MARKS, STRIPS
    from workers.config.load import load_settings
    from workers.training.sources import labelled_in, local_file

    settings = load_settings(config)
    if not folders and not fields:
        raise UsageError("Name a folder of classes, a table with --fields, or both.")
    if fields and vision == MARKS:
        raise UsageError("A model of marks cannot learn senders.")
    folders, table = folders or [], read_known_values(fields, settings.fields) if fields else None
    recipe = training.Recipe.named(vision, text, settings, wavelet=wavelet, level=level, generated=generated)
    if vision == MARKS and any("://" in folder for folder in folders):
        raise UsageError("Marks need their files in a folder on this machine.")
    files = labelled_in(folders, settings) if folders else []
    make_folder(out)  # now, and not after an hour's work
    if table and not folders:
        _train_senders(table, out, settings)
        return
    if vision == MARKS:
        from pipelines.training.marks import train_marks

        show(*train_marks(files, out, settings))
        return
    if fine_tune or vision == STRIPS:  # its LSTM has no pretrained weights
        from pipelines.training import fine_tune as tuning

        tuned, tuned_on = tuning.fine_tune(
            files, out, recipe.vision, settings, epochs, tracked, partial(local_file, settings)
        )
        done = training.train(files, out, replace(recipe, vision=tuned), examine_with_progress, tuned_on)
        tuning.remove_checkpoints(out)
    else:
        done = training.train(files, out, recipe, examine_with_progress)
    show(*_summary(done, settings))
    if table:
        _train_senders(table, out, settings)


def _train_senders(table: "KnownValues", out: Path, options: "Options") -> None:
    """On the model that is in `out` already, or else on the config's, or else on the starter."""
    from pipelines.classifier.folder import CARD_FILE, configured_model
    from pipelines.training.senders import train_senders
    from pipelines.vision.backbones import prepare_backbone

    model = configured_model(options, out if (out / CARD_FILE).exists() else None)
    prepare_backbone(model.vision, options)
    done = train_senders(table.documents, model, options, out, tracked)
    show(*_senders_summary(done, table, model.labels, out))


def _senders_summary(
    done: "SenderTraining", table: "KnownValues", labels: Sequence[str], out: Path
) -> Iterator[str]:
    for file, reason in done.skipped:
        yield f"Skipped {file}: {reason}"
    for document in done.learnt:
        if unprinted := document.unprinted:
            yield f"Not found in {document.id}: {', '.join(unprinted)}."
    if table.unused_columns:
        yield f"These columns are no fields, and were not used: {', '.join(table.unused_columns)}."
    if done.superseded:
        yield f"{done.superseded} rows were not needed, since their senders have enough newer ones."
    if unlabelled := sum(document.label is None for document in done.learnt):
        yield f"The class of {unlabelled} documents is in doubt. Give it in a column called `label`."
    if unknown := sorted({document.label for document in done.learnt if document.label} - set(labels)):
        yield f"To name these in a route, add them under `classes` in the config: {', '.join(unknown)}."
    senders = {document.issuer for document in done.learnt if document.issuer}
    yield f"Learnt from {len(done.learnt)} documents of {len(senders)} named senders: {out}"


def examine_with_progress(
    names: Sequence[str], vision: "VisionSpec", text: "TextSpec", settings: Any
) -> Iterator["Examined"]:
    from workers.training.sharing import examine_anywhere

    return tracked(examine_anywhere(settings, names, vision, text, settings), len(names), "Examining")


def _summary(done: "Training", options: "Options") -> Iterator[str]:
    model, outlook = done.model, done.model.outlook(options)
    for name, reason in done.unreadable:
        yield f"Skipped {name}: {reason}"
    for name, reason in done.duplicates:
        yield f"Duplicate {name}: {reason}"
    for name, label, seems, confidence in done.suspects:
        likely = likelihood(confidence)
        yield f"Wrong label? {name} is filed under {label}, but is {likely} likely to be {seems}."
    documents, target = sum(model.examples), f"{options.target_precision * 100:g}% precision"
    yield f"Trained on {documents} documents of {len(model.trained_labels)} classes: {model.folder}"
    yield f"On held-out pages: {outlook.accuracy:.0%} right, and {outlook.routed:.0%} routed at {target}."
    if outlook.unknown_routed is not None:
        yield f"Of a class that was left out of training, {outlook.unknown_routed:.0%} were routed."
    yield from model.warnings(options)
    if small := [
        label for label, count in zip(model.trained_labels, model.examples, strict=True) if count < 10
    ]:
        yield f"With under 10 examples, more of these will go to review: {', '.join(small)}."


def cluster(
    pile: Annotated[Path, typer.Argument(help="A folder of documents, at any depth.")],
    out: Annotated[Path, typer.Option(help="A new folder, which gets one folder of copies for each group.")],
    groups: Annotated[int, typer.Option(min=1, max=500, help="The most groups to make.")] = 40,
    report: Annotated[Path | None, typer.Option(help="Also write an HTML page with thumbnails.")] = None,
    config: ConfigOption = None,
) -> None:
    """Copy an unsorted pile into groups of like documents, ready to rename and train on."""
    import shutil

    from pipelines.classifier.folder import STARTER, configured_model
    from pipelines.clustering.groups import find_groups
    from pipelines.clustering.pile import copies, group_folders, prepare_target, traits_of, write_report
    from pipelines.system.files import find_files
    from workers.config.load import load_settings

    settings = load_settings(config)
    if not pile.is_dir():
        raise UsageError(f"{pile} is not a folder.")
    if not (files := list(find_files([pile], settings.intake.ignore))):
        raise UsageError(f"There are no files in {pile}.")
    prepare_target(pile, files, out)
    # The starter knows more kinds than a user's own model.
    model, readable, traits = configured_model(settings, STARTER), [], []
    results = examine_with_progress(list(map(str, files)), model.vision, model.text, settings)
    for file, examined in zip(files, results, strict=True):
        if examined.pages:
            readable.append(file)
            traits.append(traits_of(examined.pages[0], model, settings))
        else:
            show(f"Left out {file}: {examined.problem}", err=True)
    if not readable:
        raise UsageError(f"None of the files in {pile} could be read.")

    found = find_groups(traits, groups)
    members = {
        name: [readable[member] for member in group.members]
        for name, group in zip(group_folders(found), found, strict=True)
    }
    planned = [copy for name, own in members.items() for copy in copies(own, out / name)]
    for source, target in tracked(planned, len(planned), "Copying"):
        target.parent.mkdir(exist_ok=True)
        shutil.copy2(source, target)
    for name, own in members.items():
        typer.echo(f"{len(own):>6}  {name}")
    show(f"Copied {len(readable)} of {len(files)} files into {len(members)} groups in {out}.")
    typer.echo("Rename, join and tidy these folders, so that each is one class. Then run `scanroute train`.")
    if report:
        write_report(members, report, settings.limits)
