from benchmarks.mutations.changes import PLOT, after, edited, left_out
from benchmarks.mutations.figures import BY_DIET, chart
from benchmarks.mutations.planting import Fault
from benchmarks.mutations.usual import usual_faults

VIOLINS = chart("violin", **BY_DIET)
WITH_POINTS = VIOLINS.with_options(points=True)


FAULTS = [
    *usual_faults(VIOLINS),
    Fault(
        "a sharper density", VIOLINS, "stats.density:outline", after(lambda x: (x[0], x[1] ** 1.2))
    ),
    Fault(
        "a density upside down",
        VIOLINS,
        "stats.density:outline",
        after(lambda x: (x[0], x[1][::-1])),
    ),
    Fault(
        "a lopsided violin",
        VIOLINS,
        "chart.marks.areas:Violins.draw",
        edited("found.x - half", "found.x - half / 2"),
    ),
    Fault("violins left out", VIOLINS, PLOT, left_out("violin")),
    Fault("boxes left out", VIOLINS, PLOT, left_out("box")),
    Fault("the points asked for left out", WITH_POINTS, PLOT, left_out("points")),
]
