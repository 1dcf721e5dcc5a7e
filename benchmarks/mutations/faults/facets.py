from dataclasses import replace

from benchmarks.mutations.changes import (
    COMBINE,
    after,
    before,
    changed,
    edited,
    reverse,
    times,
)
from benchmarks.mutations.figures import BY_DOSE, chart
from benchmarks.mutations.planting import Fault
from figures.core.kinds.chart.plot import Plot

WRAPPED = chart("scatter", x="length_mm", y="mass_g", facet="strain")
FREE = chart("bar", x="diet", y="mass_g", facet={"columns": "strain", "scales": "free_y"})
CROSSED = chart("scatter", x="length_mm", y="mass_g", facet={"rows": "strain", "columns": "diet"})
TESTED = chart("box", compare="welch", x="strain", y="mass_g", facet="diet")
GROUPED = chart("line", facet="diet", **BY_DOSE)
SORTED = chart("bar", x="diet", y="mass_g", facet="strain", sort="descending")
FACETS_OF = "chart.frames.facets:facets_of"
TITLES = "chart.drawing.grid:Grid._titles"
BUILD = "chart.build:build_plot"


def _brackets_moved(plot: Plot) -> Plot:
    pairs = zip(plot.frames, plot.frames[::-1], strict=True)
    return replace(plot, frames=[replace(own, brackets=other.brackets) for own, other in pairs])


FAULTS = [
    Fault("a facet left out", WRAPPED, FACETS_OF, after(lambda x: [*x][1:])),
    Fault(
        "every row in each facet",
        WRAPPED,
        FACETS_OF,
        after(lambda x: [(facet, rows | True) for facet, rows in x]),
    ),
    Fault(
        "facets' names swapped",
        WRAPPED,
        "chart.frames.facets:_labels",
        after(lambda x: dict(zip(x, [*x.values()][::-1], strict=True))),
    ),
    Fault(
        "titles over the wrong facets",
        WRAPPED,
        TITLES,
        edited("box.center[0], top", "area.left + area.right - box.center[0], top"),
    ),
    Fault("titles left out", WRAPPED, TITLES, after(lambda _: [])),
    Fault(
        "rows' titles swapped",
        CROSSED,
        TITLES,
        edited("self.box((row, 0)", "self.box((1 - row, 0)"),
    ),
    Fault(
        "columns' titles swapped",
        CROSSED,
        TITLES,
        edited("above((0, column)", "above((0, 2 - column)"),
    ),
    Fault(
        "own scales under one axis",
        WRAPPED,
        "chart.drawing.scale:extents_of",
        before(0, changed(free_axes=lambda _: frozenset("xy"))),
    ),
    Fault(
        "free scales where shared were asked",
        WRAPPED,
        "chart.frames.facets:free_axes",
        after(lambda _: frozenset("y")),
    ),
    Fault("values doubled on a free axis", FREE, COMBINE, after(times(2))),
    Fault(
        "P values in other facets",
        TESTED,
        BUILD,
        after(lambda x: x._replace(plot=_brackets_moved(x.plot))),
    ),
    Fault(
        "series swapped in one facet",
        GROUPED,
        "chart.frames.series:_renumbered",
        lambda true, frame, numbers, *rest: true(
            frame, numbers[:: -1 if frame.facet.places[0] else 1], *rest
        ),
    ),
    Fault("facets sorted the other way", SORTED, "chart.data.sorting:order_of", after(reverse)),
]
