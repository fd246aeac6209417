"""Orientation, skew, tint and blank pages."""

import cv2
import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFilter, ImageFont, ImageOps

from pipelines.domain.options import Options
from pipelines.formats.skew import skew
from pipelines.ocr.full_text import full_text
from pipelines.samples.generate import sample_page
from pipelines.samples.kinds import KINDS
from tests.support.pages import encoded, look_alike, sentences, text_page


@pytest.fixture
def scan(read):
    return lambda image: read(encoded(image, "BMP"))[0]


@pytest.mark.parametrize("kind", KINDS)
def test_a_page_comes_out_upright_however_it_was_fed(scan, kind):
    upright = sample_page(kind)
    for degrees in (0, 90, 180, 270):
        page = scan(upright.rotate(-degrees, expand=True))
        assert page.turned == degrees
        assert look_alike(page.pixels, upright)


def test_an_upright_landscape_page_is_left_as_it_is(scan):
    assert scan(text_page().crop((0, 0, 850, 500))).turned == 0


@pytest.mark.parametrize("degrees", [-8, -3, 1.5, 5])
@pytest.mark.parametrize("fed", [0, 90])
def test_a_skewed_page_is_straightened(scan, degrees, fed):
    askew = text_page().rotate(degrees, Image.Resampling.BICUBIC, fillcolor=255).rotate(fed, expand=True)
    assert skew(np.asarray(askew)) == pytest.approx(degrees, abs=0.25)
    assert look_alike(scan(askew).pixels, text_page())


@pytest.mark.parametrize(
    ("ink", "paper"), [("black", "wheat"), ("navy", "lightblue"), ("dimgrey", "pink"), ("black", "grey")]
)
def test_tinted_paper_comes_out_like_white(scan, ink, paper):
    tinted = scan(ImageOps.colorize(text_page(), ink, paper)).pixels
    assert np.abs(tinted.astype(int) - scan(text_page()).pixels).mean() < 0.5


def test_a_shadow_across_a_photographed_page_is_lifted(scan):
    shaded = np.asarray(text_page()) * np.linspace(0.55, 0.95, 850)
    page = scan(Image.fromarray(shaded.astype(np.uint8)))
    assert np.percentile(page.pixels, 15) >= 250
    assert look_alike(page.pixels, text_page())


def paper(level=255):
    return Image.new("L", (850, 1100), level)


def grainy(image):
    grain = np.random.default_rng(0).normal(0, 5, (image.height, image.width))
    return Image.fromarray((np.asarray(image) * 0.92 + grain).clip(0, 255).astype(np.uint8))


def dirty():
    image = paper()
    draw = ImageDraw.Draw(image)
    for x, y in np.random.default_rng(0).integers(0, 850, (60, 2)):
        draw.rectangle((x, y, x + 1, y + 1), fill=0)
    for top in (200, 550, 900):
        draw.ellipse((35, top, 60, top + 25), fill=0)
    draw.line((500, 0, 500, 1100), fill=0, width=2)
    draw.polygon([(0, 0), (850, 0), (850, 18)], fill=0)
    return image


def faded(image, contrast):
    return Image.blend(paper(), image, contrast)


def showing_through(contrast, blur):
    return faded(ImageOps.mirror(text_page()).filter(ImageFilter.GaussianBlur(blur)), contrast)


def labelled(text, place):
    image = paper()
    ImageDraw.Draw(image).text(place, text, font=ImageFont.load_default(16), fill=0)
    return image


BLANK = {
    "white": paper,
    "black": lambda: paper(0),
    "tinted and grainy": lambda: grainy(paper(200)),
    "dust, holes, a streak and a shadow": dirty,
    "a dark frame": lambda: ImageOps.expand(paper(), 15, 0),
    "faint show-through": lambda: grainy(showing_through(0.15, 0)),
    "strong show-through": lambda: showing_through(0.4, 0),
    "blurred show-through": lambda: grainy(showing_through(0.5, 1.2)),
}
NOT_BLANK = {
    "one word": lambda: labelled("Taxes", (400, 300)),
    "a number in the margin": lambda: labelled("2047970376", (700, 1070)),
    "faded print": lambda: grainy(faded(text_page(), 0.35)),
    "white on black": lambda: ImageOps.invert(labelled("Annual report", (300, 300))),
}


@pytest.mark.parametrize("kind", BLANK)
def test_a_page_with_nothing_of_its_own_is_blank(scan, kind):
    assert scan(BLANK[kind]()).blank


@pytest.mark.parametrize("kind", NOT_BLANK)
def test_a_nearly_empty_or_faint_page_is_not(scan, kind):
    assert not scan(NOT_BLANK[kind]()).blank


@pytest.mark.parametrize(
    "corners",
    [
        pytest.param([(500, 80), (1230, 420), (760, 1380), (40, 1040)], id="turned by 25 degrees"),
        pytest.param([(200, 100), (1080, 260), (1080, 1200), (200, 1400)], id="seen from the left"),
        pytest.param([(1250, 450), (1020, 1230), (30, 930), (260, 150)], id="sideways and askew"),
    ],
)
def test_the_print_in_a_photo_is_made_level(read, corners):
    sheet = np.asarray(text_page()) // 2 + 60
    view = cv2.getPerspectiveTransform(
        np.float32([(0, 0), (850, 0), (850, 1100), (0, 1100)]), np.float32(corners)
    )
    photo = cv2.warpPerspective(sheet, view, (1300, 1480), borderValue=120)
    [page] = read(encoded(Image.fromarray(photo), "PNG"))
    rows = full_text(None, page.pixels, Options()).text.splitlines()
    assert len(set(rows) & set(sentences())) >= 0.75 * len(sentences())
