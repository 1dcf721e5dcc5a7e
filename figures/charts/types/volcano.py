"""Each row's effect against the −log10 of its p value, with the strongest changes labelled."""

import math
import re
from dataclasses import replace

import numpy as np

from figures.charts.layers import Layer, Markers, PointLabels, rule, xy
from figures.charts.logarithms import name_of_logarithm, names_a_logarithm, natural_log_factor
from figures.charts.plot import Plot, Title
from figures.charts.source import Rows, Source
from figures.geometry import Floats
from figures.tables import Column
from figures.text import markup
from proofplate.errors import Refusal

OPTIONS = frozenset({"x_range", "y_range", "reference_lines", "label"})
OPTIONS |= {"p_scale", "thresholds", "label_top"}
USUAL_LABELS = 10
CAPPED = "*P* = 0, capped"
_CLASSES = {"Down": 0, "Not significant": None, "Up": 1}
"""With each one's place in the palette; None is grey."""
_LOGGED = re.compile(r"(?i)log|lg|(?<![a-z])(neg|minus)?ln")
_PLAIN_RATIO = re.compile(r"(?i:fold|ratio(?!n)|(?<![a-z])(fc|or|hr|rr)(?![a-z]))|FC")
_ADJUSTED = re.compile(r"(?i)adj|fdr|(?<![a-z])q(?![a-z])|q.?val")


def build(source: Source) -> Plot:
    effect = source.required(source.x, "x")
    p_column = source.required_y()
    if len(source.ys) > 1:
        raise Refusal("A volcano plot takes one column of p values.", field="chart.y")
    rows, limits = source.series()[0].rows, source.chart.thresholds
    x, y = source.numbers(effect, "x")[rows], _heights(source, p_column, rows)
    x_axis = source.number_axis("x", [effect])
    x_title = _effect_title(source, effect, x_axis.title)
    if _are_plain_ratios(effect, x):
        x, x_title = _as_log2(source, effect, x, x_title)
    least = -math.log10(limits.p)
    is_capped = np.isinf(y)
    if is_capped.any():
        y = np.where(is_capped, max(y[~is_capped].max(initial=1), least) * 1.08, y)
        source.record("n_capped", "", is_capped.sum(), "rows whose p value is 0")
        source.notes.append(
            f"Rows whose p value is 0 are capped at {y.max():.3g} and drawn as triangles: "
            f"{is_capped.sum():,}."
        )
    sides = np.sign(x) * ((y > least) & (np.abs(x) >= limits.effect))
    points = xy(x, y)

    edges = dict.fromkeys([-limits.effect, limits.effect])
    layers: list[Layer] = [rule(1, least), *(rule(0, edge) for edge in edges)]
    method = f"rows; changed means p < {limits.p:g} and an effect of at least {limits.effect:g}"
    source.record("n", "", len(rows), "rows plotted")
    for side in (0, -1, 1):
        among, series = sides == side, side + 1
        source.record("n", list(_CLASSES)[series], among.sum(), method)
        plain, capped = points[among & ~is_capped], points[among & is_capped]
        layers.append(Markers("points", series, plain, look="cloud", keyed=True))
        layers.append(Markers("capped", series, capped, look="capped", keyed=not len(plain)))
    layers += _labels(source, rows, points, sides)
    source.notes.append(
        f"Dashed lines mark p = {limits.p:g} and an effect of ±{limits.effect:g}. The p values "
        "are drawn as given, with no correction."
    )

    y_axis = source.number_axis("y", [p_column], from_zero=True)
    name = "adjusted *P*" if _ADJUSTED.search(p_column.name) else "*P*"
    y_title = source.titles.computed("y", f"−log_{{10}} {name}", "a logarithm")
    if x_axis.kind == "date":
        raise Refusal("A volcano plot's effects are numbers, not dates.", field="chart.x")
    key = Markers("capped", None, points[:1], look="capped")
    return source.plot(
        replace(x_axis, title=x_title),
        replace(y_axis, title=y_title),
        layers,
        shape=0.85,
        series=list(_CLASSES),
        own_colors=list(_CLASSES.values()),
        further_keys=[(CAPPED, key)] if is_capped.any() else [],
    )


def _heights(source: Source, column: Column, rows: Rows) -> Floats:
    """−log10 p, which is infinite where p is 0."""
    values, scale = column.numbers("chart.y")[rows], source.chart.p_scale
    if scale is None:
        scale, factor = "raw", abs(natural_log_factor(column.name))
        if _LOGGED.search(column.name):
            scale, values = "neglog10", values * (factor / math.log(10))
        held = "p values" if scale == "raw" else f"{name_of_logarithm(-factor)} p"
        source.notes.append(f"{column.name!r} is read as {held}; chart.pScale can say otherwise.")
    outside = (values < 0) | ((values > 1) & (scale == "raw"))
    if outside.any():
        wanted = "p values lie between 0 and 1" if scale == "raw" else "−log10 p is never negative"
        raise Refusal(
            f"Column {column.name!r} holds {values[outside][0]:g}, but {wanted}.",
            field="chart.pScale",
            suggestion='Set chart.pScale to "neglog10" if it holds −log10 p, or to "raw" if p.',
        )
    with np.errstate(divide="ignore"):
        return 0.0 - np.log10(values) if scale == "raw" else np.where(values > 1e15, np.inf, values)


def _are_plain_ratios(column: Column, effects: Floats) -> bool:
    """As they stand, a halving would count as no change, and no change as a rise."""
    is_named = _PLAIN_RATIO.search(column.name) and not _LOGGED.search(column.name)
    return bool(is_named and not re.search(r"(?i)l2?fc", column.name) and effects.min() >= 0)


def _as_log2(source: Source, column: Column, ratios: Floats, title: Title) -> tuple[Floats, Title]:
    if not ratios.all():
        raise Refusal(
            f"Column {column.name!r} holds a ratio of 0, which has no logarithm to draw.",
            field="chart.x",
            suggestion="Leave those rows out with data.where.",
        )
    source.notes.append(
        f"{column.name!r} holds plain ratios, so their log2 is drawn and held against the "
        "threshold. If they are logarithms already, put log in the column's name."
    )
    text = title.text
    if not names_a_logarithm(markup.plain(text)):
        text = "log_{2} " + re.sub(r"^[A-Z](?=[a-z]{2})", lambda first: first[0].lower(), text)
    return np.log2(ratios), Title(text, exemption="a logarithm", subject="x")


def _effect_title(source: Source, column: Column, title: Title) -> Title:
    """The many spellings of log2FoldChange are set as a journal would."""
    spelling = re.sub(r"[\W_]+", "", column.name).casefold()
    found = re.fullmatch(r"(?:avg)?log(2|10)?(?:fc|foldchange)", spelling)
    if not found or column.name in source.spec.constraints.must_not_change:
        return title
    base = f"_{{{found[1]}}}" if found[1] else ""
    return source.titles.computed("x", f"log{base} fold change", "a logarithm")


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
