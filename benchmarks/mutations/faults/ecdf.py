from benchmarks.mutations.changes import edited
from benchmarks.mutations.figures import chart
from benchmarks.mutations.planting import Fault
from benchmarks.mutations.usual import usual_faults

CURVES = chart("ecdf", x="length_mm", group="strain")
WEIGHTED = chart("ecdf", x="length_mm", y="count")
STEPS = "chart.statistics.cumulative:Cumulative._steps"

FAULTS = [
    *usual_faults(CURVES),
    Fault("shares of n + 1", CURVES, STEPS, edited("/ counts[-1]", "/ (counts[-1] + 1)")),
    Fault("the share above x", CURVES, STEPS, edited("repeat(2), y)", "repeat(2), 1 - y)")),
    Fault("slopes for steps", CURVES, STEPS, edited("values.repeat(2), y", "values, shares")),
    Fault("counts ignored", WEIGHTED, STEPS, edited("steps, weights[weights > 0]", "steps")),
]
