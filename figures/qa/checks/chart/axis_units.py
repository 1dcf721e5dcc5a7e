import re
import shlex

from figures.charts.subject import ChartSubject
from figures.geometry import Box
from figures.qa.check import Check, Finding, combined, failed, gettext_noop, passed, warned
from figures.scene.model import Text
from figures.text import markup


def find(subject: ChartSubject) -> Finding:
    findings, accepted = [], []
    for prefix, axis in subject.plot.axes.items():
        title, name = axis.title, "colour bar" if prefix == "value" else f"{prefix} axis"
        labels = subject.scene.find(Text, f"{prefix}-label")
        around = labels or subject.scene.find(Text, f"{prefix}-tick-label")
        boxes = [Box.union(text.box for text in around)] if around else []
        shown = labels[0].words if labels else ""
        unit = markup.plain(title.unit or "")
        flag = shlex.quote(title.subject)
        supply = (
            f'Supply it as data.units {{"{title.subject}": "…"}} (--unit {flag}=…), '
            'or declare it "unitless".'
        )
        if title.other_unit:
            message = f"The {name} is labelled in {unit}, but its values are in {title.other_unit}."
            findings.append(failed(message, boxes))
        elif unit and _states(shown, unit):
            accepted.append(f"{name}, {unit}")
        elif unit:
            findings.append(failed(f"The {name} does not show its unit, {unit}.", boxes))
        elif title.exemption or axis.kind == "date":
            accepted.append(f"{name}, none needed ({title.exemption or 'dates'})")
        elif axis.kind != "category":
            findings.append(failed(f"The {name} has no unit. {supply}", boxes))
        elif axis.sequence == "number":
            findings.append(
                warned(f"The {name}'s categories are numbers with no unit. {supply}", boxes)
            )
    return combined(findings, passed(f"On the {'; '.join(accepted)}."))


def _states(label: str, unit: str) -> bool:
    """Whether the unit stands whole in the label: neither "mass" nor "(km)" states "m"."""
    letters = r"\s*".join(map(re.escape, markup.squeezed(unit)))
    return bool(re.search(rf"(?:^|[\s(\[]){letters}(?:[)\]]|$)", label))


CHECK = Check(
    "axis_units",
    "hard",
    gettext_noop("Units"),
    gettext_noop(
        "Each numeric axis and colour bar states its unit, and its label does not contradict the "
        "table's. None is needed for dates, years, counts, pH, ratios, probabilities, "
        "correlations, effect sizes, logarithms, a label that is its own unit (Day, Percent, Cases "
        "per year), or what you declare `unitless`. Numbers used as categories only warn."
    ),
    repair="None: a unit is never invented.",
    find=find,
)
