"""Computes what training needs of each file, on this machine's cores, and keeps it for the next time."""

import hashlib
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from importlib.metadata import version
from pathlib import Path
from tempfile import NamedTemporaryFile

from pydantic import ValidationError

from pipelines.classifier.terms import TextSpec
from pipelines.domain.errors import Unreadable
from pipelines.domain.frozen import Frozen
from pipelines.domain.options import Options
from pipelines.flow.sandbox import Sandbox
from pipelines.ocr.regions import SPANS
from pipelines.system.cache import cache_folder
from pipelines.system.cores import usable_cores
from pipelines.system.files import sha256_of
from pipelines.training.example import SeenPage
from pipelines.training.looking import PAGES_LEARNT, look
from pipelines.vision.backbones import backbone_id, load_backbone
from pipelines.vision.spec import VisionModel, VisionSpec

# Files handed to the threads at a time, which bounds the results that wait in memory.
ROUND = 256
# Raise the number when `look` keeps other things than before.
VERSION = version("scanroute"), 2


class Examined(Frozen):
    sha256: str = ""
    pages: tuple[SeenPage, ...] = ()
    problem: str | None = None  # why there are no pages


class Examiner:
    """Safe to use from many threads."""

    def __init__(
        self, vision: VisionSpec, text: TextSpec, options: Options, sandbox: Sandbox, backbone: VisionModel
    ) -> None:
        self._recipe = vision, text.name != "none", options
        self._sandbox, self._backbone = sandbox, backbone

    def pages(self, path: Path, first: int = 1, last: int | None = None) -> tuple[SeenPage, ...]:
        """Keeps no copy of anything. Raises Unreadable."""
        seconds = PAGES_LEARNT * self._recipe[2].limits.page_seconds
        reduced, texts, page_counts = zip(
            *self._sandbox.run(look, path, first, last, *self._recipe, seconds=seconds), strict=True
        )
        return tuple(map(SeenPage.of, self._backbone.features(reduced), texts, page_counts))

    def examine(self, path: Path, *, keep: bool = True) -> Examined:
        """Through the cache, which is keyed by the file's content."""
        examined = self.recall(path)
        if examined.pages or examined.problem:
            return examined
        try:
            examined = Examined(sha256=examined.sha256, pages=self.pages(path))
        except Unreadable as error:
            return Examined(sha256=examined.sha256, problem=str(error))
        if keep:
            self.remember(examined)
        return examined

    def recall(self, path: Path) -> Examined:
        """What is known with no work; for a new file, its hash alone."""
        try:
            if not path.is_file():  # reading a pipe or a device might never end
                return Examined(problem="It is not an ordinary file.")
            sha256 = sha256_of(path)
        except OSError as error:
            return Examined(problem=f"The file cannot be opened: {error.strerror}.")
        with suppress(FileNotFoundError, ValidationError):
            return Examined.model_validate_json(self._cache_file(sha256).read_bytes())
        return Examined(sha256=sha256)

    def remember(self, examined: Examined) -> None:
        kept = self._cache_file(examined.sha256)
        # Only its owner can read a temporary file, as befits the document's text.
        with NamedTemporaryFile(dir=kept.parent, delete=False) as scratch:
            scratch.write(examined.model_dump_json().encode())
        Path(scratch.name).replace(kept)

    def _cache_file(self, sha256: str) -> Path:
        vision, reads_text, options = self._recipe
        recipe = (
            VERSION,
            backbone_id(vision),
            vision.wavelet,
            vision.level,
            options.split != "none" and options.separators,
            reads_text and (options.ocr_languages, options.ocr_weights, SPANS),
        )
        return (
            cache_folder("examples")
            / f"{sha256}-{hashlib.sha256(repr(recipe).encode()).hexdigest()[:12]}.json"
        )


@contextmanager
def examining(
    vision: VisionSpec, text: TextSpec, options: Options
) -> Iterator[tuple[Examiner, ThreadPoolExecutor]]:
    """An examiner, and a thread for each core to use it from."""
    cores = usable_cores()
    with ThreadPoolExecutor(cores) as threads, Sandbox(options.limits, cores) as sandbox:
        yield Examiner(vision, text, options, sandbox, load_backbone(vision, options)), threads


def examine_here(
    names: Sequence[str], vision: VisionSpec, text: TextSpec, options: Options
) -> Iterator[Examined]:
    """One result for each path, in order."""
    with examining(vision, text, options) as (examiner, threads):
        for start in range(0, len(names), ROUND):
            yield from threads.map(examiner.examine, map(Path, names[start : start + ROUND]))
