"""Embedded pictures, turned upright."""

import base64
import io
import math
from urllib.parse import unquote_to_bytes

import numpy as np
from PIL import Image

from figures.core.arrays import Floats
from figures.core.graphics.geometry import Box
from figures.core.scene import syntax
from figures.core.scene.foreign.css import Declarations
from figures.core.scene.foreign.document import Document, Node, Unread, link_of
from figures.core.scene.foreign.outlines import placed
from figures.core.scene.foreign.style import Style, fitting, shift
from figures.core.scene.model import Raster


def read_image(document: Document, node: Node, own: Declarations, style: Style) -> Raster | None:
    picture = _decoded(document, link_of(node))
    x, y = style.pair(own, "x", "y")
    width, height = style.pair(own, "width", "height")
    if "width" not in own:
        width = height * picture.width / picture.height or picture.width
    if "height" not in own:
        height = width * picture.height / picture.width
    if not (width > 0 < height and style.scale and style.opacity and style.is_visible):
        return None
    whole, port = Box(0, 0, *picture.size), Box(x, y, x + width, y + height)
    if "slice" in own.get("preserveAspectRatio", ""):
        style = style.clipped(Box.around(placed(style.matrix, port.corners)))
    matrix = style.matrix @ fitting(whole, port, own)
    area = Box.around(placed(matrix, whole.corners))
    pixels = np.array(_upright(document, picture, matrix, area))
    if style.opacity < 1:
        pixels[:, :, 3] = pixels[:, :, 3] * style.opacity
    return Raster(
        role=style.role,
        series=None,
        clip=style.clip,
        clip_outline=style.clip_outline,
        area=area,
        pixels=pixels,
    )


def _decoded(document: Document, link: str) -> Image.Image:
    header, _, body = link.partition(",")
    if not header.startswith("data:"):
        raise Unread("a linked image, which is never opened")
    if "svg" in header:
        raise Unread("an SVG embedded as an image")
    try:
        content = unquote_to_bytes(body)
        content = base64.b64decode(content + b"==") if "base64" in header else content
        picture = Image.open(io.BytesIO(content), formats=["PNG", "JPEG", "GIF", "WEBP"])
        document.spend_pixels(picture.width * picture.height)
        return picture.convert("RGBA")
    except Image.DecompressionBombError:
        document.spend_pixels(10**12)
        raise
    except (OSError, ValueError, SyntaxError):
        raise Unread("a damaged image") from None


def _upright(document: Document, picture: Image.Image, matrix: Floats, area: Box) -> Image.Image:
    (a, c), (b, d) = matrix[:2, :2]
    if math.hypot(a, d) < 1e-4 * math.hypot(b, c):
        picture, (a, b, c, d) = picture.transpose(Image.Transpose.TRANSPOSE), (c, d, a, b)
    if math.hypot(b, c) < 1e-4 * math.hypot(a, d):
        picture = picture.transpose(Image.Transpose.FLIP_LEFT_RIGHT) if a < 0 else picture
        return picture.transpose(Image.Transpose.FLIP_TOP_BOTTOM) if d < 0 else picture
    step = syntax.magnification(matrix)
    size = math.ceil(area.width / step), math.ceil(area.height / step)
    document.spend_pixels(max(size[0] * size[1] - picture.width * picture.height, 0))
    back = np.linalg.inv(matrix) @ shift(area.left, area.top, (step, step))
    coefficients = back[:2].ravel().tolist()
    return picture.transform(size, Image.Transform.AFFINE, coefficients, Image.Resampling.BILINEAR)
