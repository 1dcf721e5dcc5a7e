from benchmarks.mutations.changes import PLOT, edited, left_out
from benchmarks.mutations.figures import BY_DIET, chart
from benchmarks.mutations.planting import Fault
from benchmarks.mutations.usual import usual_faults

CLOUDS = chart("raincloud", **BY_DIET)

FAULTS = [
    *usual_faults(CLOUDS),
    Fault(
        "clouds upside down",
        CLOUDS,
        "stats.density:outline",
        edited("/ density.max()", "[::-1] / density.max()"),
    ),
    *(
        Fault(f"no {role}", CLOUDS, PLOT, left_out(role))
        for role in ("half-violin", "whisker", "points")
    ),
]
