from dataclasses import replace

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
)
from benchmarks.mutations.figures import BY_DOSE, chart
from benchmarks.mutations.planting import Fault
from benchmarks.mutations.usual import usual_faults

LINES = chart("line", error="ci95", **BY_DOSE)
DATED = chart("line", x="year", y="mass_g", aggregate="median", yScale="log")
GIVEN = chart("line", 6, x="effect", y="mass_g", errorColumn="se")
RANGED = LINES.with_options(yRange=[0, 200])
TRACE = "chart.marks.lines:Trace.draw"


FAULTS = [
    *usual_faults(LINES),
    Fault("z for Student's t", LINES, "stats.comparing:t_975", after(lambda t: 0 * t + 1.96)),
    Fault(
        "points joined in another order",
        LINES,
        PLOT,
        in_layers("line", changed(points=lambda x: np.roll(x, 2, axis=0))),
    ),
    Fault("the line left out", LINES, PLOT, left_out("line")),
    Fault("the line stops early", LINES, PLOT, in_layers("line", changed(points=lambda x: x[:-1]))),
    Fault(
        "a gap in the line",
        LINES,
        TRACE,
        edited("np.where(alone[:, None]", "np.where((np.arange(6) == 2)[:, None]"),
    ),
    Fault("mean for median", DATED, COMBINE, before(2, lambda _: "mean")),
    Fault(
        "dates a year late",
        DATED,
        "graphics.axes.dates:date_ticks",
        after(lambda x: ([at - 365 for at in x[0]], x[1])),
    ),
    Fault(
        "a log axis mislabelled",
        DATED,
        "graphics.axes.numerals:write_log",
        before(0, lambda x: [10 * at for at in x]),
    ),
    Fault(
        "given errors halved",
        GIVEN,
        "chart.marks.lines:Intervals.draw",
        before(1, lambda x: replace(x, upper=(x.y + x.upper) / 2)),
    ),
    Fault("given errors left out", GIVEN, PLOT, left_out("error-bar")),
    Fault(
        "the range that is asked for ignored",
        RANGED,
        PLOT,
        in_frames(y=changed(range=lambda _: (None, None))),
    ),
]
