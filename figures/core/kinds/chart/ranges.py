"""What an axis cannot show, because of its range or its logarithms: refused, or counted."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from figures.core.arrays import Floats, Mask
from figures.core.graphics.text.prose import number
from figures.core.kinds.chart import cuts
from figures.core.kinds.chart.data.distribution import Distribution
from figures.core.kinds.chart.data.source import Source
from figures.core.kinds.chart.layers import GUIDES, Areas, Bubbles, Layer, Lines, Markers, Squares
from figures.core.kinds.chart.plot import Axis, Frame
from figures.core.tables.caveats import Caveat
from proofplate.errors import Refusal
from proofplate.wording import counted, listed

_ESTIMATED = cuts.SPREADS | {"fit", "fit-band"}
_BARS = frozenset({"bar", "outline"})
_MOST_STATED = 4
"""Up to so many cut bars have their values in the caption."""

Test = Callable[[Floats], Mask]


def within_axes(source: Source, frame: Frame) -> Frame:
    """The frame as its axes can take it."""
    for dimension, axis in enumerate((frame.x, frame.y)):
        _refuse_unusable_ends(axis)
        if axis.kind == "log":
            layers = [_on_log_axis(source, layer, axis, dimension) for layer in frame.layers]
            frame = replace(frame, layers=layers)
    return frame


def tell_what_is_cut(source: Source, frame: Frame) -> None:
    """Record a caveat for whatever the frame's axes do not show."""
    for dimension, axis in enumerate((frame.x, frame.y)):
        if axis.kind == "log":
            _tell_of_zeros(source, frame, axis, dimension)
        _tell_of_endless(source, frame, axis, dimension)
        if axis.gap:
            ends = " and ".join(f"{end:,.12g}".replace("-", "−") for end in axis.gap)
            text = f"The {_side(axis, dimension)} axis is broken between {ends}"
            source.caveats.append(Caveat("cut_off", f"{text}, and its two parts differ in scale"))
        if axis.range != (None, None):
            _tell_of_range(source, frame, axis, dimension)


def _refuse_unusable_ends(axis: Axis) -> None:
    field, given = axis.option("Range"), [end for end in axis.range if end is not None]
    if axis.kind == "log" and any(end <= 0 for end in given):
        raise Refusal("The ends of a log axis must be above zero.", field=field)
    if len(given) == 2 and abs(given[1] - given[0]) <= max(map(abs, given)) * 1e-12:
        raise Refusal(f"The two ends of {field} must differ.", field=field)


def _on_log_axis(source: Source, layer: Layer, axis: Axis, dimension: int) -> Layer:
    values = layer.points[:, dimension]
    is_off = values <= 0
    # An interval at a dose of zero stands at zero's own tick, as its mean does.
    if layer.role == "error-bar":
        is_off &= ~np.repeat((values[::3] == 0) & (values[1::3] == 0), 3)[: len(values)]
    if not is_off.any() or (layer.role == "band" and dimension == 0):
        return layer
    if layer.role not in _ESTIMATED and (values < 0).any():
        raise Refusal(
            f"A log axis cannot show negative values, and {axis.key} goes down to "
            f"{np.nanmin(values):g}.",
            field=axis.option("Scale"),
            suggestion="Use a linear axis, or leave those rows out with data.where.",
        )
    if layer.role in _ESTIMATED:
        source.notes.append("What reaches zero or below on a log axis runs to the axis's end.")
    elif not (layer.role in _BARS and axis.from_zero):
        return layer
    points = layer.points.copy()
    points[is_off, dimension] = -np.inf
    return replace(layer, points=points)


def refuse_empty_view(frames: list[Frame]) -> None:
    """`frames` are the facets of one chart."""
    limited = [axis for axis in (frames[0].x, frames[0].y) if axis.range != (None, None)]
    if limited and not any(_is_in_view(x, layer) for x in frames for layer in x.layers):
        fields = [axis.option("Range") for axis in limited]
        raise Refusal(
            f"All of the data lie outside {' and '.join(fields)}.",
            field=fields[-1],
            suggestion="Widen the range, or leave it out.",
        )


def _is_in_view(frame: Frame, layer: Layer) -> bool:
    if layer.role in GUIDES | cuts.SPREADS | {"outline"}:
        return False
    if layer.role == "bar":
        low, high = np.array([frame.x.bounds, frame.y.bounds]).T
        base, end = cuts.bar_corners(layer)
        return bool((base.clip(low, high) != end.clip(low, high)).all(axis=1).any())
    known = np.asarray(~np.isnan(layer.points).any(axis=1))
    beyond = cuts.sides_of(frame, layer.points)
    if isinstance(layer, Lines | Areas):
        stays_out = (beyond[:-1] * beyond[1:] > 0).any(axis=1)
        return bool((known[:-1] & known[1:] & ~stays_out).any())
    return bool((known & ~beyond.any(axis=1)).any())


def _tell_of_zeros(source: Source, frame: Frame, axis: Axis, dimension: int) -> None:
    ends = [cuts.bar_corners(x)[1][:, dimension] for x in frame.layers if x.role == "bar"]
    if ends and axis.from_zero and not axis.origin:
        text = "Bars start at the end of the logarithmic axis, so their lengths are not to scale"
        source.caveats.append(Caveat("assumed", text))
        if flat := int(np.isinf(np.concatenate(ends)).sum()):
            text = f"The logarithmic axis gives no height to {counted(flat, 'bar')} of zero"
            source.caveats.append(Caveat("cut_off", text, flat))
    zeros = _values_where(source, frame, axis, dimension, lambda values: values == 0).total()
    if zeros and cuts.shows_zero(axis):
        source.notes.append(f"Zero has a tick of its own on the log {axis.key} axis, past a break.")
        text = f"Zero is plotted beyond a break in the {_side(axis, dimension)} axis"
        source.caveats.append(Caveat("replaced", text, zeros))
    elif zeros:
        text = (
            f"The logarithmic {_side(axis, dimension)} axis cannot show "
            f"{counted(zeros, 'value')} of "
            "zero, marked by arrows at its end"
        )
        source.caveats.append(Caveat("cut_off", text, zeros))


def _tell_of_endless(source: Source, frame: Frame, axis: Axis, dimension: int) -> None:
    """Intervals that no range could hold."""
    for end in (-np.inf, np.inf):
        if found := _spreads_where(frame, dimension, lambda values: values == end):  # noqa: B023
            limit = f"no finite {'upper' if end > 0 else 'lower'} limit"
            if axis.kind == "log" and end < 0:
                limit = "a lower limit of zero or less, which a logarithmic axis cannot show"
            text = f"Arrowheads mark {_listed(found)} with {limit}"
            source.caveats.append(Caveat("cut_off", text, found.total()))


def _tell_of_range(source: Source, frame: Frame, axis: Axis, dimension: int) -> None:
    def is_beyond(values: Floats) -> Mask:
        is_told = np.isinf(values) | ((values == 0) & (axis.kind == "log"))
        found: Mask = (cuts.sides(axis, values) != 0) & ~is_told
        return found

    found = _values_where(source, frame, axis, dimension, is_beyond)
    found += _spreads_where(frame, dimension, is_beyond)
    bars, count = _bars_where(frame, axis, dimension, is_beyond)
    if found or bars:
        parts = [*bars, *(counted(count, noun) for noun, count in found.items())]
        text = f"The {_side(axis, dimension)} axis cuts off {listed(parts)}, as marked at its edge"
        source.caveats.append(Caveat("cut_off", text, count + found.total()))
        source.notes.append(f"{axis.option('Range')} leaves some of the data out of view.")
    if axis.from_zero and cuts.sides(axis, np.zeros(1))[0] and axis.kind != "log":
        text = f"The {_side(axis, dimension)} axis does not start at zero"
        source.caveats.append(Caveat("cut_off", text))
    # Those of the chart's own: one that the request asks for is refused.
    rules = [x.points[0, dimension] for x in frame.layers if x.role == "reference"]
    for at in (at for at in rules if is_beyond(np.array([at]))[0]):
        text = f"The dashed line at {number(at)} lies beyond the {_side(axis, dimension)} axis"
        source.caveats.append(Caveat("cut_off", text))


def _values_where(
    source: Source, frame: Frame, axis: Axis, dimension: int, test: Test
) -> Counter[str]:
    """By what a caption calls them. A box or a curve has more values than it has corners."""
    found: Counter[str] = Counter()
    is_summary = source.kind.shows_quartiles
    if is_summary and axis.kind != "category":
        found["value"] = sum(int(test(source.values(x)).sum()) for x in source.all_series)
    if frame.follow_up and dimension == 0:
        return +Counter({"follow-up time": sum(int(test(x).sum()) for x in frame.follow_up)})
    is_curve = source.kind.is_distribution and any(x.role == "line" for x in frame.layers)
    if is_curve and dimension == 0:
        return +Counter({"value": Distribution(source, axis).count_where(test)})
    for layer in frame.layers:
        among = test(layer.points[:, dimension])
        if is_curve:
            found["curve"] += int(layer.role == "line" and among.any())
        elif layer.role == "line":
            found["value"] += int((among & ~np.isnan(layer.points).any(axis=1)).sum())
        elif layer.role == "replicate-rows":
            found["observation"] += int(among.sum())
        elif layer.role == "mean":
            found["mean"] += int(among.sum())
        elif isinstance(layer, Markers | Bubbles | Squares) and not is_summary:
            noun = "estimate" if isinstance(layer, Squares) else "value"
            found[noun] += int(cuts.off_the_line(frame, layer, among).sum())
    return +found


def _spreads_where(frame: Frame, dimension: int, test: Test) -> Counter[str]:
    found: Counter[str] = Counter()
    for layer in frame.layers:
        if layer.role == "band" and dimension == 1:
            found["band"] += int(test(layer.points[:, 1]).any())
        elif layer.role in {"error-bar", "diamond"}:
            pieces = cuts.piece_numbers(layer.points)[test(layer.points[:, dimension])]
            found["interval" if frame.table else "error bar"] += len(np.unique(pieces))
    return +found


def _bars_where(frame: Frame, axis: Axis, dimension: int, test: Test) -> tuple[list[str], int]:
    """Words for the bars that are cut, if any are, and how many values that concerns."""
    corners = [cuts.bar_corners(layer) for layer in frame.layers if layer.role == "bar"]
    if not corners:
        return [], 0
    base, end = (np.concatenate(each) for each in zip(*corners, strict=True))
    up = 0 if frame.x.from_zero else 1
    heights = np.nan_to_num(end[:, up], neginf=0) - np.nan_to_num(base[:, up], neginf=0)
    if not axis.from_zero:
        is_cut = test(base[:, dimension]) | test(end[:, dimension])
        if not frame.y.whole_numbers:  # Shares and densities do not add up to a count.
            bins = len(np.unique(base[is_cut, dimension]))
            return [counted(bins, "bin")] if bins else [], bins
        held = round(heights[is_cut].sum())
        return [f"bins that hold {counted(held, 'value')}"] if held else [], held
    is_cut = test(end[:, dimension])
    cut = (heights[is_cut] + axis.origin).tolist()
    if (base[is_cut, up][np.isfinite(base[is_cut, up])] != axis.origin).any():
        return [counted(len(cut), "stacked segment")], len(cut)
    stated = f" ({listed(map(number, cut))})" if len(cut) <= _MOST_STATED else ""
    return [counted(len(cut), "bar") + stated] if cut else [], len(cut)


def _listed(found: Counter[str]) -> str:
    return listed(counted(count, noun) for noun, count in found.items())


def _side(axis: Axis, dimension: int) -> str:
    return "right-hand" if axis.is_right else ("horizontal", "vertical")[dimension]
