import shlex

from figures.maps.subject import MapSubject
from figures.qa.check import (
    Check,
    Finding,
    combined,
    failed,
    gettext_noop,
    not_applicable,
    passed,
    warned,
)
from figures.qa.checks.chart.axis_units import _states
from figures.scene.model import Text
from figures.text import markup


def find(subject: MapSubject) -> Finding:
    findings, accepted = [], []
    content = subject.content
    for prefix, measure in (("value", content.color), ("size", content.size)):
        if measure is None or measure.names is not None:
            continue
        title, name = measure.title, "colour bar" if prefix == "value" else "key of sizes"
        labels = subject.scene.find(Text, f"{prefix}-label")
        boxes, unit = [label.box for label in labels], markup.plain(title.unit or "")
        if title.other_unit:
            message = f"The {name} is labelled in {unit}, but its values are in {title.other_unit}."
            findings.append(failed(message, boxes))
        elif unit and not (labels and _states(labels[0].words, unit)):
            findings.append(failed(f"The {name} does not show its unit, {unit}.", boxes))
        elif unit or title.exemption:
            accepted.append(f"{name}, {unit or f'none needed ({title.exemption})'}")
        else:
            message = (
                f'The {name} has no unit. Supply it as data.units {{"{title.subject}": "…"}} '
                f'(--unit {shlex.quote(title.subject)}=…), or declare it "unitless".'
            )
            findings.append((failed if prefix == "value" else warned)(message, boxes))
    if not (findings or accepted):
        return not_applicable("The map shows no amounts.")
    return combined(findings, passed(f"On the {'; '.join(accepted)}."))


CHECK = Check(
    "axis_units",
    "hard",
    gettext_noop("Units"),
    gettext_noop(
        "A map's colour bar states its unit, with the exceptions that hold for charts. A key of "
        "sizes with no unit warns."
    ),
    repair="None: a unit is never invented.",
    find=find,
)
