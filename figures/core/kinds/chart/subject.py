"""A drawn chart, as the gate sees it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from figures.core.graphics.geometry import Box
from figures.core.kinds.chart.coloring import as_painted
from figures.core.kinds.chart.drawing.turning import can_turn
from figures.core.kinds.chart.plot import Plot
from figures.core.qa.subject import Subject
from figures.core.scene.model import Element
from figures.core.spec.normalised import Patch


@dataclass(frozen=True)
class ChartSubject(Subject):
    kind = "chart"

    plot: Plot
    frame: Box
    """Where the layout put the axes, for aligning panels. Checks read them from the scene."""

    @cached_property
    def painted(self) -> Plot:
        """The plot with the series by which the scene's marks are numbered."""
        return as_painted(self.plot)

    @cached_property
    def marks(self) -> list[Element]:
        roles = {layer.role for layer in self.plot.layers} - {"point-label", "reference"}
        return [element for element in self.scene.elements if element.role in roles]

    @cached_property
    def series_marks(self) -> list[Element]:
        """The marks that a legend's keys stand for, in the order that they are painted."""
        keyed = {
            (x.role, x.series) for x in self.painted.layers if x.keyed and x.series is not None
        }
        return [mark for mark in self.marks if (mark.role, mark.series) in keyed]

    @property
    def labels(self) -> dict[str, tuple[str, str]]:
        axes = self.plot.axes.items()
        labels = {f"{prefix}-label": (axis.label_field, axis.title.text) for prefix, axis in axes}
        return labels | {"title": ("chart.title", self.plot.title)}

    @property
    def meant_texts(self) -> list[str]:
        plot = self.plot
        names = [plot.legend_title.text, *plot.series, *dict(plot.reference_labels)]
        categories = [name for axis in plot.axes.values() for name in axis.categories]
        return [*super().meant_texts, *names, *categories]

    @property
    def legend_repair(self) -> Patch | None:
        return {"chart.legend": "top"} if self.plot.has_keys else None

    @property
    def units(self) -> list[str]:
        return [axis.title.unit for axis in self.plot.axes.values() if axis.title.unit]

    @property
    def choices(self) -> Patch:
        return {axis.label_field: axis.title.text for axis in self.plot.axes.values()}

    def more_room(self, crowded: Sequence[Element]) -> Patch:
        chart, plot = self.spec.chart, self.plot
        roles = {element.role for element in crowded}
        if "legend-label" in roles and chart.legend not in {"auto", "bottom"}:
            return {"chart.legend": "auto"}
        if "x-tick-label" in roles and can_turn(plot, chart):
            return {"look.horizontal": True}
        return super().more_room(crowded)
