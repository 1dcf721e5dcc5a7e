"""A PNG of flat colours. Pillow always filters rows, which for these takes twice as long."""

import io
import struct
import zlib

from PIL import Image
from PIL.PngImagePlugin import putchunk

COLOR_TYPES = {"RGB": 2, "RGBA": 6}
_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_METRES_PER_INCH = 0.0254


def unfiltered_png(picture: Image.Image, dpi: float | None = None) -> bytes:
    pixels, row = picture.tobytes(), picture.width * len(picture.mode)
    rows = b"".join(b"\0" + pixels[start : start + row] for start in range(0, len(pixels), row))
    target = io.BytesIO()
    target.write(_SIGNATURE)
    putchunk(target, b"IHDR", struct.pack(">IIBB3x", *picture.size, 8, COLOR_TYPES[picture.mode]))
    if dpi:
        per_metre = round(dpi / _METRES_PER_INCH)
        putchunk(target, b"pHYs", struct.pack(">IIB", per_metre, per_metre, 1))
    putchunk(target, b"IDAT", zlib.compress(rows, 1))
    putchunk(target, b"IEND", b"")
    return target.getvalue()
