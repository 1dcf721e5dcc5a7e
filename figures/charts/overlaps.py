"""Series that lie exactly on one another, so that only the last one drawn is seen."""

from collections.abc import Iterator

import numpy as np

from figures.captions.prose import listed, readable
from figures.caveats import Caveat
from figures.charts.layers import Lines, Markers
from figures.charts.plot import Plot
from figures.geometry import Floats

_CLOSE = 0.004
"""Of an axis's span: about half a line's width."""
_MOST_COMPARED = 400
"""Values of each series."""


def overlap_caveats(plot: Plot) -> list[Caveat]:
    hidden: dict[int, list[str]] = {}
    for under, over in coinciding(plot):
        hidden.setdefault(over, []).append(readable(plot.series[under]))
    return [
        Caveat(
            "combined",
            f"The values of {listed(names)} coincide with those of {readable(plot.series[over])}, "
            "which are drawn over them",
        )
        for over, names in hidden.items()
    ]


def coinciding(plot: Plot) -> Iterator[tuple[int, int]]:
    """Each such series, and the last one that lies on it."""
    layers = [x for x in plot.layers if x.keyed and isinstance(x, Lines | Markers)]
    lined = {layer.series for layer in layers if isinstance(layer, Lines)}
    layers = [x for x in layers if isinstance(x, Lines) or x.series not in lined]
    if len(layers) < 2:
        return
    scaled = [_scaled(plot, layer.points) for layer in layers]
    scaled = [points[np.isfinite(points[:, 0] + points[:, 1])] for points in scaled]
    low = np.min([points.min(axis=0, initial=np.inf) for points in scaled], axis=0)
    high = np.max([points.max(axis=0, initial=-np.inf) for points in scaled], axis=0)
    ends = _scaled(plot, np.array([plot.x.bounds, plot.y.bounds]).T)
    slack = (np.where(np.isfinite(ends), ends, [low, high]).T @ (-1, 1)) * _CLOSE
    rises = [bool((np.diff(points[:, 0]) >= 0).all()) for points in scaled]
    for first, under in enumerate(layers):
        sample = scaled[first][:: max(1, len(scaled[first]) // _MOST_COMPARED)]
        for second in range(len(layers) - 1, first, -1):
            over, points = layers[second], scaled[second]
            if over.role != under.role or not (len(sample) and len(points)):
                continue
            is_alike = len(points) == len(scaled[first]) and all(
                (np.abs(points[part] - scaled[first][part]) <= slack).all()
                for part in (slice(5), slice(None))
            )
            is_along = over.role == "line" and rises[second] and _follows(sample, points, slack)
            if is_alike or is_along:
                yield under.series or 0, over.series or 0
                break


def _scaled(plot: Plot, points: Floats) -> Floats:
    points = points.copy()
    for dimension, axis in enumerate((plot.x, plot.y)):
        if axis.kind == "log":
            values = points[:, dimension]
            points[:, dimension] = np.log10(np.where(values > 0, values, np.nan))
    return points


def _follows(points: Floats, line: Floats, slack: Floats) -> bool:
    """Whether the points all lie on a line whose x rises."""
    x, y = points.T
    if x.min() < line[0, 0] - slack[0] or x.max() > line[-1, 0] + slack[0]:
        return False
    after = np.searchsorted(line[:, 0], x).clip(1, len(line) - 1)
    (x0, y0), (x1, y1) = line[after - 1].T, line[after].T
    on_line = y0 + (y1 - y0) * (x - x0) / np.where(x1 > x0, x1 - x0, np.inf)
    return bool((np.abs(on_line - y) <= slack[1]).all())
