"""The figure as a PNG, with each finding outlined and numbered."""

import io

from PIL import Image, ImageDraw, ImageFont

from figures.core.spec.response import CheckResult, Size
from proofplate.pdf.fonts import ARIMO

_INKS = {"fail": "#c2261c", "warn": "#a35f00", "unchecked": "#55606e"}
_SMALLEST_SIDE = 900
_MARGIN, _RADIUS = 5, 18


def findings_of(results: list[CheckResult]) -> list[CheckResult]:
    """Worst first, which is how they are numbered. What is unchecked counts if it has a place."""
    found = [result for result in results if result.status != "unchecked" or result.boxes]
    return [result for status in _INKS for result in found if result.status == status]


def outlined(picture: Image.Image, results: list[CheckResult], size: Size) -> bytes:
    factor = -(-_SMALLEST_SIDE // max(picture.size))
    picture = picture.resize((picture.width * factor, picture.height * factor), 0)
    pen, font = ImageDraw.Draw(picture), ImageFont.truetype(ARIMO.face(bold=True).path, 24)
    across, down = picture.width / size.width_mm, picture.height / (size.height_mm or 1)
    right, bottom = picture.width - 1, picture.height - 1
    markers: list[tuple[float, float, int, str]] = []
    for number, finding in reversed(list(enumerate(findings_of(results), 1))):
        ink = _INKS[finding.status]
        frames = [
            (
                min(max(box.x * across - _MARGIN, 0), right),
                min(max(box.y * down - _MARGIN, 0), bottom),
                min((box.x + box.width) * across + _MARGIN, right),
                min((box.y + box.height) * down + _MARGIN, bottom),
            )
            for box in finding.boxes
        ]
        for frame in frames:
            pen.rectangle(frame, outline=ink, width=3)
        if frames:
            x = min(frames[0][2] + _RADIUS, right - _RADIUS)
            y = max(frames[0][1] - _RADIUS, _RADIUS)
            while any(max(abs(x - m[0]), abs(y - m[1])) < 2 * _RADIUS for m in markers):
                x -= 2 * _RADIUS
            markers.append((x, y, number, ink))
    for x, y, number, ink in markers:
        pen.circle((x, y), _RADIUS, fill=ink, outline="white", width=2)
        pen.text((x, y), str(number), fill="white", font=font, anchor="mm")
    return as_png(picture)


def as_png(picture: Image.Image) -> bytes:
    target = io.BytesIO()
    picture.save(target, "PNG", compress_level=3)
    return target.getvalue()
