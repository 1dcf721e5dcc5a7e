import numpy as np

from benchmarks.mutations.changes import PLOT, after, before, changed, edited, in_layers, times
from benchmarks.mutations.figures import chart
from benchmarks.mutations.planting import Fault
from benchmarks.mutations.usual import usual_faults

OVERLAID = chart("histogram", x="length_mm", group="strain", bins=[4, 8, 12, 16])
UNEVEN = chart("histogram", x="length_mm", bins=[4, 6, 12, 16])
COUNTED = chart("histogram", x="mass_g", bins=5)
SHARES = OVERLAID.with_options(stacked="percent")
EDGES = "chart.statistics.bins:edges_for"


FAULTS = [
    *usual_faults(OVERLAID),
    Fault(
        "bins hold their upper edge",
        OVERLAID,
        "chart.statistics.bins:bin_of",
        before(0, lambda x: x - 1e-6),
    ),
    Fault("other bins than asked", OVERLAID, EDGES, after(lambda x: x + 0.5)),
    Fault(
        "an outline too high", OVERLAID, PLOT, in_layers("outline", changed(points=times((1, 1.1))))
    ),
    Fault(
        "counts on an axis of density",
        UNEVEN,
        "chart.types.histogram:_heights",
        after(lambda x: (x[0], x[1] ** 0)),
    ),
    Fault(
        "densities on an axis of counts",
        UNEVEN,
        "chart.types.histogram:_heights",
        edited("title=title, ", ""),
    ),
    Fault(
        "one bin more than asked",
        COUNTED,
        "chart.statistics.bins:_even",
        before(2, lambda count: count + 1),
    ),
    Fault(
        "bins that stop short", COUNTED, EDGES, after(lambda x: np.linspace(x[0], x[-2], len(x)))
    ),
    Fault(
        "shares of too large a total",
        SHARES,
        "chart.positions.fill:stack_totals",
        after(lambda x: (x[0], x[1] + 1)),
    ),
]
