"""Checking that bytes are a picture, and making its thumbnail."""

import warnings
from dataclasses import dataclass
from io import BytesIO

from prompthistory.wording import gettext as _
from proofplate import limits
from proofplate.errors import Refusal

THUMBNAIL_PIXELS = 320


@dataclass(frozen=True)
class Picture:
    content_type: str
    width: int
    height: int
    thumbnail: bytes
    """WebP."""


def read_picture(content: bytes, name: str, field: str | None = None) -> Picture:
    from PIL import Image, ImageOps

    try:
        with warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning):
            image = Image.open(BytesIO(content), formats=["PNG", "JPEG", "WEBP", "GIF"])
        limits.IMAGE_MEGAPIXELS.enforce(image.width * image.height / 1e6, name, field=field)
        kind = "jpeg" if image.format == "MPO" else str(image.format).lower()
        # Browsers turn a photograph as its camera says, so its size and thumbnail must follow.
        small = ImageOps.exif_transpose(image)
        width, height = small.size
        if small.mode.startswith("I"):  # Pillow would clip 16-bit greys to white.
            small = small.point(lambda level: level / 257).convert("L")
        small = small.convert("RGBA")
        small.thumbnail((THUMBNAIL_PIXELS, THUMBNAIL_PIXELS))
    except Image.DecompressionBombError:
        limits.IMAGE_MEGAPIXELS.enforce(float("inf"), name, field=field)
        raise
    except (OSError, ValueError, SyntaxError, EOFError):
        message = _("%(name)s is not a readable PNG, JPEG, WebP or GIF image.") % {"name": name}
        raise Refusal(message, field=field) from None
    thumbnail = BytesIO()
    small.save(thumbnail, "WEBP", quality=80, method=1)
    return Picture(f"image/{kind}", width, height, thumbnail.getvalue())
