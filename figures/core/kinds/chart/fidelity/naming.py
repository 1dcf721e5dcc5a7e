"""The legend and the axes' titles name the marks that they stand for."""

import re
from collections.abc import Sequence

from figures.core.graphics.color import BLACK, WHITE
from figures.core.graphics.text import markup
from figures.core.kinds.chart.claims import Summary
from figures.core.kinds.chart.fidelity.frame import ON_THE_RIGHT, ReadFrame
from figures.core.kinds.chart.fidelity.readback import TOLERANCE
from figures.core.kinds.chart.fidelity.tracing import Marks, Untrue, label_beside, reads
from figures.core.kinds.chart.overlays import charts_of
from figures.core.kinds.chart.subject import ChartSubject
from figures.core.qa.series_styles import look_of, series_keys
from figures.core.qa.titles import misnaming
from figures.core.scene.model import Element, Shape, Text
from figures.core.spec.chart import Aggregate, Chart
from figures.core.tables import Column


def check_legend(frame: ReadFrame) -> None:
    """A series is known by the name beside the key that has its paint."""
    subject, tracer = frame.subject, frame.tracer
    labels = frame.scene.find(Text, "legend-label")
    keyed = set(subject.series_marks)  # another layer's key may have the same role
    for number, keys in series_keys(frame.scene).items():
        for key in keys:
            role, label = key.role.removeprefix("key-"), label_beside(key, labels)
            marks = [each for each in subject.marks if (each.role, each.series) == (role, number)]
            if not (name := markup.plain(subject.painted.series[number]) if marks else ""):
                continue
            if not (label and reads(label, name)):
                raise Untrue(f"The legend gives another name to the marks of “{name}”.", [key.box])
            shapes = [each for each in marks if isinstance(each, Shape) and each in keyed]
            if any(look_of(each).color != look_of(key).color for each in shapes):
                raise Untrue(f"The marks of “{name}” lack their key's colour.", [key.box])
            if subject.plot.category_colors:
                along = tracer.centers(Marks(role, [*shapes]))[:, 0]
                if (tracer.along.value(along).round() != number).any():
                    raise Untrue(f"Another category has the colour of “{name}”.", [key.box])


def check_side(frame: ReadFrame) -> None:
    """A layer is read by the axis that the request gives it, and its key says which."""
    side, box = frame.side, frame.tracer.frame
    for series in frame.series if side == "right" else []:
        if not series.name.endswith(ON_THE_RIGHT):
            raise Untrue(f"“{markup.plain(series.name)}” is not said to be on the right.", [box])
    for line in frame.scene.find(Shape, "y-axis"):
        if abs(line.box.center[0] - getattr(box, side)) > TOLERANCE:
            raise Untrue(f"Some marks are not drawn against the {side} axis.", [line.box])


def check_scales(frame: ReadFrame) -> None:
    """An axis is logarithmic if that is asked for, and of dates only if its column is."""
    for axis in (frame.tracer.along.axis, frame.tracer.up.axis):
        is_asked = getattr(frame.chart, f"{axis.key}_scale") in ("log", "log2")
        if is_asked and axis.kind == "linear":
            raise Untrue(f"The {axis.key} axis is not logarithmic, as asked.", [frame.tracer.frame])
    x, kind = frame.columns.x, frame.tracer.along.axis.kind
    if x and kind != "category" and (kind == "date") != (x.kind == "date"):
        raise Untrue(f"The axis of “{x.name}” mistakes dates and numbers.", [frame.tracer.frame])


def check_titles(frame: ReadFrame) -> None:
    """A title that we wrote, or a layer's name, is not that of another column or aggregate."""
    chart, columns, tracer = frame.chart, frame.columns, frame.tracer
    measured = tracer.up if chart.color else frame.axes.get("value", tracer.up)
    if chart.stacked == "percent" and not re.search(r"(?i)%|per ?cent|^$", measured.title):
        raise Untrue(f"“{measured.title}” names shares in per cent.", [tracer.frame])
    if frame.subject.request.data.series:  # whose titles do not come from columns
        return

    def named(charts: Sequence[Chart], *options: str) -> list[Column]:
        names = (getattr(each, option) for each in charts for option in options)
        flat = (x for each in names for x in (each if isinstance(each, list) else [each]))
        return list(filter(None, map(columns.column, flat)))

    charts = charts_of(frame.whole.request.chart)
    sides = ["left", *(layer.axis for layer in frame.whole.request.chart.layers)]
    beside = [x for x, side in zip(charts, sides, strict=True) if side == frame.side]
    sharing = named(beside, measured.axis.key) if len(beside) > 1 else []
    summary = next(filter(None, (series.claim(Summary) for series in frame.series)), None)
    how = chart.aggregate or (summary.aggregate if summary else None)

    titles: list[tuple[str, list[Column], Aggregate | None]] = []
    if getattr(chart, f"{measured.axis.key}_label") is None:
        titles.append((measured.title, [*columns.ys, *sharing], how))
    if getattr(chart, f"{tracer.along.axis.key}_label") is None and not tracer.along.axis.landmarks:
        names = named([chart], "group") if tracer.along.axis.kind == "category" else []
        own = [columns.x] if columns.x else [*columns.ys, *names]
        titles.append((tracer.along.title, [*own, *named(charts[1:], "x")], None))
    if chart.color and chart.value_label is None:
        titles.append((frame.axes["value"].title, named([chart], "color"), None))
    if frame.overlay is None or not chart.title:
        parts = markup.plain(frame.subject.plot.frames[0].name).split(", ")
        titles += [(part, columns.ys, how) for part in parts]
    if chart.legend_title is None and not frame.subject.plot.category_colors:
        keyed = named(charts, "group", "size")
        titles += [(x.words, keyed, None) for x in frame.scene.find(Text, "legend-title")]
    plotted = named(charts, "x", "y", "group", "size", "value", "color")
    for text, own, aggregate in titles:
        if message := misnaming(text, own, plotted, aggregate):
            raise Untrue(message, [tracer.frame])


def check_colors(whole: ChartSubject) -> None:
    """A mark that has no key, such as a fit, is known by the colour of its series' other marks."""
    colors: dict[int | None, set[tuple[float, ...]]] = {}
    for mark in whole.series_marks:
        colors.setdefault(mark.series, set()).update(_paints(mark))
    plain = {each[:3] for each in (whole.page.ink, whole.scene.paper, BLACK, WHITE)}
    taken = set().union(*colors.values()) - plain
    for mark in whole.marks:
        if (own := colors.get(mark.series)) and _paints(mark) & taken - own:
            name = markup.plain(whole.painted.series[mark.series or 0])
            raise Untrue(f"A mark of “{name}” has the colour of another series.", [mark.box])


def _paints(mark: Element) -> set[tuple[float, ...]]:
    paints = (mark.fill, mark.stroke) if isinstance(mark, Shape) else ()
    return {paint[:3] for paint in paints if paint and paint.alpha}
