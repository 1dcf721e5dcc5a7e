"""One frame as a reader takes it: its axes, its facet, and each series with the table's values."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TypeVar

import numpy as np

from figures.core.arrays import Floats, Mask
from figures.core.graphics.text import markup
from figures.core.kinds.chart.claims import (
    Bins,
    Claim,
    Components,
    Cumulative,
    DensityCurve,
    Values,
)
from figures.core.kinds.chart.fidelity import samples
from figures.core.kinds.chart.fidelity.readback import read_axis
from figures.core.kinds.chart.fidelity.readouts import Expected
from figures.core.kinds.chart.fidelity.samples import Columns, Sample, matched, series_names
from figures.core.kinds.chart.fidelity.tracing import Marks, Tracer, Untrue
from figures.core.kinds.chart.subject import ChartSubject
from figures.core.scene.model import Element, Text

AnyClaim = TypeVar("AnyClaim", bound=Claim)
ON_THE_RIGHT = " (right axis)"


@dataclass(eq=False)
class Series:
    name: str
    """As markup."""
    group: str
    """The same, without the words that tell one of `chart.layers` from another."""
    claims: dict[str, Claim | None] = field(default_factory=dict)
    """By role."""
    elements: dict[str, list[Element]] = field(default_factory=dict)
    """By role."""
    read: set[str] = field(default_factory=set)
    """The roles whose marks have been compared with the table."""

    def has(self, role: str, kind: type[Claim] = Claim) -> bool:
        return isinstance(self.claims.get(role), kind)

    def claim(self, kind: type[AnyClaim]) -> AnyClaim | None:
        return next((each for each in self.claims.values() if isinstance(each, kind)), None)

    def peek(self, *roles: str) -> Marks:
        kind = roles[0].replace("-", " ").removesuffix("s") + ("es" if roles[0] == "box" else "s")
        name = f"{kind} of “{markup.plain(self.name)}”" if self.name else kind
        return Marks(name, [each for role in roles for each in self.elements.get(role, [])])

    def marks(self, role: str) -> Marks:
        """For comparing with the table."""
        self.read.add(role)
        return self.peek(role)


class ReadFrame:
    """Raises Unreadable, here or in any method, where the picture cannot be the table's."""

    def __init__(self, subject: ChartSubject, whole: ChartSubject) -> None:
        self.subject, self.whole = subject, whole
        self.chart, self.scene, plot = subject.request.chart, subject.scene, subject.plot
        self.facet, self.overlay = plot.frames[0].facet, plot.frames[0].overlay
        layers = whole.request.chart.layers
        self.side = "left" if self.overlay is None else layers[self.overlay].axis
        self.axes = {key: read_axis(self.scene, key, axis) for key, axis in plot.axes.items()}
        x, y = self.axes["x"], self.axes["y"]
        is_named_only_in_y = y.axis.kind == "category" and x.axis.kind != "category"
        is_turned = is_named_only_in_y or (x.axis.key == "y" and x.axis.kind != "category")
        along, up = (y, x) if is_turned else (x, y)
        self.tracer = Tracer(self.scene, along, up, is_turned, subject.page.font_size * 0.4)
        self.columns = Columns(self.chart, subject.table, along.axis)
        if any(isinstance(layer.claim, Components) for layer in plot.layers):
            self.columns.joint, self.columns.ys = self.columns.ys, []
        self.readouts: list[Expected] = []
        """What the plot has to print, as the checks of its marks work it out."""

    @cached_property
    def rows(self) -> Mask:
        """Those of the facet that its titles name."""
        rows, facet = np.ones(self.subject.table.row_count, dtype=bool), self.facet
        columns = list(filter(None, map(self.columns.names, self.chart.facet_columns)))
        titles = self.scene.find(Text, "facet-label")
        values = facet.values if facet else ()
        if not len(columns) == len(values) == len(titles):
            raise Untrue("A frame lacks the title of its facet.", [self.tracer.frame])
        for column, value in zip(columns, values, strict=True):
            words = (markup.squeezed(markup.plain(each)) for each in samples.spellings(value))
            # A number or a code comes with its column's name and unit. Lines break anywhere.
            names = "|".join(" ?".join(map(re.escape, each)) for each in words)
            pattern = rf"(.+ )?({names})([ \u00a0%°].*)?"
            if not (own := [text for text in titles if re.fullmatch(pattern, text.words)]):
                message = f"The frame of “{value}” is titled “{titles[0].words}”."
                raise Untrue(message, [text.box for text in titles])
            titles.remove(own[0])
            groups = column.categories()
            rows &= np.append(np.array(groups.names) == value, False)[groups.codes]
        return rows

    @cached_property
    def series(self) -> list[Series]:
        """In the order of their numbers. Marks that are coloured by category are one series."""
        plot = self.subject.plot
        is_lone = len(plot.series) < 2
        found: dict[int | None, Series] = {}
        for layer in plot.layers:
            if layer.role != "reference":
                number = None if is_lone else layer.series
                name = "".join(plot.series) if is_lone else ""
                name = name if number is None else plot.series[number]
                own = found.setdefault(number, Series(name, self._group_in(name)))
                own.claims[layer.role] = layer.claim
        for element in self.scene.elements:
            series = found.get(None if is_lone else element.series)
            if series and element.role in series.claims and not isinstance(element, Text):
                series.elements.setdefault(element.role, []).append(element)
        return [found[number] for number in sorted(found, key=lambda x: -1 if x is None else x)]

    def _group_in(self, name: str) -> str:
        if not self.whole.request.chart.layers:
            return name
        name = name.removesuffix(ON_THE_RIGHT) if self.side == "right" else name
        tag = self.subject.plot.frames[0].name
        is_lone = name == tag or (name == "All" and not self.columns.group)
        return "" if is_lone else name.removesuffix(f", {tag}")

    @cached_property
    def samples(self) -> list[Sample]:
        claims = [layer.claim for layer in self.subject.plot.layers]
        averages_x = self.tracer.along.axis.kind != "category" and any(
            isinstance(x, Bins | Cumulative | DensityCurve)
            or (isinstance(x, Values) and x.averages_x)
            for x in claims
        )
        found = list(self.columns.samples(self.rows, averages_x=averages_x))
        if any(isinstance(each, Bins) for each in claims):
            found = list(filter(self._has_a_bar, found))
        for sample in found:
            if self.columns.x and np.isnan(sample.x).any():
                name = self.columns.x.categories().texts()[sample.rows[np.isnan(sample.x)][0]]
                raise Untrue(f"The table has values for “{name}”, which the axis lacks.", [])
        return found

    @cached_property
    def values(self) -> dict[Series, Sample]:
        """The table's values for each series, found by its name."""
        found, needs_column = self.samples, len(self.columns.ys) > 1
        if self.columns.x is None and self.tracer.along.axis.kind == "category":
            found, needs_column = list(self._at_categories()), False
        names = [series.group for series in self.series]
        wanted = [series_names(each, needs_column=needs_column) for each in found]
        places = matched(names, wanted)
        if extra := [series for at, series in enumerate(self.series) if at not in places]:
            boxes = [each.box for own in extra[0].elements.values() for each in own]
            raise Untrue(f"The table has no values for “{markup.plain(extra[0].name)}”.", boxes)
        return {self.series[at]: found[places.index(at)] for at in sorted(places)}

    def claiming(self, kind: type[AnyClaim]) -> Iterator[tuple[Series, Sample, AnyClaim]]:
        for series, sample in self.values.items():
            if claim := series.claim(kind):
                yield series, sample, claim

    def is_told(self, kind: str, count: int | None = None) -> bool:
        """Whether the caption is given a cause for rows that are not drawn."""
        caveats = [*self.subject.evidence.caveats, *self.whole.evidence.caveats]
        return any(each.kind == kind and count in (None, each.count) for each in caveats)

    def counted(self, sample: Sample) -> tuple[Floats, Floats]:
        """A distribution's values, and how many each stands for: with an x, y holds that."""
        return (sample.x, sample.y) if self.columns.x else (sample.y, np.ones(len(sample.y)))

    def _has_a_bar(self, sample: Sample) -> bool:
        values, counts = self.counted(sample)
        if isinstance(edges := self.chart.bins, list) and self.is_told("cut_off"):
            counts = counts[(values >= edges[0]) & (values <= edges[-1])]
        return bool(counts.any())

    def _at_categories(self) -> Iterator[Sample]:
        """With no x, the axis names the y columns, the groups, or both."""
        seen, found = self.tracer.along.axis.categories, self.samples
        if self.columns.group and len(self.columns.ys) > 1 and any(x.group for x in self.series):
            for group in dict.fromkeys(each.group for each in found):
                own = [each for each in found if each.group == group]
                yield samples.merged(own, matched(seen, [samples.names_of(x.column) for x in own]))
        else:
            needs_column = len(self.columns.ys) > 1
            wanted = [series_names(each, needs_column=needs_column) for each in found]
            yield replace(samples.merged(found, matched(seen, wanted)), group=None)
