"""The marks of rows as they are, and of rows that are combined at each x."""

import re

import numpy as np

from figures.core.arrays import Floats
from figures.core.graphics.axes.numerals import read_numeral
from figures.core.graphics.geometry import Box
from figures.core.graphics.text import markup
from figures.core.kinds.chart.claims import Summary, Values
from figures.core.kinds.chart.drawing.artists import SMALLEST_BUBBLE
from figures.core.kinds.chart.fidelity import formulas
from figures.core.kinds.chart.fidelity.bar_labels import check_bar_labels
from figures.core.kinds.chart.fidelity.frame import ReadFrame, Series
from figures.core.kinds.chart.fidelity.samples import Sample
from figures.core.kinds.chart.fidelity.tints import check_tints
from figures.core.kinds.chart.fidelity.tracing import Untrue, label_beside
from figures.core.scene.model import Shape, Text
from figures.core.spec.chart import COUNT_TESTS, Aggregate

_NOUNS = {"geometric_mean": "geometric mean", "min": "least value", "max": "greatest value"}
_ERRORS = {"sd": "SD", "sem": "SEM", "ci95": "95% CI"}


def check_values(frame: ReadFrame) -> None:
    tracer, chart = frame.tracer, frame.chart
    for series, sample, claim in frame.claiming(Values):
        if not series.claim(Summary) and (chart.error or chart.aggregate):
            raise Untrue("The rows are drawn one by one, and not combined as asked.", [])
        if series.has("line", Values) or (chart.type == "line" and series.has("points", Values)):
            _path(frame, series, sample, claim)
            continue
        for role in ("points", "observations"):
            if series.has(role, Values):
                tracer.markers(series.marks(role), sample.x, sample.y)
        if chart.size:
            _bubbles(frame, series, sample)
        if chart.color:
            check_tints(frame, series, sample)
        if series.has("pair"):
            _pairs(frame, series, sample)
        if not series.claim(Summary):
            _spread(frame, series, sample.x, given_limits(frame, sample))
        tracer.checked["value"] += len(sample.y)
    if chart.label:
        _labels(frame)


def check_summaries(frame: ReadFrame) -> None:
    tracer, chart = frame.tracer, frame.chart
    bars: dict[Series, Floats] = {}
    areas: dict[Series, tuple[Floats, Floats]] = {}
    for series, sample, claim in frame.claiming(Summary):
        groups = sample.by_x
        how = "mean" if series.has("mean") else aggregate_of(frame, claim, groups)
        x, y = groups.keys, groups.aggregate(how)
        is_combined = how == "count" or len(x) < len(sample.x)
        tracer.checked[_NOUNS.get(how, how) if is_combined else "value"] += len(x)
        if series.has("bar"):
            bars[series] = np.full(len(tracer.along.axis.categories), np.nan)
            bars[series][x.astype(int)] = y
        elif series.has("area"):
            areas[series] = x, y
        elif series.has("mean"):
            tracer.markers(series.marks("mean"), x, y)
        elif series.has("line") or chart.type == "line":
            gaps = np.setdiff1d(frame.columns.places[sample.gaps], x)
            _line(frame, series, x, y, np.searchsorted(x, gaps[~np.isnan(gaps)]))
        else:
            tracer.markers(series.marks("points"), x, y)

        limits = given_limits(frame, sample)
        limits = None if limits is None else limits[:, groups.order[groups.starts]]
        if chart.error:
            are_outcomes = all(np.isin(each.y, (0, 1)).all() for each in frame.values.values())
            if are_outcomes and (how, chart.error) == ("mean", "ci95") and not series.has("mean"):
                limits = groups.wilson_limits()
            else:
                limits = groups.limits(chart.error, geometric=how == "geometric_mean")
        _spread(frame, series, x, limits)
    places = np.arange(len(tracer.along.axis.categories), dtype=float)
    check_bars(frame, bars, places, places)
    _areas(frame, areas)


def _areas(frame: ReadFrame, values: dict[Series, tuple[Floats, Floats]]) -> None:
    """Each runs out along its base, and back along its top."""
    edges = [(np.zeros_like(y), y) for _, y in values.values()]
    if values and (stacked := frame.chart.stacked):
        if len({x.tobytes() for x, _ in values.values()}) > 1:
            raise Untrue("Areas are stacked where one of them has no value.", [frame.tracer.frame])
        heights = np.array([y for _, y in edges])
        edges = [*zip(*formulas.stacked(heights, to_percent=stacked == "percent"), strict=True)]
    for (series, (x, y)), (base, top) in zip(values.items(), edges, strict=True):
        marks = series.marks("area")
        expected = frame.tracer.place(np.append(x, x[::-1]), np.append(base, top[::-1]))
        drawn = frame.tracer.vertices(marks)
        ours, theirs = (np.stack([each[:-1], each[1:]], axis=1) for each in (expected, drawn))
        frame.tracer.same(marks, ours, theirs)
        if series.has("line"):
            frame.tracer.line(series.marks("line"), x, y)


def check_bars(
    frame: ReadFrame, heights: dict[Series, Floats], left: Floats, right: Floats
) -> None:
    """Each series has a height for every place, which is NaN where it has no bar."""
    ends = np.array([*heights.values()])
    bases, stacked = np.zeros_like(ends), frame.chart.stacked
    axis = frame.tracer.up.axis
    if frame.chart.effect == "ratio" or (axis.origin and not frame.chart.effect):
        bases += axis.kind == "log"
    if heights and stacked:
        bases, ends = formulas.stacked(ends, to_percent=str(stacked) == "percent")
    for (series, own), base, end in zip(heights.items(), bases, ends, strict=True):
        top = np.where(np.isnan(own), np.nan, end)
        frame.tracer.rectangles(series.marks("bar"), left, right, base, top)
    if heights:
        check_bar_labels(frame, dict(zip(heights, ends - bases if stacked else ends, strict=True)))


def aggregate_of(frame: ReadFrame, claim: Summary, groups: formulas.Groups) -> Aggregate:
    """As asked. If nothing is, the mean; or a sum, if the axis does not then mislead."""
    chart = frame.chart
    if chart.aggregate or not frame.columns.ys:
        return chart.aggregate or "count"
    axis = frame.axes.get("value", frame.tracer.up)
    is_ours = axis.title and getattr(chart, f"{axis.axis.key}_label") is None
    has_points = chart.points or any(series.claim(Values) for series in frame.series)
    is_ours = is_ours and not (has_points or frame.whole.spec.chart.layers)
    if is_ours and groups.sizes.max() > 1 and str(chart.stacked) != "percent":
        return "sum" if re.match(r"(?i)(total|sum(med)?)\b", axis.title) else "mean"
    is_for_means = chart.error or chart.compare not in (None, *COUNT_TESTS) or chart.fit
    return "sum" if claim.aggregate == "sum" and not is_for_means else "mean"


def given_limits(frame: ReadFrame, sample: Sample) -> Floats | None:
    chart, numbers = frame.chart, frame.columns.numbers
    if chart.lower and chart.upper:
        return np.array([numbers(chart.lower), numbers(chart.upper)])[:, sample.rows]
    if name := chart.error_column or chart.se:
        return sample.y + np.outer((-1, 1), numbers(name)[sample.rows])
    return None


def _spread(frame: ReadFrame, series: Series, x: Floats, limits: Floats | None) -> None:
    if limits is None:
        return
    if series.has("band"):
        frame.tracer.band(series.marks("band"), x, *limits)
    else:
        frame.tracer.outlines(series.marks("error-bar"), (x, limits[0]), (x, limits[1]))
    kind = _ERRORS.get(frame.chart.error or "", "given")
    frame.tracer.checked[f"{kind} interval"] += int((~np.isnan(limits).any(axis=0)).sum())


def _line(frame: ReadFrame, series: Series, x: Floats, y: Floats, breaks: np.ndarray) -> None:
    """Either every value has a marker, or only those that stand alone between two gaps."""
    frame.tracer.line(series.marks("line"), *(np.insert(each, breaks, np.nan) for each in (x, y)))
    is_open = np.zeros(len(x) + 1, dtype=bool)
    is_open[[0, -1]] = is_open[breaks] = True
    marks, marked = series.marks("points"), is_open[:-1] & is_open[1:]
    shapes = [each for each in marks.elements if isinstance(each, Shape)]
    if len(shapes) < len(marks.elements) or sum(len(x.centers) for x in shapes) > marked.sum():
        marked = np.ones(len(x), dtype=bool)
    frame.tracer.markers(marks, x[marked], y[marked])


def _path(frame: ReadFrame, series: Series, sample: Sample, claim: Values) -> None:
    """A path follows the table's rows, or else x."""
    breaks = np.searchsorted(sample.rows, sample.gaps)
    if not np.array_equal(claim.rows, sample.rows):
        sample = sample.take(np.searchsorted(sample.rows, claim.rows))
        if (np.diff(sample.x) < 0).any():
            raise Untrue(f"The {series.peek('line').name} join the rows out of order.", [])
        breaks = breaks[:0]
    _line(frame, series, sample.x, sample.y, breaks)
    _spread(frame, series, sample.x, given_limits(frame, sample))
    frame.tracer.checked["value"] += len(sample.y)


def _pairs(frame: ReadFrame, series: Series, sample: Sample) -> None:
    """A stroke joins a subject's values at neighbouring conditions."""
    order = np.lexsort((sample.x, sample.subjects))
    steps = np.searchsorted(sample.by_x.keys, sample.x[order])
    is_joined = (np.diff(sample.subjects[order]) == 0) & (np.diff(steps) == 1)
    ends = order[:-1][is_joined], order[1:][is_joined]
    frame.tracer.outlines(series.marks("pair"), *((sample.x[at], sample.y[at]) for at in ends))
    frame.tracer.checked["pair"] += int(is_joined.sum())


def _bubbles(frame: ReadFrame, series: Series, sample: Sample) -> None:
    assert frame.chart.size
    tracer, marks, sizes = frame.tracer, series.marks("bubble"), []
    # The `legend` check reports a key that is missing.
    keys = {key.box.width: key for key in frame.scene.find(Shape, "key-size")}
    if keys:
        label = label_beside(keys[max(keys)], frame.scene.find(Text, "legend-label"))
        if not (keyed := read_numeral(label.with_powers) if label else None):
            raise Untrue("The key to the markers' sizes states no number.", [keys[max(keys)].box])
        shares = frame.columns.numbers(frame.chart.size)[sample.rows] / keyed
        sizes.append(np.maximum(max(keys) * np.sqrt(shares), 2 * SMALLEST_BUBBLE))
        sizes.append(np.array([Box.around(shape.vertices).width for shape in marks.shapes]))
    expected = tracer.place(sample.x, sample.y)
    tracer.same(marks, expected[:, None], tracer.centers(marks)[:, None], sizes)


def _labels(frame: ReadFrame) -> None:
    column = frame.columns.names(frame.chart.label)
    assert column
    groups, texts, points = column.categories(), [], []
    for series, sample in frame.values.items():
        series.read.add("point-label")
        named = sample.take(groups.codes[sample.rows] >= 0)
        texts += [as_shown(frame, groups.names[code]) for code in groups.codes[named.rows]]
        points.append((named.x, named.y))
    x, y = np.concatenate(points, axis=1)
    frame.tracer.labels(texts, x, y, drawn_markers(frame))


def as_shown(frame: ReadFrame, cell: str) -> str:
    """The words of a cell. Only those that `data.rename` gave are markup."""
    data = frame.subject.request.data
    is_typed = any(cell in names.values() for names in data.rename.values())
    return markup.plain(cell if is_typed else markup.escape(cell))


def drawn_markers(frame: ReadFrame) -> Floats:
    shapes = frame.scene.find(Shape, "points", "bubble", "capped")
    return frame.tracer.turned(np.concatenate([np.empty((0, 2)), *(x.centers for x in shapes)]))
