from benchmarks.mutations.changes import (
    PLOT,
    after,
    changed,
    edited,
    in_layers,
    reverse,
)
from benchmarks.mutations.figures import chart
from benchmarks.mutations.planting import Fault
from benchmarks.mutations.usual import usual_faults

ANSWERS = chart("likert", x="diet", group="answer")
SHARES = "chart.statistics.responses:Responses.compute"

FAULTS = [
    *usual_faults(ANSWERS, facet=None),
    Fault(
        "shares of all items", ANSWERS, SHARES, edited("counts / totals", "counts / totals.sum()")
    ),
    Fault(
        "neutral counted as against",
        ANSWERS,
        "chart.reading.responses:put_in_order",
        after(lambda sides: [side or -1 for side in sides]),
    ),
    Fault("numbers in other bars", ANSWERS, PLOT, in_layers("share", changed(texts=reverse))),
    Fault("numbers left out", ANSWERS, PLOT, in_layers("share", changed(texts=lambda _: ()))),
]
