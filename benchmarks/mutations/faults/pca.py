from benchmarks.mutations.changes import PLOT, after, changed, edited, left_out, reverse
from benchmarks.mutations.figures import chart
from benchmarks.mutations.planting import Fault
from benchmarks.mutations.usual import usual_faults

SCORES = chart("pca", y=["length_mm", "mass_g", "signal_mv"], group="strain")
COMPONENTS, ELLIPSE = "stats.components:principal_components", "stats.components:ellipse"

FAULTS = [
    *usual_faults(SCORES, facet=None),
    Fault("not standardised", SCORES, COMPONENTS, edited(" / values.std(axis=0, ddof=1)", "")),
    Fault("shares swapped", SCORES, COMPONENTS, after(changed(explained=reverse))),
    Fault("a 90% ellipse", SCORES, ELLIPSE, edited("0.95", "0.9")),
    Fault("half an ellipse", SCORES, ELLIPSE, edited("2 * np.pi", "np.pi")),
    Fault("no ellipses", SCORES, PLOT, left_out("ellipse")),
]
