"""What a caption says of a histogram."""

from collections.abc import Iterator

from figures.captions.facts import Facts, unit_of
from figures.captions.prose import with_unit


def marks(facts: Facts) -> Iterator[str]:
    bins = (facts.noted("Bins: ") or "").partition(";")[0].partition("of width ")[2]
    unit = unit_of(facts.plot.x.title) if facts.plot.x.kind == "linear" else None
    yield f"Bins are {with_unit(bins, unit)} wide" if bins else ""
