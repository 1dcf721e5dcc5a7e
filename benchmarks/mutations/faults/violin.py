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

SUPERPLOT = chart("violin", x="diet", y="mass_g", subject="half", superplot=True, error="sem")
FAULTS += [
    Fault(
        "rows in another subject's colour",
        SUPERPLOT,
        "chart.statistics.replicates:ReplicateRows.compute",
        edited("values=subjects", "values=1 - subjects"),
    ),
    Fault(
        "subjects misnamed",
        SUPERPLOT,
        "chart.types.violin:_superplot",
        edited("layer.style or 0", "1 - layer.style"),
    ),
    Fault("the subjects' means left out", SUPERPLOT, PLOT, left_out("replicate-means")),
    Fault("the rows left out", SUPERPLOT, PLOT, left_out("replicate-rows")),
]
