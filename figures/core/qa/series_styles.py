"""What tells one series from another in the picture."""

import math
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from figures.core.graphics.color import Color
from figures.core.graphics.color_vision import difference
from figures.core.graphics.geometry import Box
from figures.core.scene.model import Element, Raster, Scene, Shape

SMALLEST_SHAPE = 2.0
"""In points, which is 0.7 mm. A marker that is less across prints as a dot, whatever its shape."""
LEAST_COLOR_DIFFERENCE = 4
"""In CIEDE2000. Colours any closer are told apart only where they touch."""


class Look(NamedTuple):
    color: str | None
    dash: tuple[float, ...] = ()
    marker: tuple[float, ...] = ()
    """Its outline, whatever its size."""


def look_of(element: Element) -> Look:
    color = element.color if isinstance(element, Shape | Raster) else None
    if not isinstance(element, Shape):
        return Look(color and color.hex)
    marker: tuple[float, ...] = ()
    if element.copies is not None:
        outline = element.vertices / max(element.outline_box.width, 1e-9)
        marker = (len(outline), *(outline[:2] * 5).round().ravel().tolist())
    return Look(color and color.hex, element.dash, marker)


def series_keys(scene: Scene) -> dict[int, list[Shape]]:
    """The shapes of each series' legend key."""
    keys: dict[int, list[Shape]] = {}
    for shape in scene.find(Shape):
        if shape.role.startswith("key-") and shape.series is not None:
            keys.setdefault(shape.series, []).append(shape)
    return keys


class Twins(NamedTuple):
    series: tuple[int, int]
    boxes: list[Box]
    differ_in_shape: bool
    """Though their markers are too small to show it."""


def lookalikes(marks: Sequence[Element]) -> Iterator[Twins]:
    """The pairs of series that a reader of the printed page cannot tell apart."""
    by_series: dict[int, dict[str, Shape | Raster]] = {}
    for mark in marks:
        if isinstance(mark, Shape | Raster) and mark.series is not None and _has_ink(mark):
            by_series.setdefault(mark.series, {}).setdefault(mark.role, mark)
    for (first, ours), (second, theirs) in combinations(sorted(by_series.items()), 2):
        pairs = [(ours[role], theirs[role]) for role in ours if role in theirs]
        if pairs and all(_look_alike(*pair) for pair in pairs):
            is_tiny = any(_is_dot(mark) for pair in pairs for mark in pair)
            yield Twins((first, second), [mark.box for mark in pairs[0]], is_tiny)


def _has_ink(mark: Shape | Raster) -> bool:
    return bool(mark.color and mark.color.alpha)


def _is_dot(mark: Shape | Raster) -> bool:
    if isinstance(mark, Raster):
        return True
    across = max(mark.outline_box.width, mark.outline_box.height)
    return mark.copies is not None and across < SMALLEST_SHAPE


def _look_alike(first: Shape | Raster, second: Shape | Raster) -> bool:
    if not _are_close(first.color, second.color):
        return False
    return _is_dot(first) or _is_dot(second) or look_of(first)[1:] == look_of(second)[1:]


def _are_close(first: Color | None, second: Color | None) -> bool:
    if not (first and second):
        return False
    # The true measure is slow, and most pairs are plainly the same or plainly not.
    apart = math.dist(first[:3], second[:3])
    return apart < 0.01 or (apart < 0.3 and difference(first, second) < LEAST_COLOR_DIFFERENCE)
