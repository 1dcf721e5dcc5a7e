"""Which colour, marker and dash each series of a chart gets."""

from dataclasses import replace

from figures.core.graphics.color import parse_color
from figures.core.graphics.page import Page
from figures.core.graphics.palette import LONGEST_DASHED, MOST_SHAPED, SeriesStyle, styles_for
from figures.core.graphics.text import markup
from figures.core.kinds.chart.layers import Areas, Bubbles, Markers
from figures.core.kinds.chart.plot import Plot
from figures.core.spec.normalised import Spec


def series_styles(plot: Plot, spec: Spec, page: Page) -> list[SeriesStyle]:
    if plot.category_colors:
        usual = styles_for([""], None, "chart.colors", page, shared=())[0]
        return [
            replace(usual, color=parse_color(color, "chart.colors")) if color is not None else usual
            for color in plot.category_colors
        ]
    choice = spec.chart.colors if plot.colors is None else plot.colors
    if isinstance(choice, dict):
        choice = {plot.aliases.get(name, name): color for name, color in choice.items()}
    return styles_for(
        [markup.plain(name) for name in plot.series],
        choice,
        "chart.colors",
        page,
        shared=spec.look.series,
        as_fills=any(isinstance(layer, Areas | Bubbles) and layer.keyed for layer in plot.layers),
        own_colors=plot.own_colors,
        by_color_alone=_is_by_color_alone(plot),
    )


def _is_by_color_alone(plot: Plot) -> bool:
    """Whether markers are too many, and so too small, or lines too dense, for shape to tell."""
    markers = sum(len(x.points) for x in plot.layers if isinstance(x, Markers))
    longest = max((len(x.points) for x in plot.layers if x.role == "line"), default=0)
    return markers > MOST_SHAPED or longest > LONGEST_DASHED
