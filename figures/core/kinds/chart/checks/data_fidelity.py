from collections.abc import Iterator

import numpy as np

from figures.core.graphics.text import markup
from figures.core.kinds.chart.fidelity.cut_signs import missigns
from figures.core.kinds.chart.fidelity.printed import misprints, printed_count
from figures.core.kinds.chart.fidelity.readback import read_axis
from figures.core.kinds.chart.fidelity.tracing import Tracer
from figures.core.kinds.chart.layers import GUIDES, Cells, Layer, PointLabels
from figures.core.kinds.chart.subject import ChartSubject
from figures.core.qa.check import Check, Finding, Unreadable, combined, failed, gettext_noop, passed
from figures.core.scene.model import Element, Raster, Shape, Text

_FURNITURE = ("x-", "y-", "value-", "key-", "color-bar", "zero-line", "error-cap", "cut-")
_ANNOTATIONS = frozenset({"bracket", "leader"})
_LEAST_CONTRAST = 1.05


def find(subject: ChartSubject) -> Finding:
    return subject.in_each_frame(_in_frame)


def _in_frame(subject: ChartSubject) -> Finding:
    scene, plot = subject.scene, subject.painted
    try:
        axes = {prefix: read_axis(scene, prefix, axis) for prefix, axis in plot.axes.items()}
    except Unreadable as error:
        return failed(str(error), error.boxes)
    tracer = Tracer(scene, axes, marker_reach=subject.page.font_size * 0.4)

    drawn: dict[tuple[str, int | None], list[Element]] = {}
    for element in scene.elements:
        if not isinstance(element, Text):
            drawn.setdefault((element.role, element.series), []).append(element)
    findings = []
    for layer in _merged(plot.layers):
        marks, name = drawn.pop((layer.role, layer.series), []), _name(subject, layer)
        try:
            tracer.trace(layer, marks, name)
        except Unreadable as error:
            findings.append(failed(str(error), error.boxes))
        findings += _unseen(subject, tracer, layer, marks, name)
    findings += _strangers(subject, tracer, [mark for marks in drawn.values() for mark in marks])
    errors = [*misprints(plot, tracer), *missigns(plot, tracer, subject.page.font_size)]
    findings += [failed(str(error), error.boxes) for error in errors]
    read = f"{sum(map(_values_in, plot.layers)):,} drawn positions"
    if printed := printed_count(scene):
        read += f" and {printed:,} printed results"
    return combined(findings, passed(f"All {read} read back as the table's."))


def _merged(layers: list[Layer]) -> list[Layer]:
    """Reference lines share a role and have no series, so they are traced as one."""
    rules = [layer.points for layer in layers if layer.role == "reference"]
    others = [layer for layer in layers if layer.role != "reference"]
    return others + ([Layer("reference", None, np.concatenate(rules))] if rules else [])


def _unseen(
    subject: ChartSubject, tracer: Tracer, layer: Layer, marks: list[Element], name: str
) -> Iterator[Finding]:
    """Marks can be in the right place and still not show."""
    paper = subject.scene.paper
    for mark in marks:
        if mark.clip and not mark.clip.padded(0.1).contains(mark.box.clamped(tracer.frame)):
            yield failed(f"Some of the {name} are masked out.", [mark.box])
        colors = [mark.fill, mark.stroke] if isinstance(mark, Shape) else []
        if isinstance(mark, Raster):
            # Pixels with no ink at all belong to rows out of view; missing ink is traced above.
            colors = [mark.color if mark.color.alpha else subject.page.ink]
        is_faint = all(not color or color.contrast(paper) < _LEAST_CONTRAST for color in colors)
        if is_faint and (layer.keyed or layer.role == "points"):
            message = f"The {name} cannot be seen against the background."
            yield failed(message, [mark.box], {"chart.colors": None})


def _strangers(subject: ChartSubject, tracer: Tracer, others: list[Element]) -> Iterator[Finding]:
    for element in others:
        is_paper = element.role == "paper" and element is subject.scene.elements[0]
        is_known = is_paper or element.role in _ANNOTATIONS or element.role.startswith(_FURNITURE)
        if not is_known and element.enters(tracer.frame):
            yield failed("The plot holds a mark that the table does not explain.", [element.box])


def _name(subject: ChartSubject, layer: Layer) -> str:
    kind = layer.role.replace("-", " ").removesuffix("s") + ("es" if layer.role == "box" else "s")
    series = "" if layer.series is None else markup.plain(subject.painted.series[layer.series])
    return f"{kind} of “{series}”" if series else kind


def _values_in(layer: Layer) -> int:
    if layer.role in GUIDES | {"no-data"} or isinstance(layer, PointLabels):
        return 0
    values = layer.values if isinstance(layer, Cells) else layer.points[:, 0]
    return int((~np.isnan(values)).sum())


CHECK = Check(
    "data_fidelity",
    "hard",
    gettext_noop("Data fidelity"),
    gettext_noop(
        "Each axis is worked out from its drawn ticks and their labels, and every mark is read "
        "back through it and compared with the table, to 0.05 pt. Cell colours are read through "
        "the colour bar and marker sizes through their key. A missing, extra, masked or invisible "
        "mark fails. Where markers are drawn as pixels, every row must lie on ink and all ink near "
        "a row. Printed p values, numbers at risk and estimates are read too, each at its own "
        "bracket or row. Whatever runs off an axis must have an arrow or a break at that place."
    ),
    repair="Goes back to the default colours if marks are invisible. Values are never changed.",
    find=find,
)
