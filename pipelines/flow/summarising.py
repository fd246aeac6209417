"""Sums up a page for the seam model. It runs in the sandbox."""

from functools import cache

from pipelines.analysis.layout import PageLayout
from pipelines.classifier.described import Described
from pipelines.domain.arrays import Pixels
from pipelines.domain.options import Options
from pipelines.domain.text import PageText
from pipelines.formats.page import Page
from pipelines.formats.scaling import resize
from pipelines.splitting.summary import THUMBNAIL, PageSummary, summarise


def cheapest_text(page: Page, options: Options) -> PageText:
    """All of a scan is read: its top and foot alone cut a little worse on unseen senders."""
    if page.own_text:
        return page.own_text
    from pipelines.ocr.full_text import full_text  # slow to load

    return full_text(None, page.unread, options)


def summarise_text(text: PageText, pixels: Pixels, options: Options) -> PageSummary:
    title = _described(options.model_dump_json(include={"classes"})).titles.find(PageLayout(1, text))
    return summarise(text, thumbnail(pixels).tobytes(), title.kinds, title.strength)


def thumbnail(pixels: Pixels) -> Pixels:
    """In two steps, since an area filter is slow unless it shrinks by a whole number."""
    columns, rows = THUMBNAIL
    if pixels.shape != (rows, columns):
        pixels = resize(pixels, 8 * columns, 8 * rows)
    return resize(pixels, columns, rows)


@cache
def _described(options_json: str) -> Described:
    return Described(Options.model_validate_json(options_json).classes)
