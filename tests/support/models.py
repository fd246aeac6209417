"""Small but real models, trained on generated pages."""

from pipelines.classifier.terms import TextSpec
from pipelines.samples.generate import sample_page
from pipelines.training.labelled import labelled_files
from pipelines.training.train import Recipe, train
from pipelines.vision.spec import VisionSpec

TINY_KINDS = ("invoice", "letter", "form")


def labelled_folder(folder, kinds=TINY_KINDS, seeds=range(1000, 1012), dpi=120):
    for kind in kinds:
        (folder / kind).mkdir(parents=True, exist_ok=True)
        for seed in seeds:
            sample_page(kind, seed, dpi=dpi).save(folder / kind / f"{seed}.png", compress_level=1)
    return folder


def tiny_model(folder, kinds=TINY_KINDS, text="none"):
    """Trains on the LL band itself, with no backbone, and returns the model's folder."""
    pages = labelled_folder(folder / "pages", kinds)
    train(
        labelled_files([pages]), folder / "model", Recipe(VisionSpec(name="thumbnail"), TextSpec(name=text))
    )
    return folder / "model"
