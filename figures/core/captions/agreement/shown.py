"""Every amount that a reader could take from a chart, for a caption's numbers to be found among."""

from collections.abc import Iterator
from itertools import islice, permutations
from typing import Any

from figures.core.captions.agreement.record import Part, names_in
from figures.core.graphics.text.prose import readable
from figures.core.spec.response import Statistic

_MOST_MARKS = 2000
_MOST_COMPARED = 60
CENTRES = frozenset({"mean", "median", "count", "mark", "pooled"})


def marks_of(subject: Any) -> list[Statistic]:
    """The `mark` of each bar, cell and point of a line, a scatter's `point`s, and `extreme`s."""
    found = islice(_marks(subject), _MOST_MARKS) if subject.kind == "chart" else ()
    return [
        Statistic(
            name=name, group=readable(", ".join(filter(None, of))) or None, value=x, method=""
        )
        for name, of, x in found
    ]


def _marks(subject: Any) -> Iterator[tuple[str, list[str], float]]:
    import numpy as np  # which the web process must start without

    from figures.core.kinds.chart.layers import Areas, Cells, Markers

    plot, kind = subject.plot, subject.spec.chart.type
    up = int(plot.y.key == "y")
    categories = (plot.x if up else plot.y).categories

    def at(place: float) -> str:
        return (
            str(categories[round(place)]) if 0 <= round(place) < len(categories) else f"{place:g}"
        )

    for layer in plot.layers:
        series = "" if layer.series is None else plot.series[layer.series]
        if isinstance(layer, Cells):
            for row, column in np.argwhere(np.isfinite(layer.values))[:_MOST_MARKS]:
                names = [plot.x.categories[column], plot.y.categories[row]]
                yield "mark", names, float(layer.values[row, column])
        elif isinstance(layer, Areas) and layer.keyed and kind in {"bar", "histogram"}:
            points = layer.points[: 6 * _MOST_MARKS]
            for bar in np.split(points, np.flatnonzero(np.isnan(points[:, 0]))):
                if len(corners := bar[np.isfinite(bar).all(axis=1)]):
                    low, high = corners[:, up].min(), corners[:, up].max()
                    height = high if low == high else low - high if low < 0 else high - low
                    yield "mark", [series, at(corners[:, 1 - up].mean())], float(height)
        elif isinstance(layer, Markers) or layer.role == "line":
            points = layer.points[np.isfinite(layer.points).all(axis=1)]
            if layer.keyed and (kind == "line" or (kind == "scatter" and not categories)):
                name = "mark" if kind == "line" else "point"
                for point in points[:_MOST_MARKS]:
                    yield name, [series, at(point[1 - up])], float(point[up])
            for pick in (np.argmin, np.argmax) if len(points) else ():
                point = points[pick(points[:, up])]
                yield "extreme", [series, at(point[1 - up]) * bool(categories)], float(point[up])


def closest(found: list[Statistic], *names: frozenset[str]) -> list[Statistic]:
    """Those that have most of the first names, and of them most of the next."""
    shared = [[len(each & names_in(x.group)) for each in names] for x in found]
    most = max(shared, default=[])
    return [x for x, counts in zip(found, shared, strict=True) if counts == most]


def pairs(part: Part, names: frozenset[str]) -> Iterator[tuple[float, float]]:
    """The groups that a clause with these names may be comparing, both ways round."""
    centres = [x for x in (*part.statistics, *part.marks) if x.name in CENTRES]
    named = [x for x in centres if names & names_in(x.group)]
    both = [
        (len(names & (names_in(x.group) | names_in(y.group))), x.value, y.value)
        for x, y in permutations(
            list({id(x): x for x in named + centres}.values())[:_MOST_COMPARED], 2
        )
        if x.name == y.name
    ]
    most = max((count for count, _, _ in both), default=0)
    return ((x, y) for count, x, y in both if count == most)
