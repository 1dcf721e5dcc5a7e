"""The difference between two means, and the axis that it is read on."""

import numpy as np

from figures.core.graphics.axes.title import Title
from figures.core.kinds.chart.fidelity import formulas
from figures.core.kinds.chart.fidelity.frame import ReadFrame
from figures.core.kinds.chart.fidelity.readback import TOLERANCE, read_axis
from figures.core.kinds.chart.fidelity.tracing import Untrue
from figures.core.kinds.chart.plot import Axis


def check_difference(frame: ReadFrame) -> None:
    tracer, ((series, sample),) = frame.tracer, frame.values.items()
    names = tracer.along.axis.categories
    if names[2:] != [f"{names[1]} − {names[0]}"]:
        raise Untrue("The difference is not named as the second less the first.", [tracer.frame])
    first, second = (
        own.y[own.subjects.argsort()] for x in (0, 1) for own in [sample.take(sample.x == x)]
    )
    parts = [second - first] if frame.chart.compare == "paired_t" else [first, second]
    variances = np.array([each.var(ddof=1) / len(each) for each in parts])
    degrees = 1 / ((variances / variances.sum()) ** 2 / [len(each) - 1 for each in parts]).sum()
    reach = formulas.t(degrees) * np.sqrt(variances.sum())
    means = np.array([first.mean(), second.mean()])
    tracer.markers(series.marks("mean"), [2], means[1:])
    tracer.outlines(series.marks("error-bar"), ([2], means[1] - reach), ([2], means[1] + reach))
    tracer.outlines(series.marks("level"), ([0, 1], means), (2.59, means))
    own = read_axis(frame.scene, "difference", Axis("y", "linear", Title()))
    values = np.append(means, means[1] + reach)
    if np.abs(own.place(values - means[0]) - tracer.up.place(values)).max() > 2 * TOLERANCE:
        raise Untrue("The axis of differences does not start at the first mean.", [tracer.frame])
    tracer.checked["difference"] += 1
