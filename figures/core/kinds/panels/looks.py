"""How each group looks in each delivered chart."""

from collections.abc import Sequence
from dataclasses import dataclass

from figures.core.graphics.geometry import Box
from figures.core.graphics.text import markup
from figures.core.kinds.panels.groups import group_names
from figures.core.kinds.panels.subject import Delivered, PanelsSubject
from figures.core.qa.series_styles import look_of
from figures.core.scene.model import Element
from figures.core.spec.normalised import Patch


@dataclass(frozen=True)
class Appearance:
    name: str
    panel: Delivered
    marks: list[Element]
    """Those that stand for the group in a legend."""

    @property
    def boxes(self) -> list[Box]:
        return [Box.union(mark.box for mark in self.marks)]

    @property
    def repair(self) -> Patch:
        return {"chart.colors": None}

    def is_like(self, others: Sequence[Element]) -> bool:
        """A bar and a line are alike in their colour; two markers must also have one shape."""
        looks = [look_of(mark) for mark in (*self.marks, *others)]
        markers = {look.marker for look in looks if look.marker}
        return len({look.color for look in looks}) == 1 and len(markers) <= 1


def appearances(subject: PanelsSubject) -> list[Appearance]:
    found = []
    for panel, chart in subject.charts:
        groups = group_names(chart.plot, chart.spec)
        keyed = {(layer.role, layer.series) for layer in chart.plot.layers if layer.keyed}
        for index, name in enumerate(map(markup.plain, chart.plot.series)):
            marks = [x for x in chart.marks if x.series == index and (x.role, index) in keyed]
            if marks and name in groups:
                found.append(Appearance(name, panel, marks))
    return found
