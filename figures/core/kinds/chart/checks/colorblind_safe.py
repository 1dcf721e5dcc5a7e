from figures.core.graphics.color import Color
from figures.core.graphics.color_vision import confusable
from figures.core.graphics.text import markup
from figures.core.kinds.chart.drawing.styles import has_ordered_colors
from figures.core.kinds.chart.subject import ChartSubject
from figures.core.qa.check import (
    Finding,
    combined,
    not_applicable,
    passed,
    quoted,
    warned,
)
from figures.core.qa.color_blindness import colorblind_check, find_in_ramp
from figures.core.qa.series_styles import lookalikes
from figures.core.scene.model import Raster, Shape


def find(subject: ChartSubject) -> Finding:
    if not subject.spec.constraints.colorblind_safe:
        return not_applicable("colorblindSafe is off.")
    for bar in subject.scene.find(Shape, "color-bar"):
        if bar.gradient:
            return find_in_ramp(bar, bar.gradient.colors, subject.default_colors)

    if subject.painted.axis_names_series:
        return passed("The axis names each category, so nothing depends on its colour.")
    marks: dict[Color, Shape | Raster] = {}
    for mark in subject.series_marks:
        if isinstance(mark, Shape | Raster) and mark.color:
            # Series of one colour must differ by marker or dash, which is seen to below.
            marks.setdefault(mark.color._replace(alpha=1), mark)
    findings = []
    for twins in lookalikes(subject.series_marks):
        names = quoted(markup.plain(subject.plot.series[index]) for index in twins.series)
        findings.append(
            warned(f"{names} look alike to everyone.", twins.boxes, subject.default_colors)
        )
    if len(marks) < 2 and not findings:
        return passed("Nothing depends on telling colours apart.")
    shown, is_ordered = list(marks.values()), has_ordered_colors(subject.plot, subject.spec)
    for first, second, deficiency in confusable(list(marks)):
        pair = shown[first], shown[second]
        # As on a colour bar, neighbours in an order are meant to be alike.
        apart = abs((pair[0].series or 0) - (pair[1].series or 0))
        if is_ordered and apart < len(shown) / 3:
            continue
        names = quoted(markup.plain(subject.plot.series[mark.series or 0]) for mark in pair)
        message = f"{names} look alike with {deficiency}."
        findings.append(warned(message, [mark.box for mark in pair], subject.default_colors))
    which = "Distant colours of the series" if is_ordered else f"The {len(marks)} colours"
    return combined(findings, passed(f"{which} differ with each colour blindness."))


CHECK = colorblind_check(find)
