from figures.core.graphics.geometry import Box
from figures.core.kinds.chart.plot import axis_name
from figures.core.kinds.chart.subject import ChartSubject
from figures.core.qa.check import Check, Finding, failed, gettext_noop, passed, warned
from figures.core.qa.units import all_units, how_to_supply, stated_unit
from figures.core.scene.model import Text


def find(subject: ChartSubject) -> Finding:
    return all_units([finding for part in subject.parts for finding in _in_frame(part)])


def _in_frame(subject: ChartSubject) -> list[Finding]:
    findings = []
    for prefix, axis in subject.plot.axes.items():
        title, name = axis.title, axis_name(prefix, axis)
        labels = subject.scene.find(Text, f"{prefix}-label")
        around = labels or subject.scene.find(Text, f"{prefix}-tick-label")
        boxes = [Box.union(text.box for text in around)] if around else []
        if finding := stated_unit(name, title, labels[0].words if labels else "", boxes):
            findings.append(finding)
        elif axis.kind == "date":
            findings.append(passed(f"{name}, none needed (dates)"))
        elif axis.kind != "category":
            findings.append(failed(f"The {name} has no unit. {how_to_supply(title)}", boxes))
        elif axis.sequence == "number":
            message = f"The {name}'s categories are numbers with no unit. {how_to_supply(title)}"
            findings.append(warned(message, boxes))
    return findings


CHECK = Check(
    "axis_units",
    "hard",
    gettext_noop("Units"),
    gettext_noop(
        "Each numeric axis and colour bar states its unit, and its label does not contradict the "
        "table's. None is needed for dates, years, counts, pH, ratios, probabilities, "
        "correlations, effect sizes, logarithms, scores, indices, fractions of 1, components such "
        "as PC1, epochs and losses, a label that is its own unit (Day, Percent, Cases per year), "
        "or what you declare `unitless`. Numbers used as categories only warn."
    ),
    repair="None: a unit is never invented.",
    find=find,
)
