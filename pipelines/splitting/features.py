"""The evidence at the seam between two pages, as named numbers. None depends on a classifier's classes."""

from collections.abc import Sequence
from typing import NamedTuple

from pipelines.splitting.similarity import (
    Features,
    compare_identity,
    compare_layout,
    compare_wording,
    overlap,
    same_head,
)
from pipelines.splitting.summary import PageSummary

_OPENING = ("title", "salutation", "addressing", "address", "contact", "dated", "front_matter")
_CONTINUING = ("annex", "brought_forward", "early_total", "early_prose", "starts_mid_sentence", "sparse")
_CLOSING = ("sign_off", "signature", "total", "carried_forward", "enclosure", "filled")


class Neighbourhood(NamedTuple):
    """Four pages with content in a row. The seam lies between the middle two."""

    earlier: PageSummary | None
    before: PageSummary
    after: PageSummary
    later: PageSummary | None


def neighbourhoods(pages: Sequence[PageSummary]) -> list[Neighbourhood]:
    """One for each page but the first."""
    padded = [None, *pages, None]
    return [Neighbourhood(padded[n - 1], pages[n - 1], pages[n], padded[n + 2]) for n in range(1, len(pages))]


def seam_features(pages: Neighbourhood) -> Features:
    before, after = pages.before, pages.after
    found = {name: after.cues[name] for name in (*_OPENING, *_CONTINUING)}
    found |= {name: before.cues[name] for name in _CLOSING}
    found |= _numbering(pages) | compare_identity(before, after) | compare_wording(before, after)
    layout = compare_layout(before, after)
    found |= layout | _combined(pages, found | layout)
    # Terms on the back have a title, page numbers and small print of their own.
    if after.cues["terms"] and not (found["new_number"] or after.cues["salutation"]):
        found |= dict.fromkeys([*layout, "title", "first_page", "starts_with_other_title"], 0) | {"terms": 1}
    found |= {"terms": found.get("terms", 0), "plain_break": _is_plain_break(pages, found)}
    return {name: round(float(value), 4) for name, value in found.items()}


def _is_plain_break(pages: Neighbourhood, found: Features) -> bool:
    """Whether a reader would see that one document is over, however alike the pages or short the second."""
    if any(found[name] for name in ("annex_alone", "cover_letter", "numbers_run_on", "later_page")):
        return False
    before, after = pages.before.number, pages.after.number
    if before and after and not after.bare and after.number == 1 and before.number in (1, before.of):
        return True
    goes_on = ("same_number", "carried_forward", "brought_forward", "more_pages_announced")
    if any(found[name] for name in goes_on) or found["filled"] > 0.9:
        return False
    if found["same_title"] >= 0.5 and found["total_again"]:
        return True
    # A first page that ends early with a total or a sign-off has nothing left to run over.
    is_over = (found["total"] or found["sign_off"]) and _opening(pages.before.cues) > 0.2
    tied = any(
        found[name] for name in ("shared_codes", "running_head", "figures_run_on", "early_total", "slides")
    )
    return bool(is_over) and not tied and found["shared_long_words"] < 0.3


def _combined(pages: Neighbourhood, found: Features) -> Features:
    """What cues mean only together, which a linear model cannot find by itself."""
    before, after = pages.before.cues, pages.after.cues
    opened, opens = (_opening(cues) for cues in (before, after))
    announced = before["enclosure"] * before["salutation"] * found["shared_codes"]
    annex = max(after["annex"], after["terms"]) * (1 - found["new_number"]) * (1 - after["address"] / 2)
    # A page that opens like a document, and that nothing ties to the one before.
    tied = max(annex, announced, found["numbers_run_on"])
    starts = max(opens, after["title"], after["salutation"]) * (1 - tied)
    closed = max(before["total"], before["sign_off"], before["signature"])
    retitled = after["title"] * pages.before.titles.isdisjoint(pages.after.titles)
    alike = [page is not None and abs(page.aspect - pages.after.aspect) < 0.01 for page in pages]
    slides = pages.after.aspect > 1 and alike[1]
    return {
        "opens": opens,
        "opens_at_all": min(3 * opens, 1),
        "opens_less": max(opened - opens, 0),
        # A letterhead that is repeated on every page opens nothing, unless the reference in it changes.
        "opens_afresh": opens * (1 - found["same_head"]),
        "opens_alike": found["same_head"] * min(opened, starts) * (1 - found["same_number"]),
        "head_returns": max(same_head(pages.earlier, pages.after) - found["same_head"], 0) * starts,
        "starts_after_closing": starts * closed,
        "starts_after_last_page": starts * max(found["last_page_before"], found["numbering_restarts"]),
        "starts_with_other_title": starts * retitled,
        "clear_other_title": min(max(retitled - 0.6, 0) / 0.3, 1) * (1 - tied) * (not slides),
        "starts_with_other_number": starts * found["other_number"],
        "salutation_again": after["salutation"] * max(before["salutation"], closed),
        "total_again": after["total"] * before["total"] * starts,
        "whole_with_other_number": (after["total"] * before["total"] * starts > 0)
        * found["same_title"]
        * found["other_number"],
        "total_arrives": after["total"] * (1 - before["total"]) * max(opened - opens, 0),
        "annex_alone": annex,
        "cover_letter": announced,
        "encloses_this_number": announced * found["same_number"],
        "numbered_and_alike": found["numbers_run_on"] * found["same_head"],
        "same_fonts_no_opening": found["same_fonts"] * (1 - opens),
        "slides": slides * (1 - opens),
        "run_of_slides": slides * (alike[0] + alike[3]) / 2 * (1 - after["address"]),
        "sparse_before": before["sparse"] * (1 - opens),
        "words_from_earlier": overlap(pages.earlier.words, pages.after.words) if pages.earlier else 0,
        "words_to_later": overlap(pages.before.words, pages.later.words) if pages.later else 0,
    }


def _opening(cues: Features) -> float:
    return min((sum(cues[name] for name in _OPENING) + cues["large_type"]) / 4, 1)


def _numbering(pages: Neighbourhood) -> Features:
    earlier, before, after, later = (page and page.number for page in pages)
    runs_on = bool(before and after and after.number == before.number + 1)
    new_figures = pages.after.margin_figures - pages.before.margin_figures
    sections, earlier_sections = pages.after.sections, pages.before.sections
    return {
        "numbers_run_on": runs_on,
        "first_page": bool(after and after.number == 1),
        "later_page": bool(after and after.number > 1 and not after.bare),
        "bare_later_page": bool(after and 1 < after.number < 5 and after.bare),
        "last_page_before": bool(before and before.number == before.of),
        "more_pages_announced": bool(before and before.number < (before.of or 0) and not after)
        or bool(earlier and earlier.number + 1 < (earlier.of or 0) and not before and not after)
        or bool(runs_on and before and after and before.of and before.of == after.of),
        "numbering_restarts": bool(before and after and after.number == 1),
        "numbering_stops": bool(before and not after),
        "second_page_follows": bool(later and later.number == 2 and not (after and after.number == 2)),
        "third_page_follows": bool(later and 2 < later.number < 9 and not (after and after.number == 1)),
        "figures_run_on": any(figure + 1 in new_figures for figure in pages.before.margin_figures),
        "sections_run_on": bool(sections and earlier_sections and sections[0] == earlier_sections[-1] + 1),
        "later_section": bool(sections and 1 < sections[0] < 30 and sections[0] + 1 in sections),
    }
