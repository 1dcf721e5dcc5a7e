import numpy as np

from benchmarks.mutations.changes import after, changed, edited, times
from benchmarks.mutations.figures import chart
from benchmarks.mutations.planting import Fault
from benchmarks.mutations.usual import usual_faults

CURVES = chart("survival", x="days", event="died", group="strain", error="ci95", compare="logrank")
INCIDENCE = CURVES.with_options(event="count", eventValue=1, competingValue=[2, 3], group="diet")
COX, COMPETING = "stats.survival:hazard_ratios", "stats.survival:aalen_johansen"
RISK_TABLE = "chart.drawing.risk_table:risk_table"


FAULTS = [
    *usual_faults(CURVES),
    Fault("events for censoring", CURVES, "chart.reading.events:had_event", after(np.logical_not)),
    Fault("a wrong band", CURVES, "stats.survival:kaplan_meier", after(changed(lower=times(0.95)))),
    Fault("a hazard ratio inverted", CURVES, COX, after(np.reciprocal)),
    Fault("Breslow's ties", CURVES, COX, edited("risks -= ties *", "risks -= 0 *")),
    Fault("competing events censored", INCIDENCE, COMPETING, edited("2 * cohort", "0 * cohort")),
    Fault("a narrow band of incidence", INCIDENCE, COMPETING, edited("_Z *", "1.645 *")),
    Fault("too many at risk", CURVES, "stats.survival:at_risk", after(lambda x: x + 1)),
    Fault("a wrong log-rank P", CURVES, "stats.survival:logrank", after(changed(p=times(0.5)))),
    Fault(
        "steps that fall early",
        CURVES,
        "chart.statistics.survival:_steps",
        after(lambda x: (x[0], np.append(x[1][1:], x[1][-1]))),
    ),
    Fault(
        "censoring not marked",
        CURVES,
        "chart.statistics.survival:Censored.compute",
        after(lambda _: []),
    ),
    Fault("bands left out", CURVES, "chart.marks.areas:Band.draw", after(lambda _: [])),
    Fault(
        "the log-rank P left out",
        CURVES,
        "chart.statistics.survival:logrank_remarks",
        after(lambda _: []),
    ),
    Fault(
        "numbers at risk under the other name",
        CURVES,
        RISK_TABLE,
        edited("zip(names, rows", "zip(names[::-1], rows"),
    ),
    Fault(
        "numbers at risk under other times",
        CURVES,
        RISK_TABLE,
        edited("zip(counts, places", "zip(counts, places[::-1]"),
    ),
]
