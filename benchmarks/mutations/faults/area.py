from benchmarks.mutations.changes import PLOT, edited, left_out
from benchmarks.mutations.figures import BY_DOSE, chart
from benchmarks.mutations.planting import Fault
from benchmarks.mutations.usual import usual_faults

AREAS = chart("area", **BY_DOSE)
STACKED = AREAS.with_options(stacked=True)
SHARES = AREAS.with_options(stacked="percent")

FAULTS = [
    *usual_faults(STACKED),
    Fault("not stacked", STACKED, "chart.positions.stack:Stack.move", lambda _, __, found: found),
    Fault("shares of 90", SHARES, "chart.positions.fill:as_percentages", edited("* 100", "* 90")),
    Fault("the fill left out", AREAS, PLOT, left_out("area")),
]
