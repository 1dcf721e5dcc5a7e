"""What tells one series from another in the picture."""

from typing import NamedTuple

from figures.scene.model import Element, Raster, Scene, Shape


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
