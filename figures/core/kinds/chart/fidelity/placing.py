"""Where things stand among the categories: their order, and each series' slot in them."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from figures.core.arrays import Floats
from figures.core.graphics.text import markup
from figures.core.kinds.chart.claims import Density, Quartiles, Summary
from figures.core.kinds.chart.fidelity.cells import grid_of
from figures.core.kinds.chart.fidelity.frame import ReadFrame, Series
from figures.core.kinds.chart.fidelity.marks import aggregate_of
from figures.core.kinds.chart.fidelity.readback import TOLERANCE
from figures.core.kinds.chart.fidelity.samples import places_on
from figures.core.kinds.chart.fidelity.tracing import Marks, Untrue
from figures.core.scene.model import Shape
from figures.core.spec.chart import Aggregate

_BODIES = ("bar", "violin", "box", "points", "bubble")
"""The first of these that a series has in a category shows where its slot is."""
_FILLED = 0.8
"""The share of a category that its series take."""
_WIDE = ("bar", "violin", "half-violin", "box", "median")
_UNCOLOURED = ("error-bar", "whisker", "median", "mean")


class Slot(NamedTuple):
    series: Series
    x: int


Extents = dict[Slot, tuple[float, float]]
"""From where to where each series has its marks in each category."""


def slots_of(frame: ReadFrame) -> Extents:
    tracer, found = frame.tracer, {}
    for series in frame.series:
        for role in reversed(_BODIES):
            for element in series.elements.get(role, []):
                if not isinstance(element, Shape):
                    continue
                points = element.centers if role in ("points", "bubble") else element.vertices
                along = tracer.turned(points)[:, 0]
                categories = tracer.along.value(along).round()
                for x in np.unique(categories).tolist():
                    own = along[categories == x]
                    found[Slot(series, int(x))] = float(own.min()), float(own.max())
    return found


def slot_at(frame: ReadFrame, extents: Extents, along: float, slack: float = 0) -> Slot | None:
    """The group that a bracket's end points at: the middle of a bar or box, or some points."""
    axis = frame.tracer.along
    place = float(axis.value(np.array(along)))
    x = round(place)
    slots = [Slot(series, x) for series, own in frame.values.items() if x in own.by_x.keys]
    if any(slot not in extents for slot in slots):
        # Of markers that are drawn as pixels, only the order of the series is known.
        index = (place - x) * len(frame.series) / _FILLED + (len(frame.series) - 1) / 2
        return min(slots, key=lambda slot: abs(frame.series.index(slot.series) - index))
    gaps = {slot: abs(sum(extents[slot]) / 2 - along) for slot in slots}
    nearest = min(gaps, key=gaps.__getitem__, default=None)
    is_solid = nearest and (nearest.series.has("bar") or nearest.series.has("box"))
    reach = 2 * TOLERANCE if is_solid else abs(axis.points_per_unit) / 4
    return nearest if nearest and gaps[nearest] <= reach + slack else None


def check_slots(frame: ReadFrame) -> None:
    """Bars and boxes stand apart, and a mark with no colour of its own stands by its series."""
    tracer = frame.tracer
    if tracer.along.axis.kind != "category":
        return
    for marks in (series.peek(role) for series in frame.series for role in _WIDE):
        if thin := [each for each in tracer.pieces(marks) if np.ptp(each[:, 0]) < 0.002]:
            raise Untrue(f"Some of the {marks.name} have no width.", tracer.spots(thin[0]))
    if len(frame.series) < 2 or frame.chart.stacked:
        return
    by_category: dict[int, dict[Series, tuple[float, float]]] = {}
    for (series, x), extent in slots_of(frame).items():
        by_category.setdefault(x, {})[series] = extent
    if any(series.has(role) for series in frame.series for role in _BODIES[:3]):
        for x, extents in by_category.items():
            if any(a[1] > b[0] + TOLERANCE for a, b in pairwise(sorted(extents.values()))):
                name = markup.plain(tracer.along.axis.categories[x])
                raise Untrue(f"The series cover each other at “{name}”.", [tracer.frame])
    for series in frame.series:
        for marks in map(series.peek, _UNCOLOURED):
            centers = tracer.centers(marks)
            for center, x in zip(centers, tracer.along.value(centers[:, 0]).round(), strict=True):
                extents = by_category.get(int(x), {})
                gaps = {each: abs((a + b) / 2 - center[0]) for each, (a, b) in extents.items()}
                if series in gaps and gaps[series] > min(gaps.values()) + TOLERANCE:
                    message = f"One of the {marks.name} stands by another series."
                    raise Untrue(message, tracer.spots(center[None]))


def check_caps(frame: ReadFrame) -> None:
    """A reader takes an error bar to end at its caps."""
    tracer = frame.tracer
    caps = Marks("caps", [*frame.scene.find(Shape, "error-cap")])
    ends = tracer.vertices(Marks("error bars", [*frame.scene.find(Shape, "error-bar")]))
    inlaid = tracer.vertices(Marks("error bars", [*frame.scene.find(Shape, "error-inlay")]))
    known = {*map(tuple, ends), *map(tuple, tracer.vertices(caps))} if len(inlaid) else set()
    if astray_ends := [each for each in inlaid if tuple(each) not in known]:
        raise Untrue(
            "An error bar is drawn twice, differently.", tracer.spots(np.array(astray_ends))
        )
    if len(centers := tracer.centers(caps)):
        for own, true in zip(centers.T, ends.T, strict=True):
            true = np.sort(np.append(true, np.inf))
            if (astray := true[np.searchsorted(true, own - TOLERANCE)] > own + TOLERANCE).any():
                raise Untrue("A cap is not at an end of its bar.", tracer.spots(centers[astray]))


def check_order(frames: Sequence[ReadFrame]) -> None:
    named = [each for each in frames if each.tracer.along.axis.kind == "category"]
    named = [each for each in named if not each.tracer.along.axis.is_table]
    asked = [frame for frame in named if frame.chart.sort]
    for frame in named:
        _check_tabled_order(frame, is_sorted=bool(asked))
    # Facets are each in their own order, or all in that of their values together.
    is_shared = len({tuple(frame.tracer.along.axis.categories) for frame in asked}) == 1
    if not (all(_is_sorted([frame]) for frame in asked) or (is_shared and _is_sorted(asked))):
        message = f"The categories are not in {asked[0].chart.sort} order."
        raise Untrue(message, [frame.tracer.frame for frame in asked])


def _check_tabled_order(frame: ReadFrame, *, is_sorted: bool) -> None:
    """`data.order` is followed, and numbers and dates rise."""
    column, axis = frame.columns.x, frame.tracer.along.axis
    if frame.chart.cluster in {"columns", "both"}:
        return
    if column and (
        column.is_ordered or (column.kind != "text" and (axis.is_grid or not is_sorted))
    ):
        places = places_on(axis, column.categories().names)
        if (np.diff(places[~np.isnan(places)]) < 0).any():
            raise Untrue(f"The values of “{column.name}” are out of order.", [frame.tracer.frame])


def _is_sorted(frames: Sequence[ReadFrame]) -> bool:
    sign = 1 if frames[0].chart.sort == "ascending" else -1
    return all(
        (np.diff(values) * sign >= -np.abs(values).max() * 1e-12).all()
        for values in _sort_keys(frames)
    )


def _sort_keys(frames: Sequence[ReadFrame]) -> Iterator[Floats]:
    """Each category's mean or stack; in per cent, the first series' share of that."""
    first = frames[0]
    if first.series[0].has("cells"):
        grids = [grid_of(frame) for frame in frames]
        sides = (first.columns.x, grids), (first.columns.group, [grid.T for grid in grids])
        for column, own in sides:
            if column is None or (column.kind == "text" and not column.is_ordered):
                yield np.nanmean(_occupied(np.concatenate(own)), axis=0)
        return
    values = _occupied(np.array([each for frame in frames for each in _values_by_category(frame)]))
    totals = np.nansum(values, axis=0)
    if str(first.chart.stacked) == "percent":
        names = [series.name for frame in frames for series in frame.values]
        own = np.nansum(values[np.array(names) == names[0]], axis=0)
        yield own / np.where(totals, totals, 1)
    else:
        yield totals if first.chart.stacked else np.nanmean(values, axis=0)


def _occupied(values: Floats) -> Floats:
    return values[:, ~np.isnan(values).all(axis=0)]


def _values_by_category(frame: ReadFrame) -> list[Floats]:
    found = []
    for series, sample in frame.values.items():
        how: Aggregate = "mean"
        if series.claim(Quartiles) or series.claim(Density):
            how = "median"
        elif claim := series.claim(Summary):
            how = aggregate_of(frame, claim, sample.by_x)
        found.append(np.full(len(frame.tracer.along.axis.categories), np.nan))
        found[-1][sample.by_x.keys.astype(int)] = sample.by_x.aggregate(how)
    return found
