"""A picture's pixels, and two pictures as one, since a judge is shown only one."""

from io import BytesIO
from typing import TYPE_CHECKING

from proofplate.images import as_displayed
from proofplate.providers.pictures import Picture

if TYPE_CHECKING:
    from PIL.Image import Image

HALF = (1024, 1024)
GAP = 24


def decoded(picture: Picture) -> "Image":
    """Upright, in RGB or RGBA."""
    from PIL import Image

    with Image.open(BytesIO(picture.content)) as opened:
        return as_displayed(opened)


def side_by_side(left: Picture, right: Picture) -> Picture:
    from PIL import Image, ImageOps

    halves = [ImageOps.contain(decoded(each).convert("RGBA"), HALF) for each in (left, right)]
    size = (halves[0].width + GAP + halves[1].width, max(half.height for half in halves))
    sheet = Image.new("RGB", size, "white")
    for x, half in zip((0, halves[0].width + GAP), halves, strict=True):
        sheet.paste(half, (x, 0), half)
    content = BytesIO()
    sheet.save(content, "PNG", compress_level=3)
    return Picture(content.getvalue(), "image/png", *size)
