from benchmarks.mutations.changes import (
    PLOT,
    after,
    before,
    changed,
    edited,
    first_part,
    in_layers,
    left_out,
    reverse,
    times,
)
from benchmarks.mutations.figures import BY_DIET, chart
from benchmarks.mutations.planting import Fault
from benchmarks.mutations.usual import usual_faults

BOXES = chart("box", compare="mann_whitney", **BY_DIET)
WITH_MEANS = chart("box", x="diet", y="mass_g", error="ci95", points=True, sort="descending")


FAULTS = [
    *usual_faults(BOXES),
    Fault("one-sided P", BOXES, "stats.ranks:rank_sum_p", first_part(times(0.5))),
    Fault("outliers left out", BOXES, PLOT, left_out("points")),
    Fault("whiskers too long", BOXES, PLOT, in_layers("whisker", changed(points=times((1, 1.02))))),
    Fault(
        "other quartiles",
        BOXES,
        "chart.statistics.quartiles:_recorded",
        edited("[25, 50, 75]", "[20, 50, 80]"),
    ),
    Fault("medians left out", BOXES, PLOT, left_out("median")),
    Fault("whiskers left out", BOXES, PLOT, left_out("whisker")),
    Fault(
        "whiskers to the extremes",
        BOXES,
        "chart.statistics.quartiles:_reach",
        edited("_FENCE", "1000"),
    ),
    Fault(
        "SEM for a confidence interval",
        WITH_MEANS,
        "chart.statistics.error_bars:of_means",
        before(0, lambda _: "sem"),
    ),
    Fault("means left out", WITH_MEANS, "chart.presets:means_beside", after(lambda _: [])),
    Fault(
        "points in the next box",
        WITH_MEANS,
        "chart.positions.beeswarm:Beeswarm.move",
        after(lambda found: [changed(x=lambda x: (x + 1) % 3)(each) for each in found]),
    ),
    Fault("boxes sorted the other way", WITH_MEANS, "chart.data.sorting:order_of", after(reverse)),
]
