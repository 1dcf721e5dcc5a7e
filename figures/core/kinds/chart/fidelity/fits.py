"""Fitted lines and curves, and their bands."""

from functools import partial

import numpy as np

from figures.core.arrays import Floats
from figures.core.graphics.text import markup
from figures.core.kinds.chart.claims import Fit
from figures.core.kinds.chart.fidelity import fitting
from figures.core.kinds.chart.fidelity.formulas import Groups
from figures.core.kinds.chart.fidelity.frame import ReadFrame, Series
from figures.core.kinds.chart.fidelity.samples import Sample
from figures.core.kinds.chart.fidelity.tracing import Untrue


def check_fits(frame: ReadFrame) -> None:
    for series, sample in frame.values.items():
        subjects = Groups(sample.subjects.astype(float), sample.x)
        has_line = len(sample.x) > 2 and np.ptp(sample.x) and len(subjects.keys) > 1
        if claim := series.claim(Fit):
            _check_fit(frame, series, sample, subjects, claim)
        elif has_line if frame.chart.fit == "linear" else not _is_told_unfitted(frame, series):
            raise Untrue(f"The {series.peek('fit').name} are not drawn.", [frame.tracer.frame])


def _is_told_unfitted(frame: ReadFrame, series: Series) -> bool:
    """That a curve does not converge is not worked out again, but it has to be reported."""
    found = [each for each in frame.subject.evidence.statistics if each.name == "converged"]
    return any(not x.value and (x.group or "") == markup.plain(series.group) for x in found)


def with_slopes(frame: ReadFrame, sample: Sample) -> Sample:
    """Where each subject has a line of its own, one that was measured once is left out."""
    _, at, counts = np.unique(sample.subjects, return_inverse=True, return_counts=True)
    has_lines = frame.chart.fit == "linear" and frame.chart.subject and counts.max() > 1
    return sample.take(counts[at] > 1) if has_lines else sample


def _check_fit(
    frame: ReadFrame, series: Series, sample: Sample, subjects: Groups, claim: Fit
) -> None:
    tracer, model = frame.tracer, frame.chart.fit

    is_straight = model == "linear" and frame.chart.fit_scale == "axes"
    logs_x, logs_y = (is_straight and x.axis.kind == "log" for x in (tracer.along, tracer.up))

    def fit(x: Floats, y: Floats) -> fitting.Fitted:
        if model == "linear":
            return fitting.line(np.log(x) if logs_x else x, np.log(y) if logs_y else y)
        is_logistic = model == "logistic4"
        return fitting.sigmoid(x, y, is_logistic=is_logistic, x_is_logarithm=claim.x_is_logarithm)

    if model not in {"linear", "logistic4", "michaelis_menten"}:
        return
    if frame.chart.subject and subjects.sizes.max() > 1:
        parts = np.split(subjects.order, subjects.starts[1:])
        fitted = fitting.mean_of([fit(sample.x[part], sample.y[part]) for part in parts])
    else:
        fitted = fit(sample.x, sample.y)
    shown = sample.x[sample.x > 0] if tracer.along.axis.kind == "log" else sample.x
    span = shown.min(), shown.max()

    def edge(side: int, at: Floats) -> Floats:
        middle, half = fitted(np.log(at) if logs_x else at)
        value = middle + side * half if side else middle
        return np.exp(value) if logs_y else value

    tracer.curves(series.marks("fit"), span, partial(edge, 0))
    tracer.curves(series.marks("fit-band"), span, partial(edge, -1), partial(edge, 1))
    tracer.checked["fit"] += 1
