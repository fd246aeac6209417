from itertools import cycle

import numpy as np
import pytest

from pipelines.classifier.terms import TextSpec
from pipelines.domain.options import Options
from pipelines.evaluation.results import run_model
from pipelines.flow.parts import unsplit_page_count
from pipelines.flow.state import DocumentState
from pipelines.training.labelled import labelled_files
from pipelines.training.looking import look
from pipelines.training.train import Recipe, train
from pipelines.vision.spec import VisionSpec
from tests.support.pages import pdf_bytes, pdf_of, sentences, written

BLIND = VisionSpec("none")


def write_pdf(path, seed, pages):
    """One page of words, and then blank ones."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(pdf_bytes(pdf_of(written(sentences(seed)), *[""] * (pages - 1))))
    return path


def random_words(folder, seeds, lengths):
    for seed, (label, pages) in zip(seeds, cycle(lengths.items())):
        write_pdf(folder / label / f"{seed}.pdf", seed, pages)
    return folder


def test_page_count_alone_separates_two_classes_even_at_a_length_never_seen(tmp_path):
    known = random_words(tmp_path / "known", range(24), {"note": 1, "report": 3})
    unseen = random_words(tmp_path / "unseen", range(24, 32), {"note": 1, "report": 4})
    model = train(labelled_files([known]), tmp_path / "model", Recipe(BLIND, TextSpec("naive-bayes"))).model
    assert model.outlook(Options()).accuracy == 1
    assert [result.right for result in run_model(model, Options(), labelled_files([unseen]))] == [True] * 8


@pytest.mark.parametrize("name", ["tfidf", "keywords"])
def test_other_readers_take_no_notice_of_page_count(name):
    spec = TextSpec(name)
    assert all(map(np.array_equal, spec.terms("Dear Sir", 9), spec.terms("Dear Sir")))


def test_a_part_of_a_file_has_no_page_count_in_training_or_in_production(tmp_path):
    path = write_pdf(tmp_path / "batch.pdf", 0, pages=3)
    document_state = DocumentState(id="", source="", key="", sha256="", page_count=3, inspected=3)
    assert look(path, 1, 3, BLIND, False, Options())[0].page_count == 3
    assert unsplit_page_count(document_state, Options()) == 3
    assert look(path, 1, 2, BLIND, False, Options())[0].page_count is None
    assert unsplit_page_count(document_state, Options(split="pages")) is None
    document_state.seams = {2: 0.99}
    assert unsplit_page_count(document_state, Options(split="auto")) is None
