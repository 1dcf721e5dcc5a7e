"""Decoding a picture that came from outside. Pillow is imported late, since it is slow to load."""

import struct
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from io import BytesIO
from typing import TYPE_CHECKING

from proofplate import limits
from proofplate.errors import Refusal
from proofplate.long_work import long_work_if_many_pixels

if TYPE_CHECKING:
    from PIL.Image import Image

# Pillow's decoders raise all of these for a damaged file.
_DAMAGE = (
    OSError,
    ValueError,
    SyntaxError,
    EOFError,
    TypeError,
    LookupError,
    OverflowError,
    struct.error,
)


@contextmanager
def opened_image(
    content: bytes,
    formats: Iterable[str],
    subject: str,
    *,
    unreadable: Refusal,
    other_format: Refusal | None = None,
) -> Iterator["Image"]:
    """The picture, not yet decoded. `subject` ("The image") is refused if it has too many pixels.

    Damage shows only as it is decoded, so that belongs within the block.
    """
    from PIL import Image, UnidentifiedImageError

    def enforce(pixels: float) -> None:
        limits.IMAGE_MEGAPIXELS.enforce(pixels / 1e6, subject, field=unreadable.field)

    try:
        with (
            warnings.catch_warnings(action="ignore"),  # Our own limit on pixels applies.
            Image.open(BytesIO(content), formats=list(formats)) as image,
        ):
            enforce(image.width * image.height)
            long_work_if_many_pixels(image.width * image.height)
            yield image
    except Image.DecompressionBombError:
        enforce(float("inf"))
        raise
    except UnidentifiedImageError:
        raise other_format or unreadable from None
    except _DAMAGE:
        raise unreadable from None


def as_displayed(image: "Image") -> "Image":
    """Turned upright as a browser would turn it, in RGB or RGBA."""
    from PIL import ImageOps

    image = ImageOps.exif_transpose(image)
    if image.mode.startswith("I"):
        # Pillow would clip 16-bit greys, and turn nearly all of them white.
        image = image.point(lambda level: level / 257).convert("L")
    return image.convert("RGBA" if image.has_transparency_data else "RGB")
