from figures.core.graphics.geometry import Box
from figures.core.kinds.panels.alignment import MOST_GIVEN_UP, agree, aligned, margins_of
from figures.core.kinds.panels.evidence import panels_named
from figures.core.kinds.panels.subject import PanelsSubject
from figures.core.qa.check import Check, Finding, gettext_noop, not_applicable, passed, warned
from figures.core.scene.model import Scene, Shape


def find(subject: PanelsSubject) -> Finding:
    frames = [(x, frame) for x, chart in subject.charts if (frame := _frame(chart.scene))]
    if len(frames) < 2:
        return not_applicable("Fewer than two panels have axes.")
    charts = [(panel.cell, margins_of(panel.cell, frame)) for panel, frame in frames]
    astray = [
        (panel, frame)
        for (panel, frame), (_, own), target in zip(frames, charts, aligned(charts), strict=True)
        if not agree(own, target)
    ]
    if not astray:
        return passed("The axes of neighbouring charts are in line, where their labels allow it.")
    named = panels_named([panel.letter for panel, _ in astray])
    boxes = [panel.on_page(frame) for panel, frame in astray]
    return warned(f"{named}: The axes are out of line with those of a neighbour.", boxes)


def _frame(scene: Scene) -> Box | None:
    across, upright = (scene.find(Shape, f"{name}-axis") for name in "xy")
    if not (across and upright):
        return None
    x, y = (Box.union(line.box for line in lines) for lines in (across, upright))
    return Box(x.left, y.top, x.right, y.bottom)


CHECK = Check(
    "panel_alignment",
    "soft",
    gettext_noop("Axes in line"),
    gettext_noop(
        "Charts whose cells share an edge have their axes in line on that side, unless it would "
        "cost one of them over {share} of its cell."
    ),
    limits={"share": f"{MOST_GIVEN_UP:.0%}"},
    repair="None.",
    find=find,
)
