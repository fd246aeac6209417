"""PDF/A-2b (ISO 19005-2), for files whose pages are only pictures under our own invisible text."""

import re
from collections.abc import Iterable

import pikepdf
from pikepdf import Dictionary, Name
from PIL import ImageCms

# What places pictures, and what is left of a scanner's text once its words are removed.
_OPERATOR = re.compile(r"q|Q|cm|Do|re|W\*?|n|f|g|G|rg|RG|w|J|j|BT|ET|T[fmdD*rzcwLs]")
_FILTER = re.compile(r"/(DCT|Flate|CCITTFax|JBIG2|RunLength)Decode")
_IMAGE_KEY = re.compile(
    r"/(Type|Subtype|Name|Width|Height|BitsPerComponent|ColorSpace|Decode|ImageMask|Filter|DecodeParms|Length)"
)
_PAGE_KEY = re.compile(r"/(Type|Parent|(Media|Crop|Trim|Bleed|Art)Box|Rotate|Resources|Contents)")
_PAGE_SIDES = 3, 14_400
# Version 2 or 4, of a screen or a scanner, in grey or RGB.
_PROFILE_HEADER = re.compile(rb".{8}[\x02\x04].{3}(?:mntr|scnr)(?:GRAY|RGB )", re.DOTALL)
# Where an ICC profile's header has the time of its making.
_PROFILE_TIME = slice(24, 36)


def is_plain_scan(page: pikepdf.Page) -> bool:
    """Whether it has only what PDF/A is known to allow. Anything else counts against it, allowed or not."""
    box, resources = pikepdf.Rectangle(page.cropbox), page.obj.get("/Resources", Dictionary())
    return (
        all(_PAGE_KEY.fullmatch(key) or not _has_content(value) for key, value in page.obj.items())
        and all(_PAGE_SIDES[0] <= side <= _PAGE_SIDES[1] for side in (box.width, box.height))
        and all(_OPERATOR.fullmatch(str(step.operator)) for step in pikepdf.parse_content_stream(page))
        and all(map(_is_plain_image, resources.get("/XObject", Dictionary()).values()))
        and not _has_content(resources.get("/ColorSpace", Dictionary()))
    )


def declare_pdfa(pdf: pikepdf.Pdf) -> None:
    """It names no date, so that a second delivery writes the same bytes."""
    profile = bytearray(ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes())
    profile[_PROFILE_TIME] = b"".join(number.to_bytes(2) for number in (2000, 1, 1, 0, 0, 0))
    pdf.Root.OutputIntents = [
        Dictionary(
            Type=Name.OutputIntent,
            S=Name.GTS_PDFA1,
            OutputConditionIdentifier="sRGB",
            DestOutputProfile=pdf.make_stream(bytes(profile), N=3),
        )
    ]
    with pdf.open_metadata(set_pikepdf_as_editor=False, update_docinfo=False) as metadata:
        metadata["pdfaid:part"], metadata["pdfaid:conformance"] = "2", "B"


def _is_plain_image(image: pikepdf.Object) -> bool:
    filters = image.get("/Filter", pikepdf.Array())
    entries: Iterable[tuple[str, object]] = image.items()  # pikepdf gives a PDF's false as Python's
    return (
        image.get("/Subtype") == Name.Image
        and all(_IMAGE_KEY.fullmatch(key) for key, value in entries if value is not False)
        and _is_plain_colour(image.get("/ColorSpace", Name.DeviceGray))
        and all(
            _FILTER.fullmatch(str(one))
            for one in (filters if isinstance(filters, pikepdf.Array) else [filters])
        )
    )


def _is_plain_colour(space: pikepdf.Object) -> bool:
    if not isinstance(space, pikepdf.Array) or len(space) < 2:
        return space in (Name.DeviceGray, Name.DeviceRGB)
    if space[0] == Name.ICCBased:
        header = space[1].read_bytes()[:20]
        return bool(_PROFILE_HEADER.fullmatch(header)) and space[1].get("/N") == (
            1 if b"GRAY" in header else 3
        )
    return space[0] == Name.Indexed and _is_plain_colour(space[1])


def _has_content(value: object) -> bool:
    return not isinstance(value, pikepdf.Array | Dictionary) or len(value) > 0
