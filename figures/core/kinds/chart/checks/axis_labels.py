from figures.core.graphics.geometry import Box
from figures.core.graphics.text import markup
from figures.core.kinds.chart.plot import axis_name
from figures.core.kinds.chart.subject import ChartSubject
from figures.core.qa.check import Check, Finding, combined, failed, gettext_noop, passed
from figures.core.scene.model import Text


def find(subject: ChartSubject) -> Finding:
    return subject.in_each_frame(_in_frame)


def _in_frame(subject: ChartSubject) -> Finding:
    findings = []
    for prefix, axis in subject.plot.axes.items():
        labels = subject.scene.find(Text, f"{prefix}-label")
        ticks = [tick.box for tick in subject.scene.find(Text, f"{prefix}-tick-label")]
        name = axis_name(prefix, axis)
        meant = markup.plain(axis.title.text)
        names_itself = axis.kind == "category" and axis.sequence != "number"
        if not labels and (meant or not names_itself):
            boxes = [Box.union(ticks)] if ticks else []
            ask = "give" if axis.kind == "category" else "say what was measured, in"
            findings.append(failed(f"The {name} has no label; {ask} {axis.label_field}.", boxes))
        elif labels and markup.squeezed(labels[0].words) != markup.squeezed(meant):
            message = f"The {name} is labelled “{labels[0].words}” instead of “{meant}”."
            findings.append(failed(message, [labels[0].box]))
    return combined(findings, passed("Every axis says what it shows."))


CHECK = Check(
    "axis_labels",
    "hard",
    gettext_noop("Axis labels"),
    gettext_noop(
        "Each axis and colour bar has the label that was asked for or taken from its column. An "
        "axis of named categories may go without one. The names of groups, such as Control and "
        "Drug, do not say what was measured."
    ),
    repair="None: a label is never invented.",
    find=find,
)
