from benchmarks.mutations.changes import PLOT, edited, left_out
from benchmarks.mutations.figures import chart
from benchmarks.mutations.planting import Fault
from benchmarks.mutations.usual import usual_faults

VALUES = chart("qq", y="mass_g", group="strain")
POINTS, LINE = "chart.types.qq:Quantiles._ordered", "chart.types.qq:ThroughQuartiles.compute"

FAULTS = [
    *usual_faults(VALUES),
    Fault("values out of order", VALUES, POINTS, edited("np.sort", "")),
    Fault("other positions", VALUES, POINTS, edited("0.375", "0.5")),
    Fault("a line through the deciles", VALUES, LINE, edited("(0.25, 0.75)", "(0.1, 0.9)")),
    Fault("no line", VALUES, PLOT, left_out("quartile-line")),
]
