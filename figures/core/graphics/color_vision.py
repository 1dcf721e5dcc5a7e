"""How colours look with a colour-vision deficiency (Machado, Oliveira and Fernandes, 2009)."""

import io
from typing import Any, Literal

import numpy as np
from PIL import Image

from figures.core.graphics.color import Color
from proofplate.long_work import long_work_if_many_pixels

Vision = Literal["protan", "deutan", "tritan", "grey"]
LEAST_DIFFERENCE = {"protan": 10, "deutan": 10, "tritan": 8}
"""In CIEDE2000. Okabe and Ito's palette passes; the usual red and green do not."""
_NAMES = {"protan": "protanopia", "deutan": "deuteranopia", "tritan": "tritanopia"}
_PREVIEW_SIDE = 1800


def confusable(colors: list[Color]) -> list[tuple[int, int, str]]:
    """The pairs of opaque colours that look alike, each with the first deficiency that shows it."""
    found: dict[tuple[int, int], str] = {}
    for kind, least in LEAST_DIFFERENCE.items():
        seen = [
            _coloraide("srgb", color[:3]).filter(kind, method="machado").clip().convert("lab-d65")
            for color in colors
        ]
        for second in range(len(seen)):
            for first in range(second):
                if seen[first].delta_e(seen[second], method="2000") < least:
                    found.setdefault((first, second), _NAMES[kind])
    return [(*pair, kind) for pair, kind in found.items()]


def difference(first: Color, second: Color) -> float:
    """In CIEDE2000, with full colour vision."""
    return float(
        _coloraide("srgb", first[:3]).delta_e(_coloraide("srgb", second[:3]), method="2000")
    )


def simulate(png: bytes, vision: Vision) -> bytes:
    """A PNG, at most screen-sized, of the picture as it looks with this vision or in greyscale."""
    opened = Image.open(io.BytesIO(png), formats=["PNG"])
    long_work_if_many_pixels(opened.width * opened.height)
    picture = opened.convert("RGBA")
    picture.thumbnail((_PREVIEW_SIDE, _PREVIEW_SIDE))
    on_white = Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture)
    levels = np.arange(256, dtype=np.float32) / 255
    linear = np.where(levels <= 0.04045, levels / 12.92, ((levels + 0.055) / 1.055) ** 2.4)
    mixed = (linear[np.asarray(on_white)[:, :, :3]] @ _matrix(vision).T).clip(0, 1)
    encoded = np.where(mixed <= 0.0031308, mixed * 12.92, 1.055 * mixed ** (1 / 2.4) - 0.055)
    target = io.BytesIO()
    Image.fromarray(np.rint(encoded * 255).astype(np.uint8)).save(target, "PNG", compress_level=3)
    return target.getvalue()


def _matrix(vision: Vision) -> Any:
    if vision == "grey":
        return np.array([(0.2126, 0.7152, 0.0722)] * 3, dtype=np.float32)
    primaries = (_coloraide("srgb-linear", primary) for primary in np.eye(3).tolist())
    columns = [primary.filter(vision, method="machado").coords() for primary in primaries]
    return np.array(columns, dtype=np.float32).T


def _coloraide(space: str, channels: Any) -> Any:
    from coloraide import Color as Coloraide  # slow to import; a figure of one colour needs none

    return Coloraide(space, list(channels))
