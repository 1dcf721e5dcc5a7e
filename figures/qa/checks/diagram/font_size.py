import math
from dataclasses import replace

from figures.diagrams.subject import DiagramSubject
from figures.geometry import POINTS_PER_MM
from figures.qa.check import Finding, failed
from figures.qa.checks import font_size

_COLUMNS = ("single", "onehalf", "double")


def find(subject: DiagramSubject) -> Finding:
    finding, page = font_size.find(subject), subject.page
    journal, size = page.journal, subject.picture.size
    width, height = (math.ceil(side / POINTS_PER_MM) for side in subject.need)
    tallest = max(subject.scene.page.height, page.max_height if subject.may_grow else 0)
    is_too_wide, is_too_tall = subject.need[0] > page.width, subject.need[1] > tallest
    if finding.status != "fail" or not (is_too_wide or is_too_tall):
        return finding

    wider = [name for name in _COLUMNS if journal.width_mm(name) >= width]
    advice = "Split it, or shorten its labels."
    if not (subject.spec.journal or subject.spec.column) or (is_too_tall and not subject.may_grow):
        advice = "Give it that size, split it, or shorten its labels."
    elif wider and not is_too_tall:
        advice = f"It fits the column `{wider[0]}`."
    return failed(
        f"To fit {page.width / POINTS_PER_MM:.4g} × {tallest / POINTS_PER_MM:.4g} mm the text is "
        f"{size:.3g} pt, under the {journal.text_pt[0]:g} pt that {journal.title} asks for. The "
        f"diagram needs a width of {width} mm, at a height of {height} mm. {advice}",
        finding.boxes,
    )


CHECK = replace(
    font_size.CHECK,
    explanation=f"{font_size.CHECK.explanation} A diagram that fits at no legal size is drawn whole "
    "in smaller type, and fails with the width that it needs.",
    find=find,
)
