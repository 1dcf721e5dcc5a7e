from figures.core.graphics.color import Color
from figures.core.graphics.color_vision import LEAST_DIFFERENCE, confusable
from figures.core.graphics.text import markup
from figures.core.kinds.chart.subject import ChartSubject
from figures.core.qa.check import (
    Check,
    Finding,
    combined,
    gettext_noop,
    not_applicable,
    passed,
    quoted,
    warned,
)
from figures.core.qa.looks import lookalikes
from figures.core.scene.model import Raster, Shape
from figures.core.spec.normalised import Patch

_DEFAULTS: Patch = {"chart.colors": None}


def find(subject: ChartSubject) -> Finding:
    if not subject.spec.constraints.colorblind_safe:
        return not_applicable("colorblindSafe is off.")
    for bar in subject.scene.find(Shape, "color-bar"):
        if bar.gradient:
            return find_in_ramp(bar, bar.gradient.colors, _DEFAULTS)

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
        findings.append(warned(f"{names} look alike to everyone.", twins.boxes, _DEFAULTS))
    if len(marks) < 2 and not findings:
        return passed("Nothing depends on telling colours apart.")
    shown = list(marks.values())
    for first, second, deficiency in confusable(list(marks)):
        pair = shown[first], shown[second]
        names = quoted(markup.plain(subject.plot.series[mark.series or 0]) for mark in pair)
        message = f"{names} look alike with {deficiency}."
        findings.append(warned(message, [mark.box for mark in pair], _DEFAULTS))
    return combined(
        findings, passed(f"The {len(marks)} colours differ with each colour blindness.")
    )


def find_in_ramp(bar: Shape, colors: list[Color], repair: Patch) -> Finding:
    """Values about a third of the scale or more apart must not look alike."""
    samples = [colors[round(step * (len(colors) - 1) / 16)] for step in range(17)]
    for first, second, deficiency in confusable(samples):
        if second - first >= 5:
            return warned(f"Distant values look alike with {deficiency}.", [bar.box], repair)
    return passed("Distant values on the colour bar differ with each colour blindness.")


CHECK = Check(
    "colorblind_safe",
    "soft",
    gettext_noop("Colour-blind safe"),
    gettext_noop(
        "The series' colours, or distant values on a colour bar, stay apart under simulated colour "
        "blindness: CIEDE2000 of at least {deutan} for protanopia and deuteranopia, and {tritan} "
        "for tritanopia."
    ),
    limits={"deutan": LEAST_DIFFERENCE["deutan"], "tritan": LEAST_DIFFERENCE["tritan"]},
    repair="Goes back to the default colours.",
    find=find,
)
