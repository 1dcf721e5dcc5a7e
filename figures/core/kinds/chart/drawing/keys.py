"""Draws a legend: a chart's own, or one that several charts share."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from figures.core.arrays import Floats
from figures.core.graphics.geometry import Box
from figures.core.graphics.page import Page
from figures.core.graphics.svg.backend import SvgBackend
from figures.core.graphics.svg.writer import SvgWriter, Tag
from figures.core.graphics.text import markup
from figures.core.kinds.chart.drawing import legend as legends
from figures.core.kinds.chart.drawing.artists import Artists
from figures.core.kinds.chart.drawing.legend import Entry, Legend, Section
from figures.core.kinds.chart.drawing.styles import series_styles
from figures.core.kinds.chart.layers import Areas, Bubbles, Layer, Lines, rectangles, xy
from figures.core.kinds.chart.plot import Plot
from figures.core.spec.normalised import Spec

Charts = Sequence[tuple[Plot, Spec]]


def draw_legend(legend: Legend, writer: SvgWriter, page: Page) -> None:
    backend = SvgBackend(writer, page.dpi)
    with writer.group("legend"):
        for entry, box in legend.keys:
            _draw_key(entry, box, backend)
        for label in legend.labels:
            writer.text(label)


def shared_legend(charts: Charts, page: Page, width: float) -> Legend | None:
    """A series has one entry, with the key of the first chart that shows it.

    Keys are numbered by their place in `look.series`, or else in the order that they are met.
    """
    order = list(dict.fromkeys(name for _, spec in charts for name in spec.look.series))
    by_title: dict[str, list[Entry]] = {}
    named: set[str] = set()
    sizes: list[Section] = []
    for plot, spec in charts:
        artists = Artists(plot, series_styles(plot, spec, page), page)
        for section in legends.sections_of(plot, artists, always=False):
            if section.entries[0].radius:
                sizes.append(section)
                continue
            for entry in section.entries:
                if (name := markup.plain(entry.text)) not in named:
                    named.add(name)
                    order += [] if name in order else [name]
                    numbered = (
                        entry if entry.series is None else replace(entry, series=order.index(name))
                    )
                    by_title.setdefault(section.title, []).append(numbered)
    sections = [
        Section(title, sorted(entries, key=lambda entry: order.index(markup.plain(entry.text))))
        for title, entries in by_title.items()
    ]
    sections += sizes
    return legends.stacked(sections, page, width, spread=True) if sections else None


def _draw_key(entry: Entry, box: Box, backend: SvgBackend) -> None:
    center, artists = np.array(box.center), entry.artists
    if entry.radius:
        backend.draw_on_page(artists.bubble(None, center, entry.radius), Tag("key-size"))
    for layer in entry.layers:
        if isinstance(layer, Bubbles):
            artist = artists.bubble(layer.series, center, box.height / 2.4)
        else:
            artist = artists.artist(layer, _key_points(layer, box), as_key=True)
        backend.draw_on_page(artist, Tag(f"key-{layer.role}", entry.series))


def _key_points(layer: Layer, box: Box) -> Floats:
    x, y = box.center
    if isinstance(layer, Areas):
        return rectangles(np.array([box.left]), np.array([box.right]), box.bottom, box.top)
    if isinstance(layer, Lines):
        return xy([box.left, box.right], box.top if layer.role == "outline" else y)
    return xy(x, y)
