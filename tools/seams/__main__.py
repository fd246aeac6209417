"""Rebuilds the shipped seam model, and prints how it does on families that each fold has not seen.

    python -m tools.seams DATA CACHE

DATA holds `present-day`, `scans` and `full-resolution`. CACHE keeps what was read of their pages.
"""

import argparse
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

from pipelines.splitting.fitting import fit
from pipelines.splitting.model import SHIPPED, SURE_CUT, SURE_JOIN, SeamModel, in_file
from tools.seams.examples import FOLDS, LabelledFile, labelled_files

# Each feature is known to speak for a cut or against one, which keeps rare cues from being learnt backwards.
AGAINST_A_CUT = """
    annex annex_alone bare_later_page brought_forward carried_forward cover_letter early_prose early_total
    encloses_this_number enclosure figures_run_on filled later_page later_section more_pages_announced
    numbered_and_alike numbers_run_on opens_less run_of_slides running_head same_date same_fonts
    same_fonts_no_opening same_look same_number same_top sections_run_on sentence_runs_on shared_codes
    shared_long_words shared_words slides sparse sparse_before starts_mid_sentence terms third_page_follows
    total_arrives words_from_earlier words_to_later
""".split()  # noqa: SIM905
EITHER_WAY = ("both_digital", "same_head", "same_title")
# These are nearly always right, and have twice the prior weight. The real documents show too few of them.
STRONG = (
    "salutation",
    "first_page",
    "later_page",
    "numbers_run_on",
    "annex_alone",
    "clear_other_title",
    "starts_with_other_number",
    "whole_with_other_number",
)
PRIOR_WEIGHT, PRIOR_PRECISION = 0.7, 3.0


def fitted(files: Sequence[LabelledFile]) -> SeamModel:
    # Most files are single documents, and each occurs here far less often than in the stacks.
    seams = [seam for file in files for seam in file.seams * (2 if file.group.startswith("single") else 1)]
    signs = {
        name: 0 if name in EITHER_WAY else -1 if name in AGAINST_A_CUT else 1 for name in seams[0].features
    }
    weights = {name: sign * PRIOR_WEIGHT * (2 if name in STRONG else 1) for name, sign in signs.items()}
    prior = SeamModel(bias=-2.5, weights=weights)
    return fit(seams, prior, PRIOR_PRECISION, keep_signs=True)


def cross_validate(files: Sequence[LabelledFile]) -> None:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    bins: dict[int, list[bool]] = defaultdict(list)
    for fold in range(FOLDS):
        model = fitted([file for file in files if file.fold != fold])
        for file in (file for file in files if file.fold == fold):
            found = in_file(
                {page: model.probability(seam.features) for page, seam in enumerate(file.seams, 2)}
            )
            truth = {page: seam.is_cut for page, seam in enumerate(file.seams, 2)}
            true_parts, count = _parts(truth), counts[file.group]
            count["documents"] += len(true_parts)
            for part in _parts({page: value >= 0.5 for page, value in found.items()}):
                sure = not any(
                    SURE_JOIN <= found.get(page, 0) < SURE_CUT for page in range(part[0], part[1] + 1)
                )
                count.update(exact=part in true_parts, sure=sure, wrong=sure and part not in true_parts)
            for page in found if file.group != "generated stacks" else ():
                bins[min(int(5 * found[page]), 4)].append(truth[page])
    for group, count in sorted(counts.items()):
        exact, no_doubt = (count[name] / count["documents"] for name in ("exact", "sure"))
        print(f"{group}: {count['documents']} documents, {exact:.1%} cut exactly,", end=" ")
        print(f"{no_doubt:.1%} without doubt, {count['wrong'] / count['sure']:.1%} of those wrong")
    for fifth, cuts in sorted(bins.items()):
        print(f"{len(cuts)} real seams from {20 * fifth}% on: {sum(cuts) / len(cuts):.0%} are cuts")


def _parts(cuts: dict[int, bool]) -> set[tuple[int, int]]:
    """Each part's first page, and the page after its last."""
    return set(pairwise([1, *(page for page in cuts if cuts[page]), len(cuts) + 2]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("cache", type=Path)
    arguments = parser.parse_args()
    arguments.cache.mkdir(parents=True, exist_ok=True)
    files = list(labelled_files(arguments.data, arguments.cache))
    cross_validate(files)
    SHIPPED.write_text(fitted(files).model_dump_json(indent=1) + "\n")


if __name__ == "__main__":
    main()
