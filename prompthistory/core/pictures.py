"""Checking that bytes are a picture, and making its thumbnail."""

from dataclasses import dataclass
from io import BytesIO

from prompthistory.core.wording import gettext as _
from proofplate.errors import Refusal
from proofplate.images import as_displayed, opened_image

THUMBNAIL_PIXELS = 320
_FORMATS = ("PNG", "JPEG", "WEBP", "GIF")


@dataclass(frozen=True)
class Picture:
    content_type: str
    width: int
    height: int
    thumbnail: bytes
    """WebP."""


def read_picture(content: bytes, name: str, field: str | None = None) -> Picture:
    message = _("%(name)s is not a readable PNG, JPEG, WebP or GIF image.") % {"name": name}
    with opened_image(content, _FORMATS, name, unreadable=Refusal(message, field=field)) as image:
        kind = "jpeg" if image.format == "MPO" else str(image.format).lower()
        small = as_displayed(image)
        width, height = small.size
        small.thumbnail((THUMBNAIL_PIXELS, THUMBNAIL_PIXELS))
    thumbnail = BytesIO()
    small.save(thumbnail, "WEBP", quality=80, method=1)
    return Picture(f"image/{kind}", width, height, thumbnail.getvalue())
