from dataclasses import replace

import numpy as np

from benchmarks.mutations.changes import (
    PLOT,
    after,
    before,
    changed,
    edited,
    in_layers,
    left_out,
    reverse,
    times,
)
from benchmarks.mutations.figures import BY_DOSE, BY_LENGTH, chart
from benchmarks.mutations.planting import Fault
from benchmarks.mutations.usual import usual_faults
from figures.core.kinds.chart.plot import Frame

FITTED = chart("scatter", fit="linear", **BY_LENGTH)
BUBBLES = chart("scatter", 8, x="effect", y="p", size="se", label="gene")
CURVES = chart("scatter", fit="logistic4", **BY_DOSE)
LIMITED = FITTED.with_options(
    referenceLines=[{"y": 10, "label": "Low"}, {"y": 30, "label": "High"}]
)
LABELLED = FITTED.with_options(fitLabels=True)
RANKED = chart("scatter", correlation="spearman", **BY_LENGTH)
HELD = CURVES.with_options(fitBottom=10, fitLabels=True)
POWER = chart("scatter", fit="power", fitLabels=True, **BY_DOSE)
GROWTH = chart("scatter", fit="exponential", fitLabels=True, **BY_LENGTH)
ODDS = chart("scatter", x="length_mm", y="died", fit="logistic", fitLabels=True)
SMOOTH = chart("scatter", x="effect", y="mass_g", fit="loess")
KEY = "chart.drawing.keys:_draw_key"


def _titles_swapped(frame: Frame) -> Frame:
    x, y = frame.x, frame.y
    return replace(frame, x=replace(x, title=y.title), y=replace(y, title=x.title))


FAULTS = [
    *usual_faults(FITTED),
    Fault("a narrow band", FITTED, "stats.comparing:t_975", after(times(0.9))),
    Fault("no fit", FITTED, PLOT, left_out("fit")),
    Fault("titles swapped", FITTED, PLOT, after(lambda x: x.with_frames(_titles_swapped))),
    Fault("sizes of other rows", BUBBLES, PLOT, in_layers("bubble", changed(values=reverse))),
    Fault("labels of other rows", BUBBLES, PLOT, in_layers("point-label", changed(texts=reverse))),
    Fault("a shifted EC50", CURVES, "stats.curves:logistic4", before(0, lambda x: x + 0.05)),
    Fault("a wrong intercept", LABELLED, "chart.statistics.fits:_equation", before(2, times(-1))),
    Fault("r for R²", LABELLED, "chart.printed:write_r_squared", before(0, np.sqrt)),
    Fault("r for ρ", RANKED, "stats.regression:correlation", edited("stats.rankdata", "")),
    Fault(
        "a one-sided P", RANKED, "stats.regression:correlation", after(lambda x: (x[0], x[1] / 2))
    ),
    Fault(
        "a plateau not fixed",
        HELD,
        "stats.curves:logistic4",
        edited("np.isnan(given)", "given != np.inf"),
    ),
    Fault(
        "IC50 for EC50", HELD, "chart.statistics.fits:_name_of_midpoint", after(lambda _: "IC₅₀")
    ),
    Fault("a wrong exponent", POWER, "stats.curves:exponential", after(changed(rate=times(1.1)))),
    Fault("a wrong start", GROWTH, "stats.curves:exponential", after(changed(start=times(1.1)))),
    Fault("odds inverted", ODDS, "stats.regression:logistic", after(changed(slope=times(-1)))),
    Fault(
        "a narrow band of odds",
        ODDS,
        "stats.regression:logistic",
        edited("errors))", "errors / 2))"),
    ),
    Fault("another span", SMOOTH, "stats.regression:loess", edited("LOESS_SPAN, it", "0.5, it")),
    Fault("no band", FITTED, PLOT, left_out("fit-band")),
    Fault("a line beyond the data", FITTED, "chart.statistics.fits:_grid", after(times(1.5))),
    Fault(
        "a point drawn twice",
        FITTED,
        PLOT,
        in_layers("points", changed(points=lambda x: np.vstack([x, x[:1]]))),
    ),
    Fault(
        "points painted as the other series",
        FITTED,
        "chart.drawing.artists:Artists._markers",
        edited(
            "self._styles[layer.series or 0]",
            "self._styles[layer.series if as_key else 1 - layer.series]",
        ),
    ),
    Fault(
        "a fit painted as the other series",
        FITTED,
        "chart.drawing.artists:Artists._lines",
        edited("layer.series or 0", "1 - layer.series"),
    ),
    Fault(
        "a legend's names beside the wrong keys",
        FITTED,
        "chart.drawing.legend:_grid",
        edited(
            "for entry in section.entries]\n    heights",
            "for entry in section.entries[::-1]]\n    heights",
        ),
    ),
    Fault(
        "invisible points",
        FITTED,
        "chart.drawing.artists:Artists._markers",
        edited("markerfacecolor=color", "markerfacecolor=color if as_key else color.faded(0)"),
    ),
    Fault(
        "marks off their axis",
        FITTED,
        "chart.drawing.placed:PlacedFrame.place",
        after(lambda x: x + 1),
    ),
    Fault(
        "ticks numbered backwards",
        FITTED,
        "chart.drawing.axes:_numbers",
        after(lambda x: (x[0], x[1][::-1])),
    ),
    Fault(
        "diameter for area", BUBBLES, "chart.drawing.artists:Artists.radii", edited("np.sqrt", "")
    ),
    Fault("a key of sizes too small", BUBBLES, KEY, before(0, changed(radius=times(0.7)))),
    Fault("labels left out", BUBBLES, PLOT, left_out("point-label")),
    Fault(
        "a band painted as the other series",
        FITTED,
        "chart.drawing.artists:Artists.area_colors",
        edited("[layer.series]", "[1 - layer.series]"),
    ),
    Fault(
        "a legend titled as y", FITTED, PLOT, after(lambda x: replace(x, legend_title=x.y.title))
    ),
    Fault("sizes titled as y", BUBBLES, PLOT, after(lambda x: replace(x, size=x.y.title))),
    Fault(
        "labels on the wrong lines",
        LIMITED,
        "chart.drawing.annotations:annotate",
        edited("line.points", "placed.frame.reference_labels[text == 'Low'][1].points"),
    ),
]
