"""What is known of a drawn chart, for its caption and its alt text."""

import re
from dataclasses import dataclass
from functools import cached_property, partial
from typing import TYPE_CHECKING

import numpy as np

from figures.core.evidence import Evidence
from figures.core.graphics.axes.title import Title, name_of, unit_of
from figures.core.graphics.text.prose import number, opening, readable, with_limits, with_unit
from figures.core.kinds.chart.claims import Values
from figures.core.kinds.chart.layers import Layer
from figures.core.kinds.chart.plot import Axis, Plot
from figures.core.kinds.chart.types import chart_type
from figures.core.spec.chart import Chart
from figures.core.spec.response import Statistic
from figures.core.tables.names.nouns import SUBJECT, Noun, noun_in
from figures.core.tables.sampling import Group

if TYPE_CHECKING:
    from figures.core.kinds.chart.chart_type import ChartType


@dataclass(frozen=True)
class Facts:
    chart: Chart
    plot: Plot
    evidence: Evidence

    @property
    def kind(self) -> "ChartType":
        return chart_type(self.chart.type)

    @cached_property
    def is_on_its_side(self) -> bool:
        """Whether what is measured runs across the page."""
        return self.plot.y.kind == "category" and self.plot.x.kind != "category"

    @property
    def along(self) -> Axis:
        return self.plot.y if self.is_on_its_side else self.plot.x

    @property
    def measured(self) -> Axis:
        return self.plot.x if self.is_on_its_side else self.plot.y

    @property
    def groups(self) -> list[str]:
        return [readable(name) for name in self.plot.series if name]

    @property
    def subject(self) -> Noun:
        return noun_in(self.chart.subject) or SUBJECT

    @property
    def has_one_value_per_category(self) -> bool:
        sampling = self.evidence.sampling
        if self.along.kind != "category" or sampling.aggregate or not sampling.marks:
            return False
        places = np.concatenate([each.x[~np.isnan(each.y)] for each in sampling.marks])
        return len(places) == len(np.unique(places.round())) == len(self.along.categories) > 1

    @property
    def shows_means(self) -> bool:
        return self.evidence.sampling.aggregate == "mean"

    @property
    def shows_every_value(self) -> bool:
        """As asked, or because the samples are small."""
        is_drawn = any(isinstance(layer.claim, Values) for layer in self.layers("points"))
        return is_drawn if self.chart.points is None else self.chart.points

    def called(self, group: str | None, *, opens: bool = False) -> str:
        """A group that is only a number reads as a result, unless it is said what it numbers."""
        named = self.evidence.sampling.groups.get(group, Group()).worded(
            partial(_numbered, title=self.plot.legend_title),
            partial(_numbered, title=self.along.title),
        )
        return opening(named) if opens and named != group else named

    def layers(self, *roles: str) -> list[Layer]:
        return [layer for layer in self.plot.layers if layer.role in roles]

    def named(self, *names: str) -> list[Statistic]:
        return [each for each in self.evidence.statistics if each.name in names]

    def value(self, name: str, group: str | None = None) -> float | None:
        return self._values.get((name, group))

    def estimate(self, name: str, group: str | None, unit: str | None = None) -> str | None:
        """With its 95% confidence interval, if that is known."""
        value, lower, upper = (self.value(name + end, group) for end in ("", "_lower", "_upper"))
        if value is None:
            return None
        if lower is not None and upper is not None:
            said, start, end = with_limits(value, lower, upper)
            return f"{with_unit(said, unit)} (95% CI {start} to {end})"
        is_open = lower is not None and name == "median"
        limits = f" (95% CI {number(lower or 0)} to not reached)" * is_open
        return with_unit(number(value), unit) + limits

    @cached_property
    def _values(self) -> dict[tuple[str, str | None], float]:
        return {(each.name, each.group): each.value for each in self.evidence.statistics}


def _numbered(name: str, title: Title) -> str:
    if not re.fullmatch(r"[-−]?[\d.,]+", name):
        return name
    return f"{name_of(title)} {with_unit(name, unit_of(title))}".strip()


def place_on(axis: Axis, value: float) -> str:
    """A value as the axis would name it, without its unit."""
    if axis.kind == "category":
        return readable(axis.categories[min(max(round(value), 0), len(axis.categories) - 1)])
    if axis.kind == "date":
        moment = str(np.datetime64(round(value * 1440), "m"))
        return moment.removesuffix("T00:00").replace("T", " ")
    return number(value)
