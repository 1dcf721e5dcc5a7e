"""Boxes, violins, histograms and cumulative shares."""

import re
from functools import partial

import numpy as np

from figures.core.arrays import Floats
from figures.core.kinds.chart.claims import Bins, Cumulative, DensityCurve, Quartiles, Values
from figures.core.kinds.chart.fidelity import formulas
from figures.core.kinds.chart.fidelity.frame import ReadFrame, Series
from figures.core.kinds.chart.fidelity.marks import check_bars
from figures.core.kinds.chart.fidelity.readback import TOLERANCE
from figures.core.kinds.chart.fidelity.superplot import every_row
from figures.core.kinds.chart.fidelity.tracing import Untrue


def check_quartiles(frame: ReadFrame) -> None:
    tracer = frame.tracer
    for series, sample, _ in frame.claiming(Quartiles):
        groups, x = sample.by_x, sample.by_x.keys
        q1, median, q3 = map(groups.quantile, (0.25, 0.5, 0.75))
        tracer.rectangles(series.marks("box"), x, x, q1, q3)
        tracer.outlines(series.marks("median"), (x, median), (x, median))
        tracer.checked["box plot"] += len(x)
        if frame.chart.type not in {"box", "raincloud"} and not series.has("whisker"):
            continue
        # From numpy's own quartiles, whose last digit decides a value that lies on a fence.
        quartiles = np.array([np.percentile(each, (25, 75)) for each in groups.split()]).T
        fences = quartiles + np.outer((-1.5, 1.5), quartiles[1] - quartiles[0])
        low, high = fences.repeat(groups.sizes, axis=1)
        is_out = (groups.values < low) | (groups.values > high)
        within = np.where(is_out, np.nan, groups.values)
        least = np.fmin(np.fmin.reduceat(within, groups.starts), q1)
        most = np.fmax(np.fmax.reduceat(within, groups.starts), q3)
        ends = np.append(q1, q3), np.append(least, most)
        tracer.outlines(series.marks("whisker"), *((np.tile(x, 2), each) for each in ends))
        if not series.claim(Values):
            at = x.repeat(groups.sizes)
            tracer.markers(series.marks("points"), at[is_out], groups.values[is_out])
            tracer.checked["outlier"] += int(is_out.sum())


def check_densities(frame: ReadFrame) -> None:
    """A violin is of the logarithms on a log axis. What cannot be smoothed is drawn as points."""
    tracer, is_log = frame.tracer, frame.tracer.up.axis.kind == "log"
    is_half = frame.chart.type == "raincloud"
    for series, counted in frame.values.items():
        sample = every_row(frame, counted) if frame.chart.superplot else counted
        marks, groups = series.marks("half-violin" if is_half else "violin"), sample.by_x
        outlines = tracer.pieces(marks)
        places = [tracer.along.value(each[:, 0].mean()).round() for each in outlines]
        smoothed = {}
        for x, values in zip(groups.keys, groups.split(), strict=True):
            if len(kept := values[values > 0] if is_log else values) >= 3 and np.ptp(kept):
                smoothed[x] = tracer.up.place(kept)
        if sorted(places) != list(smoothed):
            message = f"The {marks.name} are not one for each category with enough values."
            raise Untrue(message, [tracer.frame])
        for place, outline in zip(places, outlines, strict=True):
            whole = _mirrored(outline) if is_half else outline
            if (wrong := _off_the_density(whole, smoothed[place])[: len(outline)]).any():
                message = f"The {marks.name} leave the data near {tracer.read(outline[wrong][0])}."
                raise Untrue(message, tracer.spots(outline[wrong]))
        tracer.checked["density curve"] += len(outlines)
        if not (series.claim(Values) or frame.chart.superplot):
            rest = sample.take(~np.isin(sample.x, places) | ((sample.y <= 0) & is_log))
            tracer.markers(series.marks("points"), rest.x, rest.y)


def _mirrored(outline: Floats) -> Floats:
    """A half violin goes up its flat side and back down its curve. This gives it both curves."""
    flat, curve = np.array_split(outline, 2)
    is_flat = np.ptp(flat[:, 0]) <= TOLERANCE
    mirror = curve[::-1] * (-1, 1) + (2 * flat[0, 0], 0)
    return np.concatenate([mirror, curve]) if is_flat and len(flat) == len(curve) else outline


def check_density_curves(frame: ReadFrame) -> None:
    tracer = frame.tracer
    scaled = np.log10 if tracer.along.axis.kind == "log" else np.asarray
    for series, sample, _ in frame.claiming(DensityCurve):
        values, line = frame.counted(sample)[0], series.marks("line")
        own, drawn = scaled(values), tracer.vertices(line)
        area = len(own) ** 0.8 * own.std(ddof=1) * np.sqrt(2 * np.pi)

        def height(at: Floats, own: Floats = own, area: float = area) -> Floats:
            return formulas.density(own, scaled(at)) / area

        if not len(drawn):
            raise Untrue(f"The {line.name} are not drawn.", [tracer.frame])
        # The curve runs on beyond the values, which must all lie under it.
        first, last = tracer.along.value(drawn[[0, -1], 0])
        tracer.curves(line, (min(first, values.min()), max(last, values.max())), height)
        floor = np.column_stack([drawn[:, 0], tracer.up.place(np.zeros(len(drawn)))])
        fill = series.marks("area")
        tracer.same(fill, np.concatenate([drawn, floor])[:, None], tracer.vertices(fill)[:, None])
        tracer.checked["density curve"] += 1


def _off_the_density(outline: Floats, values: Floats) -> np.ndarray:
    """Which of a violin's vertices are wrong. Both are on the page."""
    along, up = outline.T
    half, widths = np.ptp(along) / 2, np.abs(along - (along.min() + along.max()) / 2)
    levels, at = np.unique_inverse(up)
    slack = 0.002 + np.abs(levels - np.median(values)) * 2e-5
    near = np.array([formulas.density(values, levels + way * slack) for way in (-1, 0, 1)])
    least, most = half * near.min(axis=0) / near.max(), half * near.max(axis=0) / near.min(0).max()
    wrong: np.ndarray = (widths < least[at] - TOLERANCE) | (widths > most[at] + TOLERANCE)
    for end, true in ((up.argmin(), values.min()), (up.argmax(), values.max())):
        wrong[end] |= abs(up[end] - true) > TOLERANCE + abs(true) * 1e-4
    return wrong


def check_bins(frame: ReadFrame) -> None:
    tracer, chart, asked = frame.tracer, frame.chart, frame.chart.bins
    heights: dict[Series, Floats] = {}
    edges = np.empty(0)
    for series, sample, claim in frame.claiming(Bins):
        edges = edges if heights else claim.edges
        is_exact = isinstance(asked, list)
        if asked and not (edges.tolist() == asked if is_exact else len(edges) - 1 == asked):
            raise Untrue("The bins are not those that chart.bins asks for.", [tracer.frame])
        values, weights = frame.counted(sample)
        widths = np.diff(edges)
        # A value that is meant to be an edge may be a rounding error under it.
        slack = np.minimum(widths.min() * 1e-12 + np.abs(edges) * 1e-14, widths.min() * 1e-3)
        counts = np.histogram(
            values, np.append(edges[:-1] - slack[:-1], edges[-1] + slack[-1]), weights=weights
        )[0]
        if counts.sum() < weights.sum() and not (is_exact and frame.is_told("cut_off")):
            raise Untrue("Some values lie in no bin, and the caption does not say so.", [])
        widths = np.diff(np.log10(edges)) if tracer.along.axis.kind == "log" else widths
        is_even = np.ptp(widths) <= np.median(widths) * 0.04
        if not is_even and re.search(r"(?i)\bper\b|/|density|^$", tracer.up.title):
            counts = counts / widths
        heights[series] = np.where(counts > 0, counts, np.nan)
        tracer.checked["bin"] += len(counts)
        if series.has("outline") and not chart.stacked:
            first, last = np.flatnonzero(counts)[[0, -1]]
            steps = edges[first : last + 2].repeat(2), np.pad(counts[first : last + 1].repeat(2), 1)
            tracer.line(series.marks("outline"), *steps)
    check_bars(frame, heights, edges[:-1], edges[1:])


def check_cumulative(frame: ReadFrame) -> None:
    tracer = frame.tracer
    for series, sample, _ in frame.claiming(Cumulative):
        values, weights = frame.counted(sample)
        groups = formulas.Groups(values, weights)
        shares = np.append(0, groups.aggregate("sum").cumsum()) / weights.sum()
        levels, marks = shares * whole_of(tracer.up.title), series.marks("line")
        stairs = partial(step_at, groups.keys, levels)
        tracer.curves(marks, groups.keys[[0, -1]], stairs, steps=True)
        check_ends(frame, series, levels[0], levels[-1])
        tracer.checked["cumulative share"] += len(groups.keys)


def check_ends(frame: ReadFrame, series: Series, first: float, last: float) -> None:
    """A staircase is in one piece, and has its first and its last riser."""
    up, marks = frame.tracer.up, series.marks("line")
    heights = up.as_seen(frame.tracer.vertices(marks)[[0, -1], 1])
    is_whole = len(frame.tracer.pieces(marks)) == 1
    if (
        not is_whole
        or np.abs(heights - up.as_seen(up.place(np.array([first, last])))).max() > TOLERANCE
    ):
        raise Untrue(f"The {marks.name} stop short of the data.", [x.box for x in marks.elements])


def step_at(corners: Floats, levels: Floats, at: Floats) -> Floats:
    """`levels` has one before the first corner, and one from each corner on."""
    return levels[np.searchsorted(corners, at, side="right")]


def whole_of(title: str) -> int:
    """What an axis of shares runs to."""
    return 100 if re.search(r"(?i)%|per ?cent", re.sub(r"\d+ ?% ?(CI|conf)", "", title)) else 1
