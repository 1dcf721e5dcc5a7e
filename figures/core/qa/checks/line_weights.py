from figures.core.qa.check import (
    Check,
    Finding,
    combined,
    gettext_noop,
    not_applicable,
    passed,
    warned,
)
from figures.core.qa.subject import Subject
from figures.core.scene.model import Shape

HAIRLINE = 0.25
MOST_WEIGHTS = 3


def find(subject: Subject) -> Finding:
    by_kind: dict[str, list[Shape]] = {}
    for shape in subject.scene.find(Shape):
        if shape.stroke:
            kind = shape.role.removeprefix("key-").removeprefix("x-").removeprefix("y-")
            by_kind.setdefault(kind, []).append(shape)
    strokes = [shape for shapes in by_kind.values() for shape in shapes]
    if not strokes:
        return not_applicable("The figure has no stroked lines.")

    findings = []
    for kind, shapes in by_kind.items():
        if len(_weights(shapes)) > 1:
            message = f"The {kind} lines differ in weight: {_listed(shapes)}."
            findings.append(warned(message, [shape.box for shape in shapes]))
    if len(_weights(strokes)) > MOST_WEIGHTS:
        findings.append(warned(f"There are many line weights: {_listed(strokes)}."))
    if thin := [shape.box for shape in strokes if shape.stroke_width < HAIRLINE]:
        message = f"Lines under {HAIRLINE} pt may not print."
        findings.append(warned(message, thin, {"look.lineWidth": None}))
    return combined(findings, passed(f"Lines are {_listed(strokes)}."))


def _weights(shapes: list[Shape]) -> list[float]:
    return sorted({round(shape.stroke_width, 2) for shape in shapes})


def _listed(shapes: list[Shape]) -> str:
    return ", ".join(f"{weight:g}" for weight in _weights(shapes)) + " pt"


CHECK = Check(
    "line_weights",
    "soft",
    gettext_noop("Line weights"),
    gettext_noop(
        "Lines of one kind have one weight, there are at most {weights} weights, and none is under "
        "{hairline} pt."
    ),
    limits={"weights": MOST_WEIGHTS, "hairline": HAIRLINE},
    repair="Goes back to the default weights.",
    find=find,
)
