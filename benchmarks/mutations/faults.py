"""The faults. Each stands in for one function, and is given the true one to call."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from benchmarks.mutations.planting import Fault
from figures.core.kinds.chart.layers import Cells, Layer
from figures.core.kinds.chart.plot import Frame, Plot
from figures.core.spec.chart import TYPE_NAMES

Faulty = Callable[..., Any]


def after(change: Callable[[Any], Any]) -> Faulty:
    """Changes what the function returns."""
    return lambda true, *args, **keywords: change(true(*args, **keywords))


def before(place: int, change: Callable[[Any], Any]) -> Faulty:
    """Changes one of its arguments."""

    def faulty(true: Faulty, *args: Any, **keywords: Any) -> Any:
        return true(*args[:place], change(args[place]), *args[place + 1 :], **keywords)

    return faulty


def changed(**changes: Callable[[Any], Any]) -> Callable[[Any], Any]:
    """Changes these fields of a dataclass."""
    return lambda old: replace(old, **{key: f(getattr(old, key)) for key, f in changes.items()})


def in_layers(role: str, change: Callable[[Layer], Layer | None]) -> Faulty:
    """Changes or drops the layers of one role, as a chart type returns them."""

    def each(layers: list[Layer]) -> list[Layer]:
        return list(filter(None, (change(x) if x.role == role else x for x in layers)))

    return after(lambda plot: plot.with_frames(changed(layers=each)))


def reverse(things: Any) -> Any:
    return things[::-1]


def times(factor: Any) -> Callable[[Any], Any]:
    return lambda values: values * factor


def _doubled(frame: Frame) -> Frame:
    def double(layer: Layer) -> Layer:
        if isinstance(layer, Cells):
            return replace(layer, values=layer.values / 2 + np.nanmin(layer.values) / 2)
        factor = (2, 1) if frame.y.kind == "category" else (1, 2)
        return layer if layer.role == "reference" else replace(layer, points=layer.points * factor)

    return replace(frame, layers=list(map(double, frame.layers)))


def _names_swapped(plot: Plot) -> Plot:
    if len(plot.series) > 1:
        return replace(plot, series=plot.series[::-1])
    if plot.table:
        first, second, *rows = plot.table.rows
        rows = [replace(first, name=second.name), replace(second, name=first.name), *rows]
        y = replace(plot.y, categories=[row.name for row in rows])
        return plot.with_frames(changed(y=lambda _: y, table=changed(rows=lambda _: rows)))
    return plot.with_frames(changed(y=changed(categories=reverse)))


def _row_dropped(true: Faulty, source: Any, *args: Any, **keywords: Any) -> Any:
    first, *others = true(source, *args, **keywords)
    source.all_series = [replace(first, rows=first.rows[:-1]), *others]
    return source.all_series


def _facets_swapped(facets: Any) -> Any:
    names, rows = zip(*facets, strict=True)
    return zip(names, rows[::-1], strict=True)


def _spans_swapped(brackets: list[Any]) -> list[Any]:
    return [replace(own, p=other.p) for own, other in zip(brackets, brackets[::-1], strict=True)]


def _first_part(change: Callable[[Any], Any]) -> Faulty:
    return after(lambda parts: (change(parts[0]), *parts[1:]))


_CHART, _MAP = "kinds.chart", "kinds.map"
_PLOT, _STATISTICS = f"{_CHART}.data.source:Source.plot", f"{_CHART}.statistics"
_COMBINE = "stats.aggregates:combine"

IN_EVERY_TYPE: list[tuple[str, str, Faulty]] = [
    ("values rescaled", _PLOT, after(lambda plot: plot.with_frames(_doubled))),
    ("names swapped", _PLOT, after(_names_swapped)),
    ("a row dropped", f"{_CHART}.data.source:Source.series", _row_dropped),
    (
        "ticks mislabelled",
        "graphics.axes.numerals:write_linear",
        before(0, lambda x: [2 * t for t in x]),
    ),
]

IN_ONE_FIGURE = [
    Fault("SD for SEM", "bar", f"{_STATISTICS}.spreads:of_means", before(0, lambda _: "sd")),
    Fault("median for mean", "bar", _COMBINE, before(2, lambda _: "median")),
    Fault(
        "categories mislabelled",
        "bar",
        _PLOT,
        after(lambda plot: plot.with_frames(changed(x=changed(categories=reverse)))),
    ),
    Fault("error bars left out", "bar", _PLOT, in_layers("error-bar", lambda _: None)),
    Fault(
        "error bars on the other series",
        "bar",
        _PLOT,
        in_layers(
            "error-bar",
            lambda x: replace(x, points=np.add(x.points, (0.4 - 0.8 * (x.series or 0), 0))),
        ),
    ),
    Fault(
        "P over the wrong pair", "bar", f"{_STATISTICS}.comparisons:brackets", after(_spans_swapped)
    ),
    Fault(
        "a bracket to the wrong bar",
        "bar",
        f"{_STATISTICS}.comparisons:brackets",
        after(lambda x: [replace(x[0], end=x[1].start), *x[1:]]),
    ),
    Fault("no Holm correction", "bar", "stats.comparing:holm", lambda _, raw: list(raw)),
    Fault("mean for sum", "stack", _COMBINE, before(2, lambda _: "mean")),
    Fault("not sorted", "stack", f"{_CHART}.data.sorting:by_value", lambda _, *args: args[-2]),
    Fault("one-sided P", "box", "stats.ranks:rank_sum_p", _first_part(times(0.5))),
    Fault("outliers left out", "box", _PLOT, in_layers("points", lambda _: None)),
    Fault(
        "whiskers too long", "box", _PLOT, in_layers("whisker", changed(points=times((1, 1.02))))
    ),
    Fault(
        "a sharper density", "violin", "stats.density:outline", after(lambda x: (x[0], x[1] ** 1.2))
    ),
    Fault("z for Student's t", "line", "stats.comparing:t_975", after(lambda t: 0 * t + 1.96)),
    Fault("a narrow band", "scatter", "stats.comparing:t_975", after(times(0.9))),
    Fault("no fit", "scatter", _PLOT, in_layers("fit", lambda _: None)),
    Fault(
        "titles swapped",
        "scatter",
        _PLOT,
        after(
            lambda plot: plot.with_frames(
                changed(
                    x=changed(title=lambda _: plot.y.title), y=changed(title=lambda _: plot.x.title)
                )
            )
        ),
    ),
    Fault("sizes of other rows", "bubbles", _PLOT, in_layers("bubble", changed(values=reverse))),
    Fault(
        "labels of other rows", "bubbles", _PLOT, in_layers("point-label", changed(texts=reverse))
    ),
    Fault(
        "a shifted EC50", "curve", "stats.curves:logistic4", before(0, lambda doses: doses + 0.05)
    ),
    Fault(
        "lines between subjects",
        "paired",
        f"{_STATISTICS}.comparisons:subjects_of",
        lambda true, source, sample: np.roll(true(source, sample), round(sample.place)),
    ),
    Fault(
        "bins hold their upper edge",
        "histogram",
        f"{_STATISTICS}.bins:bin_of",
        before(0, lambda x: x - 1e-6),
    ),
    Fault(
        "other bins than asked",
        "histogram",
        f"{_STATISTICS}.bins:edges_for",
        after(lambda x: x + 0.5),
    ),
    Fault("greatest for mean", "heatmap", _COMBINE, before(2, lambda _: "max")),
    Fault(
        "events for censoring",
        "survival",
        f"{_CHART}.reading.events:had_event",
        after(np.logical_not),
    ),
    Fault(
        "a wrong band", "survival", "stats.survival:kaplan_meier", after(changed(lower=times(0.95)))
    ),
    Fault("too many at risk", "survival", "stats.survival:at_risk", after(lambda x: x + 1)),
    Fault("a wrong log-rank P", "survival", "stats.survival:logrank", after(changed(p=times(0.5)))),
    Fault(
        "fixed for random effects",
        "forest",
        "stats.pooling:pool",
        lambda true, *args, random: true(*args, random=False),
    ),
    Fault(
        "weights of other studies", "forest", "stats.pooling:pool", after(changed(weights=reverse))
    ),
    Fault("a wrong I²", "forest", "stats.pooling:pool", after(changed(i_squared=times(0.9)))),
    Fault(
        "effects negated",
        "volcano",
        f"{_CHART}.reading.fold_changes:read_effects",
        _first_part(np.negative),
    ),
    Fault("thresholds misplaced", "volcano", f"{_CHART}.layers:rule", before(1, times(1.1))),
    Fault(
        "rows in the wrong facet",
        "facets",
        f"{_CHART}.frames.facets:facets_of",
        after(_facets_swapped),
    ),
    Fault(
        "a facet left out", "facets", f"{_CHART}.frames.facets:facets_of", after(lambda x: [*x][1:])
    ),
    Fault(
        "a layer on the wrong axis",
        "two axes",
        f"{_CHART}.frames.axes:with_shared_axes",
        after(lambda x: list(map(changed(y=changed(is_right=lambda _: False)), x))),
    ),
    Fault(
        "latitudes shifted",
        "point map",
        f"{_MAP}.degrees:coordinates",
        lambda true, column, option: true(column, option) + 0.1 * (option == "lat"),
    ),
    Fault("values of other rows", "point map", f"{_MAP}.source:Source.measure", before(2, reverse)),
    Fault(
        "diameter for area",
        "point map",
        f"{_MAP}.sizing:Sizing.of",
        after(lambda x: x**2 / x.max()),
    ),
    Fault(
        "points off their place", "point map", f"{_MAP}.view:View.place", after(lambda x: x + 0.3)
    ),
    Fault(
        "names swapped", "named map", f"{_MAP}.source:Source.measure", after(changed(names=reverse))
    ),
    Fault("labels of other rows", "named map", f"{_MAP}.source:Source.labels", before(1, reverse)),
    Fault("median for mean", "region map", _COMBINE, before(2, lambda _: "median")),
    Fault(
        "another region's colour",
        "region map",
        f"{_MAP}.repeats:combined",
        _first_part(lambda x: np.roll(x, 1)),
    ),
    Fault(
        "joined to another outline",
        "region map",
        f"{_MAP}.join:join",
        after(changed(matches=lambda x: dict(zip(x, [*x.values()][::-1], strict=True)))),
    ),
]


def all_faults() -> Iterator[Fault]:
    for chart_type in TYPE_NAMES:
        yield from (Fault(name, chart_type, at, faulty) for name, at, faulty in IN_EVERY_TYPE)
    yield from IN_ONE_FIGURE
