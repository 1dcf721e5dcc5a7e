import numpy as np

from benchmarks.mutations.changes import PLOT, before, changed, in_layers, left_out
from benchmarks.mutations.figures import BY_DIET, chart
from benchmarks.mutations.planting import Fault
from benchmarks.mutations.usual import usual_faults

PAIRS = chart("paired", subject="plant", compare="paired_t", **BY_DIET)
WITH_MEANS = chart("paired", subject="plant", error="sem", x="diet", y="mass_g")


FAULTS = [
    *usual_faults(PAIRS),
    Fault(
        "lines between subjects",
        PAIRS,
        "chart.statistics.comparisons:subjects_of",
        lambda true, source, sample: np.roll(true(source, sample), round(sample.place)),
    ),
    Fault("lines left out", WITH_MEANS, PLOT, left_out("pair")),
    Fault(
        "one subject's line left out",
        WITH_MEANS,
        PLOT,
        in_layers("pair", changed(points=lambda x: x[4:])),
    ),
    Fault(
        "SD for SEM", WITH_MEANS, "chart.statistics.error_bars:of_means", before(0, lambda _: "sd")
    ),
]
