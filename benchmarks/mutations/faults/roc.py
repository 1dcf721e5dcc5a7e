import numpy as np

from benchmarks.mutations.changes import PLOT, after, edited, in_frames, left_out
from benchmarks.mutations.figures import chart
from benchmarks.mutations.planting import Fault
from benchmarks.mutations.usual import usual_faults

CURVES = chart("roc", x="length_mm", event="died", group="strain")
AUC = "stats.diagnostics:auc"

FAULTS = [
    *usual_faults(CURVES),
    Fault("classes swapped", CURVES, "chart.reading.outcomes:are_positive", after(np.logical_not)),
    Fault("the rates swapped", CURVES, "stats.diagnostics:roc_curve", after(lambda x: x[::-1])),
    Fault("a greater AUC", CURVES, AUC, after(lambda x: x + 0.01)),
    Fault("a 90% interval", CURVES, AUC, edited("_Z *", "1.645 *")),
    Fault("no diagonal", CURVES, PLOT, left_out("diagonal")),
    Fault("no AUC", CURVES, PLOT, in_frames(readouts=lambda _: [])),
    Fault(
        "each AUC under the other name",
        CURVES,
        "chart.drawing.legend:_grid",
        edited("in readouts[index]", "in readouts[1 - index]"),
    ),
]
