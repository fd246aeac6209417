"""What the LSTM of `--vision strips` adds: `python -m benchmarks.strips SCANS`.

Each half of the pages trains a model that is tested on the other half.
"""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import torch
import typer
from scipy.stats import binomtest

from pipelines.classifier.scores import Flags
from pipelines.domain.options import Options
from pipelines.training.example import Example, SeenPage, predict_example
from pipelines.training.fine_tune import KEPT_BACK
from pipelines.training.fit import fit
from pipelines.training.labelled import labelled_files
from pipelines.training.looking import look
from pipelines.training.train import Recipe
from pipelines.training.tuning import Tuning
from pipelines.vision.lstm import ConvLstm
from pipelines.vision.network import LSTM_MEMORY, build_network
from pipelines.vision.spec import STRIP_COUNT, STRIPS

RECIPE = Recipe.named(STRIPS, "none", Options())
FROM_LSTM = STRIP_COUNT * LSTM_MEMORY


def outcomes(
    features: torch.Tensor, labels: list[str], train: Flags, fair: Flags
) -> Iterator[tuple[bool, bool]]:
    """For each test page, whether it is right and whether it is routed."""
    examples = [
        Example(label=label, pages=(SeenPage.of(row, ()),), for_calibration=bool(is_fair))
        for row, label, is_fair in zip(features.numpy(), labels, fair, strict=True)
    ]
    model = fit([examples[n] for n in np.flatnonzero(train)], RECIPE.vision, RECIPE.text)
    for example in (examples[n] for n in np.flatnonzero(~train)):
        prediction = predict_example(model, example, RECIPE.options)
        yield prediction.label == example.label, prediction.sure


def main(scans: Path, epochs: int = 8) -> None:
    files, network = labelled_files([scans]), build_network(RECIPE.vision)
    labels, numbers = [str(file.label) for file in files], np.arange(len(files))
    rows, frozen = [], []
    for file in files:
        page = look(Path(file.name), 1, None, RECIPE.vision, False, RECIPE.options)[0].reduced
        with torch.no_grad():
            rows.append(network(torch.tensor(page[None])))
            frozen.append(network.frozen_part(torch.tensor(page[None])))
    pooled, untrained = torch.cat(rows).split([rows[0].shape[1] - FROM_LSTM, FROM_LSTM], dim=1)
    maps, truth = torch.cat(frozen), np.unique(labels, return_inverse=True)[1]

    results: dict[str, list[tuple[bool, bool]]] = {}
    everything, kept_back = numbers >= 0, numbers // 2 % KEPT_BACK == 0
    for train in (numbers % 2 == 0, numbers % 2 == 1):
        lstm, tuned_on = ConvLstm(maps.shape[-1], LSTM_MEMORY), train & ~kept_back
        with TemporaryDirectory() as folder:
            list(
                Tuning(lstm, maps.numpy()[tuned_on], truth[tuned_on], epochs, Path(folder, "a"), "cpu").run()
            )
        with torch.no_grad():
            learnt = torch.cat([lstm(some) for some in maps.split(32)])
        for title, features, fair in (
            ("Pooled features alone", pooled, everything),
            ("Random LSTM alone", untrained, everything),
            ("Learnt LSTM alone", learnt, kept_back),
            ("Pooled features and random LSTM", torch.hstack([pooled, untrained]), everything),
            ("Pooled features and learnt LSTM", torch.hstack([pooled, learnt]), kept_back),
        ):
            results.setdefault(title, []).extend(outcomes(features, labels, train, fair))

    print("| | Accuracy | Routed | Precision | p against pooled alone |\n|---|---|---|---|---|")
    baseline = np.array(results["Pooled features alone"])[:, 0]
    for title, result in results.items():
        right, routed = np.array(result).T
        p = binomtest((right & ~baseline).sum(), max((right != baseline).sum(), 1)).pvalue
        precision = (right & routed).sum() / max(routed.sum(), 1)
        print(f"| {title} | {right.mean():.1%} | {routed.mean():.1%} | {precision:.1%} | {p:.2g} |")


if __name__ == "__main__":
    typer.run(main)
