"""ROC curves, Bland-Altman plots, Q-Q plots and principal components."""

import re

import numpy as np

from figures.core.arrays import Floats, Mask
from figures.core.graphics.text import markup
from figures.core.kinds.chart.claims import Components, Differences, NormalQuantiles, Roc
from figures.core.kinds.chart.fidelity import formulas
from figures.core.kinds.chart.fidelity.frame import ReadFrame, Series
from figures.core.kinds.chart.fidelity.readback import TOLERANCE
from figures.core.kinds.chart.fidelity.readouts import Expected, states, with_interval
from figures.core.kinds.chart.fidelity.samples import is_called
from figures.core.kinds.chart.fidelity.tracing import Untrue
from figures.core.scene.model import Text

_POSITIVE = re.compile(r"(?i)1|true|y(es)?|pos(itive)?|case|present")
_LABEL_REACH = 5


def check_roc(frame: ReadFrame) -> None:
    tracer, truth = frame.tracer, _positives(frame)
    for series, sample, _ in frame.claiming(Roc):
        scores, own = frame.counted(sample)[0], truth[sample.rows]
        cases, others = np.sort(scores[own]), np.sort(scores[~own])
        thresholds = np.append(np.inf, np.unique(scores)[::-1])
        false, true = (1 - np.searchsorted(x, thresholds) / len(x) for x in (others, cases))
        tracer.line(series.marks("line"), false, true)
        area = delong(cases, others)
        frame.readouts.append(Expected(series.group, *with_interval("AUC = {#}", area)))
        tracer.checked["ROC curve"] += 1
    tracer.line(frame.series[0].marks("diagonal"), np.arange(2.0), np.arange(2.0))


def delong(cases: Floats, others: Floats) -> list[float]:
    """The AUC and its limits, from each class's scores in order. A tie counts as a half."""
    wins, losses = (
        (np.searchsorted(b, a, "left") + np.searchsorted(b, a, "right")) / (2 * len(b))
        for a, b in ((cases, others), (others, cases))
    )
    area = float(wins.mean())
    if min(len(cases), len(others)) < 2 or not np.ptp(wins) + np.ptp(losses):
        return [area, np.nan, np.nan]
    half = formulas.Z * np.sqrt(wins.var() / (len(wins) - 1) + losses.var() / (len(losses) - 1))
    return [area, max(area - half, 0), min(area + half, 1)]


def _positives(frame: ReadFrame) -> Mask:
    column, wanted = frame.columns.column(frame.chart.event), frame.chart.event_value
    assert column
    groups = column.categories()
    if wanted is None or isinstance(wanted, bool):
        chosen = [bool(_POSITIVE.fullmatch(name)) != (wanted is False) for name in groups.names]
    else:
        chosen = [is_called(markup.escape(name), wanted) for name in groups.names]
    return np.array([*chosen, False])[groups.codes]


def check_differences(frame: ReadFrame) -> None:
    tracer, labels = frame.tracer, frame.scene.find(Text, "agreement-label")
    ((series, sample, _),) = frame.claiming(Differences)
    gaps, count = sample.y - sample.x, len(sample.x)
    tracer.markers(series.marks("points"), sample.x + gaps / 2, gaps)
    sd = np.sqrt(((gaps - gaps.mean()) ** 2).sum() / (count - 1))
    levels = gaps.mean() + np.array([-1.96, 0, 1.96]) * sd
    halves = formulas.t(count - 1) * np.sqrt(np.array([3, 1, 3]) * sd**2 / count)
    tracer.outlines(series.marks("agreement"), (-np.inf, levels), (np.inf, levels))
    bands = series.marks("agreement-band")
    edges = np.array([(x[:, 1].min(), x[:, 1].max()) for x in tracer.pieces(bands)]).reshape(-1, 2)
    true = tracer.place(-np.inf, np.column_stack([levels - halves, levels + halves]))
    tracer.same(bands, true, np.stack(np.broadcast_arrays(true[0, 0, 0], edges), axis=-1))
    for name, level in zip(("-1.96 s.d.", "Bias", "+1.96 s.d."), levels, strict=True):
        at = tracer.up.place(np.array(level))
        own = [x for x in labels if x.box.top - _LABEL_REACH < at < x.box.bottom + _LABEL_REACH]
        label = next((x for x in own if states(x, f"{name}: {{#}}", [level])), None)
        if label:
            labels.remove(label)
        elif tracer.up.ends[0] < at < tracer.up.ends[1]:
            raise Untrue(f"The line of “{name}” is not labelled {level:.4g}.", [tracer.frame])
    if labels:
        raise Untrue(f"The label “{labels[0].words}” is not at its line.", [labels[0].box])
    minuend = frame.columns.ys[0].label
    if frame.chart.y_label is None and not _starts_with(tracer.up.title, minuend):
        raise Untrue(f"The differences are “{minuend}” less the other.", [tracer.frame])
    tracer.checked.update({"difference": count, "printed estimate": 3})


def _starts_with(title: str, name: str) -> bool:
    """Whether the title starts with that name, however it is spelt. Facets may lack a title."""
    first, wanted = (re.sub(r"[\W_]", "", x).casefold() for x in (title.split(" − ")[0], name))
    return not title or first.startswith(wanted)


def check_normal_quantiles(frame: ReadFrame) -> None:
    from scipy.stats import norm

    for series, sample, _ in frame.claiming(NormalQuantiles):
        values = formulas.Groups(np.zeros(len(sample.y)), sample.y)
        x = norm.ppf((8 * np.arange(len(sample.y)) + 5) / (8 * len(sample.y) + 2))
        frame.tracer.markers(series.marks("points"), x, values.values)
        q1, q3 = values.quantile(0.25), values.quantile(0.75)
        along = (x[[0, -1]] - norm.ppf(0.25)) / (norm.ppf(0.75) - norm.ppf(0.25))
        frame.tracer.line(series.marks("quartile-line"), x[[0, -1]], q1 + (q3 - q1) * along)
        frame.tracer.checked["quantile"] += len(x)


def check_components(frame: ReadFrame) -> None:
    tracer, chart, rows = frame.tracer, frame.chart, frame.columns.is_plottable
    values = np.array([frame.columns.numbers(name) for name in chart.y_columns])
    known = values[:, rows]
    variances, vectors = np.linalg.eigh(np.corrcoef(known))
    scaled = (values.T - known.mean(axis=1)) / known.std(axis=1, ddof=1)
    scores = []
    for axis, at in ((tracer.along, -1), (tracer.up, -2)):
        sizes, share = np.abs(vectors[:, at]), 100 * variances[at] / len(values)
        sign = np.sign(vectors[np.isclose(sizes, sizes.max(), 1e-6, 0), at][0])
        scores.append(scaled @ vectors[:, at] * sign)
        said = re.search(r"\(([\d.]+)%\)$", axis.title)
        if not said or abs(float(said[1]) - share) > 0.0501:
            raise Untrue(f"“{axis.title}” explains {share:.1f}% of the variance.", [tracer.frame])
    for series, sample, _ in frame.claiming(Components):
        points = np.array(scores)[:, sample.rows]
        tracer.markers(series.marks("points"), *points)
        tracer.checked["score"] += len(sample.rows)
        if chart.ellipses or (chart.ellipses is None and chart.group):
            _check_ellipse(frame, series, points)


def _check_ellipse(frame: ReadFrame, series: Series, points: Floats) -> None:
    """Every vertex is at one Mahalanobis distance from the mean, and they go all the way round."""
    tracer, marks, degrees = frame.tracer, series.marks("ellipse"), points.shape[1] - 1
    is_possible = degrees > 2 and np.linalg.cond(np.cov(points)) < 1e8
    if not (is_possible or marks.elements):
        return
    drawn, middle = tracer.vertices(marks), points.mean(axis=1, keepdims=True)
    if not (is_possible and len(drawn)):
        raise Untrue(f"The {marks.name} are not drawn as the table gives.", [tracer.frame])
    root = np.linalg.cholesky(np.cov(points))
    read = np.array([tracer.along.value(drawn[:, 0]), tracer.up.value(drawn[:, 1])])
    circle = np.linalg.solve(root, read - middle)
    radius = np.sqrt(degrees * (0.05 ** (-2 / degrees) - 1))
    true = tracer.place(*(middle + root @ (circle * radius / np.hypot(*circle))))
    turned = np.ptp(np.unwrap(np.arctan2(*circle)))
    if np.abs(true - drawn).max() > 4 * TOLERANCE or turned < 2 * np.pi - 0.1:
        raise Untrue(f"The {marks.name} do not hold 95% of their group.", [marks.elements[0].box])
    tracer.checked["ellipse"] += 1
