from typing import Any

from benchmarks.mutations.changes import (
    PLOT,
    after,
    changed,
    in_frames,
    reverse,
)
from benchmarks.mutations.figures import chart
from benchmarks.mutations.planting import Fault
from benchmarks.mutations.usual import usual_faults

SETS = chart("upset", y=["died", "treated"])


def _spoiled(**changes: Any) -> Any:
    return in_frames(attachments=lambda own: [changed(**changes)(own[0])])


FAULTS = [
    *(
        x
        for x in usual_faults(SETS, facet=None)
        if x.name in {"values rescaled", "ticks mislabelled"}
    ),
    Fault("sets misnamed", SETS, PLOT, _spoiled(names=reverse)),
    Fault("dots under other bars", SETS, PLOT, _spoiled(members=reverse)),
    Fault("counts over other bars", SETS, PLOT, _spoiled(counts=reverse)),
    Fault("sizes of sets too great", SETS, PLOT, _spoiled(sizes=lambda sizes: sizes + 1)),
    Fault(
        "non-members counted",
        SETS,
        "chart.statistics.intersections:_members",
        after(lambda own: ~own),
    ),
]
