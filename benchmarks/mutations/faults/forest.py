import numpy as np

from benchmarks.mutations.changes import after, before, changed, edited, reverse, times
from benchmarks.mutations.figures import chart
from benchmarks.mutations.planting import Fault
from benchmarks.mutations.usual import usual_faults

POOLED = chart("forest", 8, x="effect", y="gene", se="se", effect="difference", pool="random")
SUBGROUPS = POOLED.with_options(group="strain", pool="fixed")
RATIOS = POOLED.with_options(x="ratio", effect="ratio")
POOL = "stats.pooling:pool"
ROW_AXIS = "chart.drawing.row_table:row_axis"


FAULTS = [
    *usual_faults(POOLED, facet=None),
    Fault(
        "fixed for random effects",
        POOLED,
        POOL,
        lambda true, *args, random: true(*args, random=False),
    ),
    Fault("weights of other studies", POOLED, POOL, after(changed(weights=reverse))),
    Fault("a wrong I²", POOLED, POOL, after(changed(i_squared=times(0.9)))),
    Fault(
        "estimates printed in other rows",
        POOLED,
        ROW_AXIS,
        edited("zip(blocks, filled", "zip(blocks, filled[::-1]"),
    ),
    Fault(
        "names printed in other rows",
        POOLED,
        ROW_AXIS,
        edited("zip(names, places", "zip(names, places[::-1]"),
    ),
    Fault("a minus sign lost", POOLED, "chart.printed:_write", before(0, abs)),
    Fault("the diamond left out", POOLED, "chart.marks.areas:Diamonds.draw", after(lambda _: [])),
    Fault(
        "no effect marked at another value",
        POOLED,
        "chart.layers:rule",
        before(1, lambda at: at + 1),
    ),
    Fault(
        "subgroups under each other's heading",
        SUBGROUPS,
        "chart.statistics.effects:_groups",
        after(lambda x: [(x[0][0], x[1][1]), (x[1][0], x[0][1])]),
    ),
    Fault(
        "a subgroup pooled without a study",
        SUBGROUPS,
        POOL,
        lambda true, x, se, random: true(x, se * np.append(1e6, se[1:] ** 0), random=random),
    ),
    Fault(
        "ratios pooled as they are",
        RATIOS,
        "chart.statistics.meta_analysis:pooled",
        edited("studies.scaled[rows, 0]", "studies.values[rows, 0]"),
    ),
]
