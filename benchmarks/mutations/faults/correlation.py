from benchmarks.mutations.changes import after, edited
from benchmarks.mutations.figures import chart
from benchmarks.mutations.planting import Fault
from benchmarks.mutations.usual import usual_faults

MATRIX = chart("correlation", y=["mass_g", "length_mm", "dose_mg", "signal_mv"])
RANKED = MATRIX.with_options(correlation="spearman")
PAIR = "chart.statistics.correlation_matrix:CorrelationMatrix._coefficient"

FAULTS = [
    *usual_faults(MATRIX),
    Fault("Pearson for Spearman", RANKED, PAIR, edited("stats.spearmanr", "stats.pearsonr")),
    Fault("r squared", MATRIX, PAIR, after(lambda r: r * r)),
    Fault("rows out of step", MATRIX, PAIR, edited("[right]", "[right[::-1]]")),
]
