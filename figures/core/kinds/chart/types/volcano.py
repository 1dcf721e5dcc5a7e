"""Each row's effect against the −log10 of its p value, with the strongest changes labelled."""

import math
import re
from dataclasses import replace

import numpy as np

from figures.core.arrays import Floats, Rows
from figures.core.graphics.axes.title import Title
from figures.core.graphics.text import markup
from figures.core.kinds.chart.claims import Changes
from figures.core.kinds.chart.data.source import Source
from figures.core.kinds.chart.layers import Layer, Markers, PointLabels, claimed, rule, xy
from figures.core.kinds.chart.plot import Plot
from figures.core.kinds.chart.reading.fold_changes import read_effects
from figures.core.kinds.chart.reading.individuals import refuse_repeated_subjects
from figures.core.kinds.chart.reading.logarithms import (
    labelled_as_logarithm,
    name_of_logarithm,
    natural_log_factor,
)
from figures.core.tables import Column
from figures.core.tables.wording import counted
from proofplate.errors import Refusal

OPTIONS = frozenset({"x_range", "y_range", "reference_lines", "label"})
OPTIONS |= {"p_scale", "thresholds", "label_top", "effect"}
USUAL_LABELS = 10
_CAPPED = {(False, True): "*P* = 0, capped", (True, False): "Infinite, capped"}
"""The legend's entry, by whether any effect and any p value is capped."""
_CLASSES = {"Down": 0, "Not significant": None, "Up": 1}
"""With each one's place in the palette; None is grey."""
_LOGGED = re.compile(r"(?i)log(?!.?rank|istic|it|y)|(?<![a-z])(neg|minus|[nm])?l[gn]|^lp$")
_ADJUSTED = re.compile(
    r"(?i)(?<!un)(?<!non.)(adj|corrected)|fdr|fwer|bonf|holm|(?<![a-z])(q|bh)(?![a-z])|q.?val"
)
_BEYOND = 1.08
"""Where an infinite value is drawn, as a multiple of the furthest other."""


def build(source: Source) -> Plot:
    effect = source.required(source.x, "x")
    p_column = source.required_y()
    if len(source.ys) > 1:
        raise Refusal("A volcano plot takes one column of p values.", field="chart.y")
    rows, limits = source.series()[0].rows, source.chart.thresholds
    refuse_repeated_subjects(source, rows)
    x_axis = source.number_axis("x", [effect])
    if x_axis.kind == "date":
        raise Refusal("A volcano plot's effects are numbers, not dates.", field="chart.x")
    y, p_factor = _heights(source, p_column, rows)
    x, x_title, are_ratios = read_effects(source, effect, rows, x_axis.title)
    least = -math.log10(limits.p)
    # A value that is the threshold must stay so through a logarithm.
    is_significant = y > least * (1 + 1e-14)
    sides = np.sign(x) * (is_significant & (np.abs(x) >= limits.effect * (1 - 1e-14)))
    is_wide, is_tall = np.isinf(x), np.isinf(y)
    points = xy(
        _capped(source, x, limits.effect, "n_capped_effect", "an infinite effect"),
        _capped(source, y, least, "n_capped", "a P value of 0"),
    )
    is_capped = is_wide | is_tall

    edges = dict.fromkeys([-limits.effect, limits.effect])
    layers: list[Layer] = []
    method = f"rows; changed means p < {limits.p:g} and an effect of at least {limits.effect:g}"
    source.record_n("", rows, "rows plotted")
    for side in (0, -1, 1):
        among, series = sides == side, side + 1
        source.record_n(list(_CLASSES)[series], rows[among], method)
        plain, capped = points[among & ~is_capped], points[among & is_capped]
        layers.append(Markers("points", series, plain, look="cloud", keyed=True))
        layers.append(Markers("capped", series, capped, look="capped", keyed=not len(plain)))
    layers += _labels(source, rows, points, sides)
    rules = [rule(1, least), *(rule(0, edge) for edge in edges)]
    layers = [*rules, *claimed(Changes(rows, are_ratios, p_factor), layers)]
    source.notes.append(
        f"Dashed lines mark p = {limits.p:g} and an effect of ±{limits.effect:g}. The p values "
        "are drawn as given, with no correction."
    )

    y_axis = source.number_axis("y", [p_column], from_zero=True)
    key = Markers("capped", None, points[:1], look="capped")
    entry = _CAPPED.get((bool(is_wide.any()), bool(is_tall.any())), "Capped")
    has_small = ((sides == 0) & is_significant).any()
    grey = "Not significant or small effect" if has_small else "Not significant"
    return source.plot(
        replace(x_axis, title=x_title),
        replace(y_axis, title=_p_title(source, p_column)),
        layers,
        shape=0.85,
        series=["Down", grey, "Up"],
        aliases={"Not significant": grey},
        own_colors=list(_CLASSES.values()),
        further_keys=[(entry, key)] if is_capped.any() else [],
    )


def _capped(source: Source, values: Floats, threshold: float, name: str, cause: str) -> Floats:
    is_infinite = np.isinf(values)
    if not (count := int(is_infinite.sum())):
        return values
    cap = max(np.abs(values[~is_infinite]).max(initial=1), threshold) * _BEYOND
    source.record(name, "", count, f"rows with {cause}")
    at = f"{'±' * bool((values == -np.inf).any())}{cap:.3g}"
    text = f"Triangles mark {counted(count, 'point')} with {cause}, capped at {at}"
    source.disclose("capped", text, count)
    return values.clip(-cap, cap)


def _heights(source: Source, column: Column, rows: Rows) -> tuple[Floats, float | None]:
    """−log10 p, which is infinite where p is 0; and what logarithms were multiplied by for it."""
    values, scale = column.numbers("chart.y")[rows], source.chart.p_scale
    p_factor = 1.0
    if scale is None:
        scale, held = "raw", "p values"
        if _LOGGED.search(column.name):
            # The logarithm of a p value is never positive, so the sign shows if it was negated.
            factor = abs(natural_log_factor(column.name)) * (-1 if values.max() <= 0 else 1)
            scale, held = "neglog10", f"{name_of_logarithm(-factor)} p"
            p_factor = factor / math.log(10)
            values = values * p_factor + 0.0
        source.notes.append(f"{column.name!r} is read as {held}; chart.pScale can say otherwise.")
    outside = (values < 0) | ((values > 1) & (scale == "raw"))
    if outside.any():
        wanted = "p values lie between 0 and 1" if scale == "raw" else "−log10 p is never negative"
        raise Refusal(
            f"Column {column.name!r} holds {values[outside][0]:g}, but {wanted}.",
            field="chart.pScale",
            suggestion='Set chart.pScale to "neglog10" if it holds −log10 p, or to "raw" if p.',
        )
    if scale != "raw":
        return np.where(values > 1e15, np.inf, values), p_factor
    with np.errstate(divide="ignore"):
        return 0.0 - np.log10(values), None


def _p_title(source: Source, column: Column) -> Title:
    is_adjusted = _ADJUSTED.search(column.name)
    rival = next((c.name for c in source.table.columns if _ADJUSTED.search(c.name)), None)
    if rival and not is_adjusted and _ADJUSTED.search(markup.plain(source.chart.y_label or "")):
        raise Refusal(
            f"The label names adjusted p values, but {column.name!r} is drawn and not {rival!r}.",
            field="chart.yLabel",
            suggestion=f"Set chart.y to {rival!r}, or change the label.",
        )
    name = "adjusted *P*" if is_adjusted else "*P*"
    title = source.titles.computed("y", f"−log_{{10}} {name}", "a logarithm")
    return labelled_as_logarithm(title, "−log10", "chart.yLabel")


def _labels(source: Source, rows: Rows, points: Floats, sides: Floats) -> list[Layer]:
    column, wanted = source.column("label"), source.chart.label_top
    if column is None:
        if wanted:
            source.required(column, "label", by="chart.labelTop")
        return []
    names = column.categories()
    codes = names.codes[rows]
    order = np.lexsort((-np.abs(points[:, 0]), -points[:, 1]))
    is_eligible = (sides != 0) & (codes >= 0)
    order = order[is_eligible[order]][: USUAL_LABELS if wanted is None else wanted]
    if len(order) < (wanted or 0):
        source.notes.append(f"Only {len(order)} named points pass the thresholds to be labelled.")
    texts = [source.value_name(column, names.names[code]) for code in codes[order]]
    return [PointLabels("point-label", None, points[order], texts=texts)]
