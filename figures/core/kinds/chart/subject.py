"""A drawn chart, as the gate sees it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from figures.core.evidence import Evidence
from figures.core.graphics.geometry import Box
from figures.core.kinds.chart.coloring import as_painted
from figures.core.kinds.chart.drawing.orientation import can_turn
from figures.core.kinds.chart.overlays import charts_of
from figures.core.kinds.chart.plot import Plot
from figures.core.qa.subject import Subject
from figures.core.scene.model import Element
from figures.core.spec.normalised import Patch, Spec
from figures.core.tables import Table


@dataclass(frozen=True)
class ChartSubject(Subject):
    kind = "chart"

    plot: Plot
    frame: Box
    """Around all the axes, for aligning panels. Checks read them from the scene."""
    table: Table
    request: Spec
    """As `spec`, but with the column names of `table`, which may have been reshaped."""
    frame_evidence: Sequence[Evidence] = ()

    @cached_property
    def parts(self) -> list["ChartSubject"]:
        """Each frame as a chart of its own, with the scene that serves it."""
        if len(self.plot.frames) == 1 and not self.plot.frames[0].facet:
            return [self]
        return [self._part(index) for index in range(len(self.plot.frames))]

    def _part(self, index: int) -> "ChartSubject":
        overlay = self.plot.frames[index].overlay
        spec, request = (
            each.patched({"chart": charts_of(each.chart)[0 if overlay is None else overlay + 1]})
            for each in (self.spec, self.request)
        )
        plot, evidence = self.plot.only(index), self.frame_evidence[index]
        part = replace(self, spec=spec, request=request, plot=plot, evidence=evidence)
        scene, painted = self.scene.of_frame(index), self.painted.only(index)
        vars(part).update(scene=scene, painted=painted, parts=[part])
        return part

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
