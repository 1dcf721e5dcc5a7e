"""What a caption says of a histogram."""

from collections.abc import Iterator

from figures.core.graphics.axes.title import unit_of
from figures.core.graphics.text.prose import with_unit
from figures.core.kinds.chart.caption.facts import Facts


def marks(facts: Facts) -> Iterator[str]:
    width, axis = facts.value("bin_width"), facts.plot.x
    if width is not None:
        step = {"log": "decade", "date": "day"}.get(axis.kind)
        unit = step + "s" * (width != 1) if step else unit_of(axis.title)
        yield f"Bins are {with_unit(f'{width:.4g}', unit)} wide"
