"""The small picture by which lists show a figure."""

import io
import math
import struct
import zlib

from PIL import Image
from PIL.PngImagePlugin import putchunk

MOST_PIXELS = (640, 480)
_PNG_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_PNG_COLOR_TYPES = {"RGB": 2, "RGBA": 6}


def thumbnail_of(picture: Image.Image) -> bytes:
    """A PNG reduced by a whole factor, which is several times quicker than any other."""
    if picture.mode not in _PNG_COLOR_TYPES:
        picture = picture.convert("RGBA")
    sides = zip(picture.size, MOST_PIXELS, strict=True)
    return _unfiltered_png(picture.reduce(max(math.ceil(side / most) for side, most in sides)))


def _unfiltered_png(picture: Image.Image) -> bytes:
    """Pillow always filters rows, which for flat colours is thrice as slow, and larger."""
    pixels, row = picture.tobytes(), picture.width * len(picture.mode)
    rows = b"".join(b"\0" + pixels[start : start + row] for start in range(0, len(pixels), row))
    header = struct.pack(">IIBB3x", *picture.size, 8, _PNG_COLOR_TYPES[picture.mode])
    target = io.BytesIO()
    target.write(_PNG_SIGNATURE)
    for name, content in ((b"IHDR", header), (b"IDAT", zlib.compress(rows, 1)), (b"IEND", b"")):
        putchunk(target, name, content)
    return target.getvalue()
