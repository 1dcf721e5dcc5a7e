from benchmarks.mutations.changes import PLOT, edited, in_frames, left_out
from benchmarks.mutations.figures import chart
from benchmarks.mutations.planting import Fault
from benchmarks.mutations.usual import usual_faults

METHODS = chart("bland_altman", x="effect", y="ratio")
AGREEMENT, DRAW = "stats.diagnostics:agreement", "chart.types.bland_altman:BlandAltman.plot"

FAULTS = [
    *(each for each in usual_faults(METHODS) if each.name != "names swapped"),
    Fault("x less y", METHODS, DRAW, edited("second - first", "first - second")),
    Fault("titled x less y", METHODS, DRAW, edited("a, b = map", "b, a = map")),
    Fault("against x, not the mean", METHODS, DRAW, edited("(first + second) / 2", "first")),
    Fault("limits at two s.d.", METHODS, AGREEMENT, edited("_LIMIT", "2")),
    Fault("narrow intervals", METHODS, AGREEMENT, edited("np.sqrt(3)", "1")),
    Fault("a wrong number", METHODS, DRAW, edited("written(value)", "written(value * 1.02)")),
    Fault("no intervals", METHODS, PLOT, left_out("agreement-band")),
    Fault("no labels", METHODS, PLOT, in_frames(reference_labels=lambda _: [])),
]
