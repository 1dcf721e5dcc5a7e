from dataclasses import replace
from typing import Any

import numpy as np

from benchmarks.mutations.changes import (
    COMBINE,
    PLOT,
    after,
    before,
    changed,
    edited,
    in_frames,
    in_layers,
    left_out,
    reverse,
    times,
)
from benchmarks.mutations.figures import BY_DIET, chart
from benchmarks.mutations.planting import Fault
from benchmarks.mutations.usual import usual_faults

BARS = chart("bar", error="sem", compare="welch", **BY_DIET)
PLAIN = chart("bar", error="sd", points=True, referenceLines=[{"y": 12}], **BY_DIET)
ON_ITS_SIDE = chart("bar", x="mass_g", y="diet", aggregate="max", sort="ascending")
COUNTS = chart("bar", 31, x="diet", group="strain")
TALLIES = chart("bar", x="diet", y="mass_g", aggregate="count")
STACKS = chart("bar", stacked=True, aggregate="sum", sort="ascending", **BY_DIET)
SHARES = chart("bar", stacked="percent", aggregate="sum", **BY_DIET)
RATIOS = chart("bar", x="diet", y="ratio", error="sd", yScale="log2", effect="ratio")
BRACKETS = "chart.statistics.comparisons:brackets"
PLACE_BRACKETS = "chart.drawing.brackets:place_brackets"
BARS_DRAWN = "chart.marks.areas:Bars.draw"
PERCENTAGES = "chart.positions.fill:as_percentages"


def _p_swapped(brackets: list[Any]) -> list[Any]:
    return [replace(own, p=other.p) for own, other in zip(brackets, brackets[::-1], strict=True)]


FAULTS = [
    *usual_faults(BARS),
    Fault("SD for SEM", BARS, "chart.statistics.error_bars:of_means", before(0, lambda _: "sd")),
    Fault("ratios from the axis's end", RATIOS, "chart.types.bar:_origin", after(lambda _: 0)),
    Fault(
        "doublings labelled as halvings",
        RATIOS,
        "graphics.axes.numerals:write_doublings",
        after(reverse),
    ),
    Fault("median for mean", BARS, COMBINE, before(2, lambda _: "median")),
    Fault("categories mislabelled", BARS, PLOT, in_frames(x=changed(categories=reverse))),
    Fault("error bars left out", BARS, PLOT, left_out("error-bar")),
    Fault(
        "error bars on the other series",
        BARS,
        PLOT,
        in_layers(
            "error-bar",
            lambda x: replace(x, points=np.add(x.points, (0.4 - 0.8 * (x.series or 0), 0))),
        ),
    ),
    Fault("P over the wrong pair", BARS, BRACKETS, after(_p_swapped)),
    Fault(
        "a bracket to the wrong bar",
        BARS,
        BRACKETS,
        after(lambda x: [replace(x[0], end=x[1].start), *x[1:]]),
    ),
    Fault("no Holm correction", BARS, "stats.comparing:holm", lambda _, raw: list(raw)),
    Fault("mean for sum", STACKS, COMBINE, before(2, lambda _: "mean")),
    Fault("not sorted", STACKS, "chart.data.sorting:by_value", lambda _, *args: args[-2]),
    Fault("a bracket left out", BARS, BRACKETS, after(lambda x: x[1:])),
    Fault(
        "a bracket drawn one category on",
        BARS,
        PLACE_BRACKETS,
        edited("(bracket.start, bracket.end)", "(bracket.start, bracket.end + 1)"),
    ),
    Fault("a wrong printed P", BARS, PLACE_BRACKETS, edited("bracket.text", "'P = 0.001'")),
    Fault(
        "caps off their bars",
        BARS,
        "chart.drawing.draw:Canvas._caps",
        before(2, lambda x: x - (0, 4)),
    ),
    Fault("bars that float", PLAIN, BARS_DRAWN, before(1, changed(base=lambda _: 2))),
    Fault("observations left out", PLAIN, PLOT, left_out("points")),
    Fault("a reference line misplaced", PLAIN, "chart.layers:rule", before(1, times(1.2))),
    Fault(
        "a reference line left out",
        PLAIN,
        "chart.build:_with_reference",
        lambda _, frame, *__: frame,
    ),
    Fault(
        "bars on top of each other",
        COUNTS,
        "chart.positions.dodge:Dodge.move",
        lambda _, __, results: results,
    ),
    Fault(
        "one too many counted",
        COUNTS,
        "chart.statistics.summary:Count._count",
        edited("tally.astype(float)", "tally + 1.0"),
    ),
    Fault("least for greatest", ON_ITS_SIDE, COMBINE, before(2, lambda _: "min")),
    Fault("sorted the other way", ON_ITS_SIDE, "chart.data.sorting:order_of", after(reverse)),
    Fault(
        "names sorted without their bars",
        ON_ITS_SIDE,
        "chart.data.sorting:by_value",
        edited(", x=x)", ")"),
    ),
    Fault(
        "a greatest value called a mean",
        ON_ITS_SIDE,
        "chart.statistics.aggregates:value_axis",
        edited("_LABELS[how]", "_LABELS['mean']"),
    ),
    Fault(
        "parts that overlap",
        STACKS,
        "chart.positions.stack:Stack.move",
        edited("+= found.y", "= found.y"),
    ),
    Fault(
        "parts that all start at zero",
        STACKS,
        "chart.positions.stack:Stack.move",
        edited("base=base", "base=0"),
    ),
    Fault(
        "shares of the grand total",
        SHARES,
        PERCENTAGES,
        edited("totals[np.searchsorted(places, found.x)]", "totals.sum()"),
    ),
    Fault("shares of 1 on an axis of per cent", SHARES, PERCENTAGES, edited(" * 100", "")),
    Fault("totals on an axis of per cent", SHARES, PERCENTAGES, lambda _, results: results),
    Fault(
        "shares under the unit of the values",
        SHARES,
        "chart.statistics.percentages:percent_axis",
        lambda _, *args: args[2],
    ),
    Fault(
        "counts under the title of the values",
        TALLIES,
        "chart.statistics.aggregates:value_axis",
        edited('[] if how == "count" else ', ""),
    ),
]
