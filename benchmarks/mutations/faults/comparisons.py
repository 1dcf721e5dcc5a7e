"""Tests between groups, and what is drawn of them."""

from dataclasses import replace

from benchmarks.mutations.changes import after, before, edited
from benchmarks.mutations.figures import BY_DIET, chart
from benchmarks.mutations.planting import Fault

ONE_WAY = chart("box", x="diet", y="mass_g", compare="anova")
DUNNETT = ONE_WAY.with_options(control="Oat")
TWO_WAY = chart("bar", error="sem", compare="anova", **BY_DIET)
MIXED = chart("line", x="diet", y="effect", group="strain", subject="plant", compare="anova")
RANKS = ONE_WAY.with_options(compare="kruskal")
STUDENT = ONE_WAY.with_options(compare="student", control="Oat")
WILCOXON = ONE_WAY.with_options(compare="wilcoxon", subject="plant", correction="none")
COUNTS = chart("bar", x="strain", group="died", stacked="percent", compare="fisher")
GIVEN = chart("box", x="diet", y="mass_g", pValues=[{"pair": ["Oat", "Soy"], "p": 0.03}])
ANOVA = "stats.anova:anova"
STYLED = "chart.statistics.p_labels:styled"

FAULTS = [
    Fault("Tukey for too few groups", ONE_WAY, "stats.posthoc:by_range", before(1, lambda _: 2)),
    Fault("Dunnett uncorrected", DUNNETT, "stats.posthoc:_dunnett_tail", after(lambda _: 0)),
    Fault(
        "Šídák for one test", TWO_WAY, "stats.posthoc:sidak", edited("len(tests) * log1p", "log1p")
    ),
    Fault(
        "the factors swapped",
        TWO_WAY,
        ANOVA,
        edited("found[effect]", "found[tuple(sorted(1 - x for x in effect))]"),
    ),
    Fault("repeats taken as independent", MIXED, ANOVA, before(2, lambda _: [False, False])),
    Fault(
        "sphericity assumed",
        MIXED,
        ANOVA,
        edited("fdtrc(above * epsilon, below * epsilon", "fdtrc(above, below"),
    ),
    Fault(
        "Dunn with the wrong variance",
        RANKS,
        "stats.posthoc:dunn",
        edited("ranks.var(ddof=1)", "2 * ranks.var()"),
    ),
    Fault(
        "Welch's ANOVA with equal variances",
        ONE_WAY.with_options(compare="welch_anova", posthoc="none"),
        "stats.anova:welch_anova",
        edited("float(test.pvalue)", "anova(samples, [3], [False])[0,].p"),
    ),
    Fault(
        "Welch for Student",
        STUDENT,
        "stats.comparing:_unpaired_t",
        edited("equal_var=equal_var", "equal_var=False"),
    ),
    Fault("one tail of Wilcoxon", WILCOXON, "stats.ranks:signed_rank_p", after(lambda p: p / 2)),
    Fault(
        "values for logarithms",
        STUDENT.with_options(testScale="log"),
        "chart.statistics.designs:values_of",
        edited("np.log(values)", "values"),
    ),
    Fault(
        "a star too many",
        DUNNETT.with_options(pStyle="stars"),
        STYLED,
        before(2, lambda p: p / 100),
    ),
    Fault(
        "a significant P hidden",
        ONE_WAY.with_options(pShow="significant"),
        STYLED,
        after(lambda _: []),
    ),
    Fault(
        "letters that all agree",
        ONE_WAY.with_options(pStyle="letters"),
        "chart.statistics.p_labels:letters",
        before(2, lambda x: [1] * len(x)),
    ),
    Fault("the author's P changed", GIVEN, STYLED, before(2, lambda p: p / 2)),
    Fault(
        "Fisher on doubled counts", COUNTS, "stats.contingency:fisher", before(0, lambda x: 2 * x)
    ),
    Fault(
        "χ² with another P",
        COUNTS.with_options(compare="chi_squared"),
        "stats.contingency:chi_squared",
        after(lambda x: replace(x, p=x.p / 2)),
    ),
]
