"""The figures as one HTML page that needs nothing beside it."""

from collections.abc import Sequence
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from pipelines.domain.options import Options
from pipelines.evaluation import figures as measure
from pipelines.evaluation.figures import Curve, Figures
from pipelines.evaluation.results import Result
from pipelines.evaluation.thumbnail import thumbnails

MISTAKES_SHOWN = 18


def render_report(results: Sequence[Result], figures: Figures, subject: str, options: Options) -> str:
    templates = Environment(
        loader=PackageLoader("pipelines.evaluation", "."), autoescape=True, undefined=StrictUndefined
    )
    templates.filters |= {"percent": measure.percent, "between": measure.between, "points": _points}
    wrong = (one for one in results if one.guesses and not one.right)
    worst = sorted(wrong, key=lambda one: (not one.routed, -one.confidence))[:MISTAKES_SHOWN]
    curve = measure.precision_curve(results)
    return templates.get_template("report.html").render(
        subject=subject,
        figures=figures,
        target=options.target_precision,
        bins=measure.calibration_bins(results),
        precision_curve=curve[:: len(curve) // 1000 + 1],
        lowest_precision=min(int(min(precision for _, precision in curve) * 10) / 10, 0.8),
        rocs={label: measure.roc(results, label) for label in figures.classes},
        mistakes=list(zip(worst, thumbnails((Path(one.name) for one in worst), options.limits), strict=True)),
    )


def _points(curve: Curve, lowest: float = 0) -> str:
    """In a plot of 100 by 100, whose y axis runs from `lowest` to 1."""
    return " ".join(f"{100 * x:.1f},{100 * (1 - y) / (1 - lowest):.1f}" for x, y in curve)
