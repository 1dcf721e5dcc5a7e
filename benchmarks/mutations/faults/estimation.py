from benchmarks.mutations.changes import (
    PLOT,
    changed,
    edited,
    in_frames,
    left_out,
)
from benchmarks.mutations.figures import chart
from benchmarks.mutations.planting import Fault
from benchmarks.mutations.usual import usual_faults

GROUPS = chart("estimation", x="strain", y="mass_g")
PAIRS = chart("estimation", x="half", y="mass_g", subject="diet", compare="paired_t")
DIFFERENCE = "chart.statistics.difference:Difference.compute"
ZERO_MOVED = in_frames(attachments=lambda own: [changed(zero=lambda at: at + 1)(own[0])])

FAULTS = [
    *(each for each in usual_faults(GROUPS, facet=None) if each.name != "names swapped"),
    Fault(
        "names swapped", GROUPS, PLOT, in_frames(x=changed(categories=lambda x: [x[1], x[0], x[2]]))
    ),
    Fault("a 90% interval", GROUPS, DIFFERENCE, edited("interval()", "interval(0.9)")),
    Fault("pairs ignored", PAIRS, DIFFERENCE, edited("ttest_rel", "ttest_ind")),
    Fault("zero away from the first mean", GROUPS, PLOT, ZERO_MOVED),
    Fault("the interval left out", GROUPS, PLOT, left_out("error-bar")),
]
