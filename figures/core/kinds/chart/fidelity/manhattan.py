"""p values along chromosomes that are laid end to end."""

import numpy as np

from figures.core.graphics.text import markup
from figures.core.kinds.chart.claims import Associations
from figures.core.kinds.chart.fidelity.accounting import check_rows_of_all
from figures.core.kinds.chart.fidelity.frame import ReadFrame
from figures.core.kinds.chart.fidelity.marks import as_shown
from figures.core.kinds.chart.fidelity.samples import matched, series_names
from figures.core.kinds.chart.fidelity.tracing import Untrue


def check_associations(frame: ReadFrame) -> None:
    tracer, chart, (series,) = frame.tracer, frame.chart, frame.series
    claim, landmarks = series.claim(Associations), tracer.along.axis.landmarks
    assert claim
    if chart.p_scale and (chart.p_scale == "raw") != (claim.p_factor is None):
        raise Untrue("The p values are not read as chart.pScale says.", [tracer.frame])
    wanted = [series_names(each, needs_column=False) for each in frame.samples]
    order = np.argsort(matched([name for _, name in landmarks], wanted))
    column = frame.columns.names(chart.label)
    level = -np.log10(chart.significance or 5e-8)
    start, points, leads = 0.0, [], []
    for at, (middle, name) in zip(order, landmarks, strict=True):
        sample = frame.samples[at]
        x = start + sample.x - sample.x.min()
        y = -np.log10(sample.y) if claim.p_factor is None else sample.y * claim.p_factor
        if not np.isclose(middle, (start + x.max()) / 2):
            raise Untrue(f"“{markup.plain(name)}” is not under its chromosome.", [tracer.frame])
        start = x.max() + claim.gap
        points.append((x, y))
        if column:
            codes = column.categories().codes[sample.rows]
            best = np.where(codes >= 0, y, -np.inf).argmax()
            if codes[best] >= 0 and y[best] > level:
                leads.append((x[best], y[best], column.categories().names[codes[best]]))
    for first, prefix in enumerate(("", "alternate-")):
        x, y = np.concatenate(points[first::2], axis=1)
        for role, own in (("points", y <= level), ("hits", y > level)):
            tracer.markers(series.marks(prefix + role), x[own], y[own])
    tracer.checked["value"] += sum(len(x) for x, _ in points)
    leads.sort(key=lambda lead: -lead[1])
    leads = leads[: 10 if chart.label_top is None else chart.label_top]
    series.read.add("point-label")
    x, y = np.array([lead[:2] for lead in leads]).reshape(-1, 2).T
    tracer.labels([as_shown(frame, lead[2]) for lead in leads], x, y, np.empty((0, 2)))
    check_rows_of_all(frame)
