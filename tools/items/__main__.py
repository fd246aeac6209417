from pathlib import Path
from typing import Annotated

import typer

from pipelines.items.tagger import WEIGHTS
from tools.items.corpus import labelled_documents, self_labelled_examples
from tools.items.fitting import example_of, fit, generated_examples


def main(data: Path, cache: Annotated[Path, typer.Option(help="Keeps the documents' text.")]) -> None:
    """Fits the tagger to generated documents, and to the real ones that are not held out."""
    documents = labelled_documents(data, cache, held_out=False)
    real = [example_of(document.pages, document.truth["items"]) for document in documents]
    generated = generated_examples()
    first = fit(real, generated, networks=1)
    fit([*real, *self_labelled_examples(data, cache, first)], generated).save(WEIGHTS)


typer.run(main)
