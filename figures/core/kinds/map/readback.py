"""A map as a reader works it out: from its frames, its keys and what their labels say."""

from dataclasses import dataclass, replace

import numpy as np
import shapely

from figures.core.arrays import Floats, Mask
from figures.core.graphics.axes.numerals import read_numeral
from figures.core.graphics.color import Color
from figures.core.graphics.geometry import Box, pieces
from figures.core.kinds.map.ground import Ground
from figures.core.kinds.map.keys import LARGE_NUMBERS
from figures.core.qa.check import Finding, Unreadable, failed, not_applicable
from figures.core.scene.model import Scene, Shape, Text

TOLERANCE = 0.05
"""In points, which is a sixtieth of a millimetre."""
_SHADES = 512


def read_grounds(scene: Scene, meant: list[Ground]) -> list[Ground]:
    insets = sorted(
        (shape for shape in scene.find(Shape, "inset-frame") if shape.series is not None),
        key=lambda shape: shape.series or 0,
    )
    frames = [*scene.find(Shape, "map-frame"), *insets]
    if len(frames) != len(meant):
        raise Unreadable("The map or one of its insets has no frame.", [])
    grounds = []
    for shape, ground in zip(frames, meant, strict=True):
        # A round or oval map touches only some sides of its window.
        outline, frame = Box(*ground.view.outline.bounds), ground.view.frame
        scale = shape.box.width / outline.width
        if abs(shape.box.height - outline.height * scale) > TOLERANCE:
            raise Unreadable("The map's frame is stretched.", [shape.box])
        corners = (frame.corners - outline.center) * scale + shape.box.center
        grounds.append(replace(ground, view=replace(ground.view, frame=Box.around(corners))))
    return grounds


@dataclass(frozen=True)
class ReadBar:
    shades: Floats
    """Red, green and blue from 0 to 255, evenly from one end to the other."""
    is_log: bool
    start: float
    end: float
    """The values at its ends, or their logarithms."""

    def fractions(self, values: Floats) -> Floats:
        with np.errstate(divide="ignore", invalid="ignore"):
            scaled = np.log10(values) if self.is_log else values
        return np.asarray((scaled - self.start) / (self.end - self.start))

    def agrees(self, values: Floats, colors: Floats, slack: float) -> Mask:
        """Whether each colour is found on the bar within `slack` of its value's place."""
        distinct, index = np.unique(colors, axis=0, return_inverse=True)
        alike = (np.abs(distinct[:, None] - self.shades).max(axis=2) <= 2.5).cumsum(axis=1)
        alike = np.pad(alike, ((0, 0), (1, 0)))
        fractions = np.nan_to_num(self.fractions(values), nan=9)
        low, high = (
            np.rint((fractions + way * slack) * _SHADES).clip(0, _SHADES).astype(int)
            for way in (-1, 1)
        )
        found = alike[index.ravel(), high + 1] > alike[index.ravel(), low]
        return np.asarray(found & (np.abs(fractions - 0.5) <= 0.5 + slack))


def read_bar(scene: Scene, *, is_log: bool) -> ReadBar:
    bars, ticks = scene.find(Shape, "color-bar"), scene.find(Shape, "value-tick")
    labels = scene.find(Text, "value-tick-label")
    if not (bars and (gradient := bars[0].gradient) and ticks and len(labels) > 1):
        raise Unreadable("The colours have no colour bar with two labelled ticks.", [])
    along = int(np.abs(gradient.end - gradient.start).argmax())
    boxes = [bars[0].box, *(label.box for label in labels)]
    places = np.concatenate([tick.centers[:, along] for tick in ticks])
    stated = [read_number(label) for label in labels]
    middles = np.array([label.box.center[along] for label in labels])
    if None in stated or len(places) != len(labels) or np.abs(middles - places).max() > 2.5:
        raise Unreadable("The colour bar does not have a number at each tick.", boxes)
    with np.errstate(divide="ignore", invalid="ignore"):
        values = np.log10(np.array(stated)) if is_log else np.array(stated)
        rate = (values[-1] - values[0]) / (places[-1] - places[0])
        astray = np.abs((values - values[0]) / rate - (places - places[0]))
    if not (astray <= TOLERANCE).all():
        raise Unreadable("The colour bar's ticks are not spaced as their labels say.", boxes)
    start, end = values[0] + (np.array([gradient.start, gradient.end])[:, along] - places[0]) * rate
    return ReadBar(shades_of(gradient.colors, gradient.offsets), is_log, float(start), float(end))


def shades_of(colors: list[Color], offsets: list[float]) -> Floats:
    steps, stops = np.linspace(0, 1, _SHADES + 1), np.array(colors) * 255
    return np.column_stack([np.interp(steps, offsets, stops[:, band]) for band in range(3)])


def read_number(label: Text) -> float | None:
    for unit, word in LARGE_NUMBERS:
        if label.words.endswith(word):
            number = read_numeral(label.words.removesuffix(word))
            return None if number is None else number * unit
    return read_numeral(label.with_powers)


def read_swatches(scene: Scene) -> list[tuple[Shape, str]]:
    """Each key of a colour, with the words beside it."""
    labels = scene.find(Text, "legend-label")
    keys = scene.find(Shape, "key-region", "key-points")
    return [(key, beside.words if (beside := text_after(key, labels)) else "") for key in keys]


def text_after(key: Shape, labels: list[Text]) -> Text | None:
    x, y = key.box.center
    level = [t for t in labels if t.box.left > x and t.box.top <= y <= t.box.bottom]
    return min(level, key=lambda text: text.box.left, default=None)


def nearest_text(box: Box, texts: list[Text]) -> Text | None:
    """The nearest, if it is within two of its ems."""
    near = [(_gap_between(box, text.box) / text.runs[0].size, text) for text in texts]
    ems, text = min(near, key=lambda pair: pair[0], default=(0, None))
    return text if ems <= 2 else None


def _gap_between(first: Box, second: Box) -> float:
    return float(shapely.box(*first.edges).distance(shapely.box(*second.edges)))


def graticule_instead(scene: Scene, part: str, reason: str) -> Finding:
    """Where a scale bar or a north arrow would be false, a map needs a labelled graticule."""
    labels = [text.words for text in scene.find(Text, "graticule-label")]
    names_both = all(any(label[-1] in sides for label in labels) for sides in ("NS°", "EW°"))
    if not (scene.find(Shape, "graticule") and names_both and len(labels) > 2):
        return failed(f"A {part} would be false ({reason}), and there is no labelled graticule.")
    return not_applicable(f"A {part} would be false: {reason}. A labelled graticule is drawn.")


def rgb(color: Color | None) -> tuple[int, ...]:
    """Anything but a solid colour is no colour of a key."""
    if color is None or color.alpha < 1:
        return (-99, -99, -99)
    return tuple(round(channel * 255) for channel in color[:3])


def enclosed_area(shape: Shape) -> float:
    """A hole counts against its shell only if it is wound against it, and so is left open."""
    rings = [ring - ring[0] for ring in pieces(shape.path)]
    return abs(sum(float(r[:-1, 0] @ r[1:, 1] - r[1:, 0] @ r[:-1, 1]) for r in rings)) / 2
