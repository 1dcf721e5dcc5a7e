"""The colour bar, the swatches and the key of sizes, in a row under the map or a column by it."""

import math
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from figures.core.graphics.axes.numerals import write_linear, write_log
from figures.core.graphics.geometry import Box
from figures.core.graphics.svg.writer import Tag
from figures.core.graphics.text.typeset import Label, typeset
from figures.core.kinds.map.content import Content, Measure
from figures.core.kinds.map.shading import Bar, Shading, Swatch
from figures.core.kinds.map.sizing import Sizing
from figures.core.kinds.map.sketch import (
    Mark,
    Piece,
    Ramp,
    at_origin,
    closed,
    extent,
    moved,
    strokes,
)
from figures.core.kinds.map.theme import Theme, marker

LARGE_NUMBERS = ((1e9, " billion"), (1e6, " million"))


@dataclass(frozen=True)
class Keys:
    content: Content
    shading: Shading
    sizing: Sizing
    theme: Theme
    keys_no_data: bool
    """Whether some region in view has no row."""

    @property
    def swatches(self) -> list[tuple[int | None, Swatch]]:
        named: list[tuple[int | None, Swatch]] = [
            (code, swatch) for code, swatch in enumerate(self.shading.swatches) if swatch.name
        ]
        lacks_key = self.keys_no_data and self.shading.absent not in self.shading.swatches
        return [*named, (None, self.shading.absent)] if lacks_key else named

    def below(self, width: float) -> list[Piece]:
        font = self.theme.page.font_size
        color, size = self.content.color, self.content.size
        sizes = self._titled(size, "size", self._sizes(width), width) if size else []
        blocks = []
        if color:
            entries = self._entries(width)
            if self.shading.bar:
                beside = sum(extent(each).width + font * 1.5 for each in [*entries, sizes] if each)
                length = min(width - beside if width - beside > font * 13 else width, font * 24)
                bar = self._level_bar(self.shading.bar, length)
                entries = [bar, *entries]
            body = _flowed(entries, width, font * 1.2, font * 0.3, aligned=not self.shading.bar)
            room = max(extent(body).width, width * 0.5) if sizes else width
            blocks.append(self._titled(color, "value", body, room))
        return _flowed([*blocks, sizes], width, font * 1.5, font * 0.7)

    def beside(self, width: float, height: float) -> list[Piece]:
        font = self.theme.page.font_size
        color, size = self.content.color, self.content.size
        blocks = []
        if color:
            entries = _flowed(self._entries(width), 0, 0, font * 0.35)
            if self.shading.bar:
                length = min(max(height * (0.35 if size else 0.5), font * 6), font * 16)
                bar = self._upright_bar(self.shading.bar, length)
                entries = _flowed([bar, entries], 0, 0, font * 0.7)
            blocks.append(self._titled(color, "value", entries, width))
        if size:
            blocks.append(self._titled(size, "size", self._sizes(0), width))
        return _flowed(blocks, 0, 0, font * 1.2)

    def _titled(self, measure: Measure, name: str, body: list[Piece], width: float) -> list[Piece]:
        if not measure.title.text:
            return body
        # As in a chart: a colour bar is titled like an axis, and other keys like a legend.
        is_legend = not self.shading.bar
        style = self.theme.page.text(small=is_legend, bold=is_legend)
        block = typeset(measure.title.text, style, width)
        return [Label(block, f"{name}-label", 0, 0), *moved(body, 0, block.height + self.theme.gap)]

    def _entries(self, width: float) -> list[list[Piece]]:
        side, entries = self.theme.small.size * 1.1, []
        for code, swatch in self.swatches:
            if self.content.is_choropleth:
                key = Mark(
                    closed(Box.at(0, 0, side / 2).corners),
                    self.theme.thin(0.6, swatch.color),
                    Tag("key-region", code),
                )
            else:
                outline = marker(swatch.marker, side * 0.38 * swatch.marker_scale)
                key = Mark(outline, self.theme.thin(0.85, swatch.color), Tag("key-points", code))
            block = typeset(swatch.name, self.theme.small, width - side * 1.5)
            label = Label(block, "legend-label", side * 0.9, 0, align="middle")
            entries.append(moved([key, label], side / 2, max(side / 2, -label.box.top)))
        return entries

    def _sizes(self, width: float) -> list[Piece]:
        values = list(self.sizing.keyed)
        radii, entries = self.sizing.radii(np.array(values)).tolist(), []
        for radius, text in zip(radii, _numerals(values), strict=True):
            circle = Mark(marker("o", radius), self.theme.thin(0.85), Tag("key-size"))
            reach = radius if width else radii[-1]
            block = typeset(text, self.theme.small)
            label = Label(block, "size-tick-label", reach + self.theme.gap * 0.7, 0, align="middle")
            drop = max(radii[-1] if width else radius, block.height / 2)
            entries.append(moved([circle, label], reach, drop))
        return _flowed(entries, width, self.theme.gap * 1.8, self.theme.gap * 0.7)

    def _level_bar(self, bar: Bar, length: float) -> list[Piece]:
        thick, tick = self.theme.small.size * 1.1, self.theme.gap * 0.6
        blocks = [typeset(text, self.theme.small) for text in _tick_texts(bar)]
        length -= (blocks[0].width + blocks[-1].width) / 2
        places = (bar.fractions(np.array(bar.ticks)) * length).tolist()
        labels = [
            Label(block, "value-tick-label", x, thick + tick * 1.7, "middle")
            for block, x in zip(blocks, places, strict=True)
        ]
        labels = _thinned(labels, self.theme.gap)
        ticks = np.array([[(each.x, thick), (each.x, thick + tick)] for each in labels])
        return self._bar(bar, Box(0, 0, max(length, thick * 2), thick), ticks, labels)

    def _upright_bar(self, bar: Bar, length: float) -> list[Piece]:
        thick, tick = self.theme.small.size * 1.1, self.theme.gap * 0.6
        places = ((1 - bar.fractions(np.array(bar.ticks))) * length).tolist()
        labels = [
            Label(
                typeset(text, self.theme.small),
                "value-tick-label",
                thick + tick * 1.7,
                y,
                align="middle",
            )
            for text, y in zip(_tick_texts(bar), places, strict=True)
        ]
        labels = _thinned(labels, self.theme.gap / 2)
        ticks = np.array([[(thick, each.y), (thick + tick, each.y)] for each in labels])
        return self._bar(bar, Box(0, 0, thick, length), ticks, labels)

    def _bar(self, bar: Bar, box: Box, ticks: np.ndarray, labels: list[Label]) -> list[Piece]:
        edge = Mark(closed(box.corners), self.theme.thin(0.6), Tag("color-bar-edge"))
        marks = Mark(strokes(ticks), self.theme.rule, Tag("value-tick"))
        return at_origin([Ramp(box, bar.ramp), edge, marks, *labels])


def _tick_texts(bar: Bar) -> list[str]:
    return write_log(bar.ticks) if bar.is_log else _numerals(bar.ticks)


def _numerals(values: list[float]) -> list[str]:
    largest = max(map(abs, values))
    for unit, word in LARGE_NUMBERS:
        if unit * 2 <= largest < 1e12 and all(value % (unit / 10) == 0 for value in values):
            texts = [write_linear([value / unit])[0] for value in values]
            return [text + word * (text != "0") for text in texts]
    return write_linear(values)


def _thinned(labels: list[Label], gap: float) -> list[Label]:
    """Every label if there is room, or else every second or third; never fewer than two."""
    for stride in range(1, len(labels)):
        kept = labels[::stride]
        if not any(a.box.padded(gap).overlaps(b.box) for a, b in pairwise(kept)):
            return kept
    return [labels[0], labels[-1]]


def _flowed(
    blocks: list[list[Piece]], width: float, across: float, down: float, *, aligned: bool = False
) -> list[Piece]:
    """Left to right, and on a new row when `width` is used up; `aligned` rows form columns."""
    blocks = [block for block in blocks if block]
    boxes = [extent(block) for block in blocks]
    widths = [box.right for box in boxes]
    if aligned and sum(widths) + across * (len(widths) - 1) > width:
        widths = [math.ceil(max(widths))] * len(widths)
    pieces: list[Piece] = []
    x = y = bottom = 0.0
    for block, box, needed in zip(blocks, boxes, widths, strict=True):
        if x and x + needed > width + 0.01:
            x, y = 0, bottom + down
        pieces += moved(block, x, y)
        x, bottom = x + needed + across, max(bottom, y + box.bottom)
    return pieces
