"""A chart's values as a table, for a caption to be checked against."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from figures.core.arrays import Floats, Rows
from figures.core.captions.shown import Scale, Shown, Value
from figures.core.graphics.axes.title import Title, name_of, unit_of
from figures.core.graphics.text import markup
from figures.core.kinds.chart.caption.facts import Facts, place_on
from figures.core.kinds.chart.data.subjects import count_in
from figures.core.kinds.chart.layers import Cells
from figures.core.kinds.chart.plot import Axis
from figures.core.tables import Column
from figures.core.tables.sampling import Marks

if TYPE_CHECKING:
    from figures.core.kinds.chart.subject import ChartSubject

_MOST_MARKS = 5000
_MOST_SUMMARISED = 60
_OBSERVED_PER_VALUE = 5
"""A sample is kept only as its summaries, so it may be larger than the values that are kept."""


def shown_by(subject: "ChartSubject", most: int | None) -> list[Shown]:
    """One for each measure, with all its facets. Past `most` values, it has none."""
    by_measure: dict[str, list[ChartSubject]] = {}
    for part in subject.parts:
        by_measure.setdefault(_axes(_facts(part))[0].text, []).append(part)
    return [_shown(parts, most) for parts in by_measure.values()]


def _facts(part: "ChartSubject") -> Facts:
    return Facts(part.spec.chart, part.plot, part.evidence)


def _axes(facts: Facts) -> tuple[Title, Title, Axis]:
    """What is measured, what names the series, and what it is measured along."""
    plot = facts.plot
    if plot.color and facts.layers("cells"):
        return plot.color.title, plot.y.title, plot.x
    is_binned = any(each.kind in {"bin", "binned"} for each in facts.evidence.sampling.marks)
    return (facts.along if is_binned else facts.measured).title, plot.legend_title, facts.along


def _scale(title: Title) -> Scale:
    return Scale(name=name_of(title), unit=_unit(title))


def _unit(title: Title) -> str:
    """An axis called "Week" is in weeks."""
    time = re.search(r"(?i)\b(?:hour|day|week|month|year)(?=s\b|$)", name_of(title))
    return unit_of(title) or (f"{time[0].lower()}s" if time else "")


def _shown(parts: Sequence["ChartSubject"], most: int | None) -> Shown:
    facts, facet = _facts(parts[0]), parts[0].plot.frames[0].facet
    chart, (measure, series, along) = facts.chart, _axes(facts)
    marks = [each for part in parts for each in _marks(_facts(part))]
    is_small = not most or sum(len(each.y) for each in marks) <= most * _OBSERVED_PER_VALUE
    with np.errstate(all="ignore"):  # What overflows is left out below.
        values = [each for part in parts for each in _values(part)] if is_small else []
    values += _guides(facts)
    if most and len(values) > most:
        values = [each for each in values if each.quantity not in {"mark", "step"}]
        values *= len(values) <= most
    places = [each.x for each in marks if is_small and each.kind not in {"bin", "binned"}]
    is_scale = places and (along.kind != "category" or along.sequence)
    x = np.concatenate(places) if is_scale else np.empty(0)
    if along.sequence == "number" and len(x):
        x = np.array([_number(name) for name in along.categories])
    how = facts.evidence.sampling.aggregate
    centre = str(how) if how in {"mean", "median"} else ""
    roles = {"bar": "bar", "line": "line", "points": "point"}
    centres = {roles[x.role]: centre for x in facts.layers(*roles) if x.keyed}
    if facts.layers("box"):
        centres = {"box": "median", "line": "median"} | ({"diamond": "mean"} if chart.error else {})
    return Shown(
        measure=_scale(measure),
        dimensions=(
            Scale(name=" ".join(facet.columns) if facet else ""),
            _scale(series),
            _scale(along.title),
        ),
        values=[each for each in values if np.isfinite(each.value)],
        x_range=(np.nanmin(x), np.nanmax(x)) if np.isfinite(x).any() else None,
        has_log_axis=any(
            x.kind == "log" or "log" in x.title.text.lower() for x in facts.plot.axes.values()
        ),
        has_intervals=facts.kind.takes("pool"),
        has_outliers=any(_has_outliers(_facts(part)) for part in parts),
        centres=centres,
        counts=_counts(parts),
    )


def _has_outliers(facts: Facts) -> bool:
    """Whether any point lies beyond the whiskers of its box."""
    for whiskers in facts.layers("whisker"):
        ends = whiskers.points[:, ::-1] if facts.is_on_its_side else whiskers.points
        for dots in (x for x in facts.layers("points") if x.series == whiskers.series):
            x, y = (dots.points[:, ::-1] if facts.is_on_its_side else dots.points).T
            for place in np.unique(ends[~np.isnan(ends[:, 0]), 0].round()):
                reach, own = ends[ends[:, 0].round() == place, 1], y[x.round() == place]
                if ((own < reach.min()) | (own > reach.max())).any():
                    return True
    return False


def _number(name: str) -> float:
    try:
        return float(markup.plain(name).replace("−", "-"))
    except ValueError:
        return np.nan


def _guides(facts: Facts) -> Iterator[Value]:
    chart, unit = facts.chart, unit_of(facts.measured.title) or ""
    for line in chart.reference_lines:
        if isinstance(at := getattr(line, facts.measured.key), float | int):
            yield Value("reference", at, (), unit)
    if facts.kind.takes("thresholds"):
        yield Value("p_limit", chart.thresholds.p)
        yield Value("effect_limit", chart.thresholds.effect)


def _values(part: "ChartSubject") -> Iterator[Value]:
    facts, facet = _facts(part), part.plot.frames[0].facet
    measure, _, along = _axes(facts)
    unit, where, marks = _unit(measure), facet.name if facet else "", _marks(facts)
    samples = [x for x in marks if x.kind in {"observation", "binned"}]
    drawn = [x for x in marks if x.kind in {"value", "step"}]

    def whose(each: Marks) -> tuple[str, str]:
        # A layer's one series is named after what it measures, and is no group.
        name = markup.plain(each.series)
        return where, "" if len(drawn) == 1 and name in markup.plain(measure.text) else name

    by_place = [(x, _by_place(x, along)) for x in samples if x.kind == "observation"]
    centre = np.median if facts.layers("box", "violin") else np.mean
    points = [
        (
            "step" if each.kind == "step" else "mark",
            each,
            x,
            y * (100 if each.kind == "step" else 1),
        )
        for each in drawn * (sum(len(x.y) for x in drawn) <= _MOST_MARKS)
        for x, y in zip(each.x.tolist(), each.y.tolist(), strict=True)
    ]
    if not drawn and all(own for _, own in by_place):
        points = [("mark", each, x, centre(y)) for each, own in by_place for x, y in own.items()]
    for quantity, each, x, y in points:
        if np.isfinite(x):
            yield Value(quantity, float(y), (*whose(each), _place(along, x)), unit)
    if sum(len(own) for _, own in by_place) <= _MOST_SUMMARISED:
        for each, own in by_place:
            for x, y in own.items():
                yield from _summaries(y, (*whose(each), _place(along, x)), unit)
    for each in samples[:_MOST_SUMMARISED]:
        yield from _summaries(each.y, whose(each), unit) if samples[1:] else ()
        if each.kind == "observation" and along.kind != "category":
            yield from _summaries(each.x, whose(each), _unit(along.title), "x_")
            yield from _correlation(each, whose(each))
    if samples:
        yield from _summaries(np.concatenate([x.y for x in samples]), (where,), unit)
    for each in drawn if along.kind == "linear" and not samples else ():
        if each.kind == "value":
            area = np.trapezoid(each.y[np.isfinite(each.y)], each.x[np.isfinite(each.y)])
            yield Value("auc", float(area), tuple(filter(None, whose(each))))
            yield from _correlation(each, whose(each))


def _marks(facts: Facts) -> list[Marks]:
    """A grid's rows are its series."""
    for layer in facts.plot.layers:
        if isinstance(layer, Cells):
            rows = zip(facts.plot.y.categories, layer.values, strict=True)
            return [Marks(name, np.arange(len(row), dtype=float), row) for name, row in rows]
    return facts.evidence.sampling.marks


def _place(along: Axis, x: float) -> str:
    if along.kind == "category":
        return markup.plain(along.categories[round(x)])
    return place_on(along, x) if along.kind == "date" else f"{x:.12g}"


def _by_place(sample: Marks, along: Axis) -> dict[float, Floats]:
    """Empty if there are too many places to name."""
    x = sample.x.round() if along.kind == "category" else sample.x
    places, counts = np.unique(x, return_counts=True)
    if len(places) > _MOST_MARKS:
        return {}
    pieces = np.split(sample.y[np.argsort(x, kind="stable")], np.cumsum(counts)[:-1])
    return dict(zip(places.tolist(), pieces, strict=False))


def _summaries(
    values: Floats, names: tuple[str, ...], unit: str, prefix: str = ""
) -> Iterator[Value]:
    if len(values := values[np.isfinite(values)]) < 2:
        return
    low, q1, median, q3, high = np.percentile(values, [0, 25, 50, 75, 100])
    mean, sd, names = values.mean(), values.std(ddof=1), tuple(filter(None, names))
    found = {"min": low, "median": median, "max": high, "mean": mean}
    found |= (
        {}
        if prefix
        else {"q1": q1, "q3": q3, "iqr": q3 - q1, "sd": sd, "sem": sd / len(values) ** 0.5}
    )
    yield from (Value(prefix + name, float(x), names, unit) for name, x in found.items())
    if not prefix:
        # Prism and SPSS place the quartiles in another way.
        other = np.percentile(values, [25, 75], method="weibull").tolist()
        yield from (
            Value(x, y, names, unit) for x, y in zip(("other_q1", "other_q3"), other, strict=True)
        )
    if mean and not prefix:
        yield Value("cv", float(100 * sd / mean), names, "%")


def _correlation(marks: Marks, names: tuple[str, ...]) -> Iterator[Value]:
    known = np.isfinite(marks.x) & np.isfinite(marks.y)
    x, y = marks.x[known], marks.y[known]
    if len(x) > 2 and np.ptp(x) and np.ptp(y) and np.isfinite(r := np.corrcoef(x, y)[0, 1]):
        yield Value("r", float(r), tuple(filter(None, names)))


def _counts(parts: Sequence["ChartSubject"]) -> dict[str, Callable[[], list[Value]]]:
    if not (plotted := parts[0].evidence.plotted):
        return {}
    subject, chart = parts[0].evidence.sampling.subject, parts[0].request.chart
    used = {chart.x, chart.group, chart.value, *chart.y_columns}
    columns = [x for x in plotted.table.columns if x.name not in used]
    counts: dict[str, Callable[[], list[Value]]] = {
        x.name: partial(_counted, parts, partial(count_in, x)) for x in columns
    }
    return counts | (
        {"": partial(_counted, parts, partial(_rows_of, subject, plotted.rows))} if subject else {}
    )


def _rows_of(subject: Column, plotted: Rows, rows: Rows) -> int:
    """A subject's first row stands for all of them."""
    codes = subject.categories().codes
    return int(np.isin(codes[plotted], codes[rows]).sum())


def _counted(parts: Sequence["ChartSubject"], count: Callable[[Rows], int]) -> list[Value]:
    found, every = [], []
    for part in parts:
        facet, sampling = part.plot.frames[0].facet, part.evidence.sampling
        for label, rows in sampling.drawn.items():
            names = [facet.name if facet else "", *sampling.groups[label].names]
            found.append(Value("n", count(rows), tuple(filter(None, names))))
            every.append(rows)
    whole = [Value("n", count(np.concatenate(every)))] if every else []
    return [x for x in found if x.names] + whole
