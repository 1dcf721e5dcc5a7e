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

PEAKS = chart("manhattan", x="length_mm", y="p", group="diet", label="gene", significance=0.001)
LAID_OUT = "chart.statistics.associations:Associations.compute"


def _names_reversed(landmarks: tuple[tuple[float, str], ...]) -> tuple[tuple[float, str], ...]:
    places, names = zip(*landmarks, strict=True)
    return tuple(zip(places, names[::-1], strict=True))


FAULTS = [
    *(each for each in usual_faults(PEAKS, facet=None) if each.name != "names swapped"),
    Fault("chromosomes misnamed", PEAKS, PLOT, in_frames(x=changed(landmarks=_names_reversed))),
    Fault("chromosomes on top of each other", PEAKS, LAID_OUT, edited("starts[places]", "places")),
    Fault("the weakest hit named", PEAKS, LAID_OUT, edited("-y[named]", "y[named]")),
    Fault("the line left out", PEAKS, PLOT, left_out("reference")),
]
