from figures.core.kinds.map.subject import MapSubject
from figures.core.qa.check import Check, Finding, failed, gettext_noop, not_applicable, warned
from figures.core.qa.units import all_units, how_to_supply, stated_unit
from figures.core.scene.model import Text


def find(subject: MapSubject) -> Finding:
    findings, content = [], subject.content
    for prefix, measure in (("value", content.color), ("size", content.size)):
        if measure is None or measure.names is not None:
            continue
        title, name = measure.title, "colour bar" if prefix == "value" else "key of sizes"
        labels = subject.scene.find(Text, f"{prefix}-label")
        boxes = [label.box for label in labels]
        if finding := stated_unit(name, title, labels[0].words if labels else "", boxes):
            findings.append(finding)
        else:
            message = f"The {name} has no unit. {how_to_supply(title)}"
            findings.append((failed if prefix == "value" else warned)(message, boxes))
    return all_units(findings) if findings else not_applicable("The map shows no amounts.")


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
