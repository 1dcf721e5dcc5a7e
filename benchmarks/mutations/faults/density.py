from benchmarks.mutations.changes import PLOT, edited, left_out
from benchmarks.mutations.figures import chart
from benchmarks.mutations.planting import Fault
from benchmarks.mutations.usual import usual_faults

CURVES = chart("density", x="length_mm", group="strain")
CURVE = "stats.density:curve"

FAULTS = [
    *usual_faults(CURVES),
    Fault("another bandwidth", CURVES, CURVE, edited("kde(scaled)", "kde(scaled, 'silverman')")),
    Fault("an area that is not 1", CURVES, CURVE, edited("(steps) / span", "(steps)")),
    Fault("the greatest values cut off", CURVES, CURVE, edited("1 + _TAIL * bandwidth", "0.8")),
    Fault("the fill left out", CURVES, PLOT, left_out("area")),
]
