"""The legend's entries, set in columns."""

import math
from dataclasses import dataclass, field, replace
from itertools import chain

import numpy as np

from figures.core.graphics.axes import numerals
from figures.core.graphics.geometry import Box
from figures.core.graphics.page import Page
from figures.core.graphics.palette import NO_DATA
from figures.core.graphics.text.typeset import Label, typeset
from figures.core.kinds.chart.drawing.artists import Artists
from figures.core.kinds.chart.layers import Bubbles, Layer, Lines
from figures.core.kinds.chart.plot import Plot


@dataclass(frozen=True)
class Entry:
    text: str
    layers: list[Layer]
    artists: Artists
    series: int | None = None
    radius: float = 0
    """Of the circle that stands for a size."""
    readouts: tuple[str, ...] = ()
    """Written under its name."""


@dataclass(frozen=True)
class Section:
    title: str
    entries: list[Entry]


@dataclass(frozen=True)
class Legend:
    box: Box
    labels: list[Label] = field(default_factory=list)
    keys: list[tuple[Entry, Box]] = field(default_factory=list)

    def moved_to(self, left: float, top: float) -> "Legend":
        dx, dy = left - self.box.left, top - self.box.top
        labels = [label.moved(dx, dy) for label in self.labels]
        keys = [(entry, box.moved(dx, dy)) for entry, box in self.keys]
        return Legend(self.box.moved(dx, dy), labels, keys)


def sections_of(plot: Plot, artists: Artists, *, always: bool) -> list[Section]:
    """What needs explaining; with `always`, a lone series too."""
    # Each facet has its own layers, and one of each kind is enough.
    keyed = list({(x.role, x.series): x for x in plot.layers if x.keyed}.values())
    entries = [
        Entry(name or plot.y.title.text, [x for x in keyed if x.series == index], artists, index)
        for index, name in enumerate(plot.series)
        if name or always
    ]
    entries += [Entry(NO_DATA, [layer], artists) for layer in keyed if layer.role == "no-data"]
    entries += [Entry(text, [layer], artists) for text, layer in plot.further_keys]
    entries = [entry for entry in entries if entry.layers and entry.text]
    sections = [Section(plot.legend_title.text, entries)] if entries else []
    if plot.size:
        power = 10.0 ** math.floor(math.log10(artists.largest_value))
        top = math.floor(artists.largest_value * 1.001 / power) * power
        sized = [layer.values for layer in plot.layers if isinstance(layer, Bubbles)]
        shares = (0.25, 0.5, 1) if min(map(np.min, sized)) > top * 0.15 else (0.1, 0.4, 1)
        values = [float(f"{top * share:.1g}") for share in shares]
        radii = artists.radii(np.array(values)).tolist()
        sizes = zip(numerals.write_log(values), radii, strict=True)
        entries = [Entry(text, [], artists, radius=radius) for text, radius in sizes]
        sections.append(Section(plot.size.text, entries))
    return sections


def with_readouts(sections: list[Section], plot: Plot) -> list[Section] | None:
    """With each series' estimates under its name; None unless all of them have such a place."""
    texts: dict[str, list[str]] = {}
    for each in plot.frames[0].readouts:
        texts.setdefault(each.series, []).append(each.text)
    entries = sections[0].entries if sections else []
    if plot.frames[1:] or not texts or not texts.keys() <= {entry.text for entry in entries}:
        return None
    entries = [replace(x, readouts=tuple(texts.get(x.text, []))) for x in entries]
    return [replace(sections[0], entries=entries), *sections[1:]]


def stacked(sections: list[Section], page: Page, max_width: float, *, spread: bool) -> Legend:
    """One section under another; with `spread`, each in as many columns as fit."""
    labels: list[Label] = []
    keys: list[tuple[Entry, Box]] = []
    top = width = 0.0
    for section in sections:
        part = _widest(section, page, max_width) if spread else _grid(section, page, 1, max_width)
        part = part.moved_to(0, top + (page.font_size * 0.6 if top else 0))
        labels, keys = labels + part.labels, keys + part.keys
        top, width = part.box.bottom, max(width, part.box.width)
    return Legend(Box(0, 0, width, top), labels, keys)


def _widest(section: Section, page: Page, max_width: float) -> Legend:
    """The shortest arrangement that fits. Wrapping long names may allow a further column."""
    count = len(section.entries)
    options = [_grid(section, page, count, math.inf, inline=True)]
    if options[0].box.width <= max_width:
        return options[0]
    options = [_grid(section, page, 1, max_width)]
    for columns in range(2, min(count, 8) + 1):
        options += [_grid(section, page, columns, width) for width in (math.inf, max_width)]
    fitting = [legend for legend in options if legend.box.width <= max_width] or options[:1]

    def cost(legend: Legend) -> float:
        is_wrapped = any(len(label.block.lines) > 1 for label in legend.labels)
        return round(legend.box.height * (1.3 if is_wrapped else 1), 1)

    return min(fitting, key=cost)


def _grid(
    section: Section, page: Page, columns: int, max_width: float, *, inline: bool = False
) -> Legend:
    style = page.text(small=True)
    em = style.size
    layers = [layer for entry in section.entries for layer in entry.layers]
    key_width = em * (2.8 if any(isinstance(layer, Lines) for layer in layers) else 1)
    key_width = max(key_width, *(entry.radius * 2 for entry in section.entries))
    gap, gutter = em * 0.45, em * 1.2
    text_width = (max_width - gutter * (columns - 1)) / columns - key_width - gap

    labels: list[Label] = []
    keys: list[tuple[Entry, Box]] = []
    left = first_top = 0.0
    blocks = [typeset(entry.text, style, text_width) for entry in section.entries]
    heights = [max(b.height, e.radius * 2) for b, e in zip(blocks, section.entries, strict=True)]
    readouts = [[typeset(x, style, text_width) for x in each.readouts] for each in section.entries]
    if section.title:
        title = typeset(section.title, page.text(small=True, bold=True), max_width)
        labels.append(Label(title, "legend-title", 0, (max(heights) - title.height) / 2 * inline))
        left, first_top = (title.width + gutter, 0) if inline else (0, title.height + em * 0.35)
    rows = math.ceil(len(blocks) / columns)
    for start in range(0, len(blocks), rows):
        top = first_top
        for index in range(start, min(start + rows, len(blocks))):
            block, height = blocks[index], max(heights) if inline else heights[index]
            label = Label(
                block, "legend-label", left + key_width + gap, top + (height - block.height) / 2
            )
            middle = label.y + block.baselines[0] - em * 0.35
            half = max(em * 0.4, section.entries[index].radius)
            labels.append(label)
            keys.append(
                (section.entries[index], Box(left, middle - half, left + key_width, middle + half))
            )
            for readout in readouts[index]:
                labels.append(Label(readout, "readout", label.x, top + height + em * 0.1))
                top += readout.height + em * 0.2
            top += height + em * 0.32
        widths = (
            b.width for b in chain(blocks[start : start + rows], *readouts[start : start + rows])
        )
        left += key_width + gap + max(widths) + gutter
    return Legend(Box.union([*(x.box for x in labels), *(box for _, box in keys)]), labels, keys)
