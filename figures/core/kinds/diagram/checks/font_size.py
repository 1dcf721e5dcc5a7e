import math
from dataclasses import replace

from figures.core.graphics.geometry import POINTS_PER_MM
from figures.core.kinds.diagram.subject import DiagramSubject
from figures.core.qa.check import Finding, failed, gettext_noop
from figures.core.qa.checks import font_size

_COLUMNS = ("single", "onehalf", "double")


def find(subject: DiagramSubject) -> Finding:
    finding, page = font_size.find(subject), subject.page
    tallest = page.max_height if subject.may_grow else subject.scene.page.height
    if finding.status != "fail" or any(w <= page.width and h <= tallest for w, h in subject.needs):
        return finding
    journal = page.journal
    return failed(
        f"To fit {page.width / POINTS_PER_MM:.4g} × {tallest / POINTS_PER_MM:.4g} mm the text is "
        f"{subject.picture.size:.3g} pt, under the {journal.text_pt[0]:g} pt that {journal.title} "
        f"asks for. {_advice(subject, tallest)}",
        finding.boxes,
    )


def _advice(subject: DiagramSubject, tallest: float) -> str:
    page, needs = subject.page, subject.needs
    short_enough = [size for size in needs if size[1] <= tallest]
    width, height = map(_mm, min(short_enough) if short_enough else min(needs, key=max))
    advice = f"The diagram needs a width of {width} mm, at a height of {height} mm"
    narrow_enough = [_mm(size[1]) for size in needs if size[0] <= page.width]
    if narrow_enough and width > _mm(page.width):
        advice += f"; or, at this width, a height of {min(narrow_enough)} mm"
    columns = [name for name in _COLUMNS if page.journal.width_mm(name) >= width]
    if columns and short_enough:
        return f"{advice}. It fits the column `{columns[0]}`."
    return f"{advice}. Give it that room, split it, or shorten its labels."


def _mm(points: float) -> int:
    return math.ceil(points / POINTS_PER_MM)


CHECK = replace(
    font_size.CHECK,
    addition=gettext_noop(
        "A diagram that fits at no legal size is drawn whole in smaller type, and fails with the "
        "width that it needs."
    ),
    find=find,
)
