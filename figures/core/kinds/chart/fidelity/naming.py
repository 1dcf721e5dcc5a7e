"""The legend and the axes' titles name the marks that they stand for."""

from figures.core.graphics.text import markup
from figures.core.kinds.chart.fidelity.frame import ReadFrame
from figures.core.kinds.chart.fidelity.readback import TOLERANCE
from figures.core.kinds.chart.fidelity.tracing import Marks, Untrue, label_beside, reads
from figures.core.kinds.chart.overlays import charts_of
from figures.core.qa.series_styles import look_of, series_keys
from figures.core.scene.model import Shape, Text
from figures.core.tables import Column


def check_legend(frame: ReadFrame) -> None:
    """A series is known by the name beside the key that has its paint."""
    subject, tracer = frame.subject, frame.tracer
    labels = frame.scene.find(Text, "legend-label")
    for number, keys in series_keys(frame.scene).items():
        for key in keys:
            role, label = key.role.removeprefix("key-"), label_beside(key, labels)
            marks = [each for each in subject.marks if (each.role, each.series) == (role, number)]
            if not (name := markup.plain(subject.painted.series[number]) if marks else ""):
                continue
            if not (label and reads(label, name)):
                raise Untrue(f"The legend gives another name to the marks of “{name}”.", [key.box])
            shapes = [each for each in marks if isinstance(each, Shape)]
            if any(look_of(each).color != look_of(key).color for each in shapes):
                raise Untrue(f"The marks of “{name}” lack their key's colour.", [key.box])
            if subject.plot.category_colors:
                along = tracer.centers(Marks(role, [*shapes]))[:, 0]
                if (tracer.along.value(along).round() != number).any():
                    raise Untrue(f"Another category has the colour of “{name}”.", [key.box])


def check_side(frame: ReadFrame) -> None:
    """A layer is read by the axis that the request gives it."""
    layers, box = frame.whole.request.chart.layers, frame.tracer.frame
    side = "left" if frame.overlay is None else layers[frame.overlay].axis
    for line in frame.scene.find(Shape, "y-axis"):
        if abs(line.box.center[0] - getattr(box, side)) > TOLERANCE:
            raise Untrue(f"Some marks are not drawn against the {side} axis.", [line.box])


def check_scales(frame: ReadFrame) -> None:
    """An axis is logarithmic if that is asked for, and of dates only if its column is."""
    for axis in (frame.tracer.along.axis, frame.tracer.up.axis):
        is_asked = getattr(frame.chart, f"{axis.key}_scale") == "log"
        if is_asked and axis.kind == "linear":
            raise Untrue(f"The {axis.key} axis is not logarithmic, as asked.", [frame.tracer.frame])
    x, kind = frame.columns.x, frame.tracer.along.axis.kind
    if x and kind != "category" and (kind == "date") != (x.kind == "date"):
        raise Untrue(f"The axis of “{x.name}” mistakes dates and numbers.", [frame.tracer.frame])


def check_titles(frame: ReadFrame) -> None:
    """A title that we wrote, or a layer's name, must not be that of another plotted column."""
    columns, tracer = frame.columns, frame.tracer
    names = (x for each in charts_of(frame.whole.request.chart) for x in (each.x, *each.y_columns))
    plotted = list(filter(None, map(columns.column, names)))
    measured = frame.axes.get("value", tracer.up)
    along = [columns.x] if columns.x else columns.ys
    titled = [(measured, columns.ys), (tracer.along, along)]
    texts = [(x.title, own) for x, own in titled if not getattr(frame.chart, f"{x.axis.key}_label")]
    if not frame.chart.title:
        texts.append((markup.plain(frame.subject.plot.frames[0].name), columns.ys))
    for text, own in texts:
        is_shared = frame.whole.request.chart.layers and text == tracer.up.title
        named = [each for each in plotted if _is_titled(each, text)]
        if named and own and not is_shared and not any(_is_titled(each, text) for each in own):
            raise Untrue(f"“{text}” names the values of “{own[0].name}”.", [tracer.frame])


def _is_titled(column: Column, title: str) -> bool:
    words = title.casefold().partition(" (")[0].removeprefix("mean ")
    return bool(words) and words == column.label.casefold().partition(" (")[0].removeprefix("mean ")
