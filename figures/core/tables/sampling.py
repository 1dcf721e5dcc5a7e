"""Which of a table's rows stand behind each n, mark and test of a chart."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

from figures.core.arrays import Floats, Rows
from figures.core.spec.chart import Aggregate
from figures.core.tables import Column

MarkKind = Literal["value", "observation", "step", "bin", "binned"]
"""A `value` is the one bar or point at its x, and an `observation` one of a sample. A `step` is
the share that has not had the event, from its x on. The `binned` values are those in the `bin`s."""
Unit = Literal["rows", "subjects", "estimates", "cells"]


@dataclass(frozen=True)
class Group:
    """What a statistic is of, in plain text. With no names it is the whole chart."""

    series: str = ""
    category: str = ""
    against: "Group | None" = None
    """What a test compares it with."""
    frame: tuple[str, ...] = ()
    """The names of its facet and its layer."""

    @property
    def label(self) -> str | None:
        """Its name in the statistics. Never split it: a name may hold a comma or "vs"."""
        return self.worded() or None

    @property
    def names(self) -> list[str]:
        own = [*self.frame, self.series, self.category]
        others = self.against.names if self.against else []
        return [*filter(None, own), *(x for x in others if x not in own)]

    def worded(
        self, series: Callable[[str], str] = str, category: Callable[[str], str] = str
    ) -> str:
        """What both sides of a comparison share is said once."""
        parts, other = [series(self.series), category(self.category)], self.against
        if other and other.category == self.category:
            parts[0] += f" vs {series(other.series)}"
        elif other and other.series == self.series:
            parts[1] += f" vs {category(other.category)}"
        elif other:
            parts[1] += f" vs {other.worded(series, category)}"
        return ", ".join(filter(None, [*self.frame, *parts]))


@dataclass(frozen=True, eq=False)
class Tested:
    """What a test or a fit took from one group."""

    group: str | None
    rows: Rows
    n: int
    """How many independent values it took them for."""


@dataclass(frozen=True, eq=False)
class Marks:
    """The values that one series shows, in the numbers of its axes. They are never stacked."""

    series: str
    x: Floats
    """Along the categories or the time, whichever way the chart is turned."""
    y: Floats
    kind: MarkKind = "value"
    ends: Floats | None = None
    """Where each bin ends, if `x` is where it starts."""


@dataclass(eq=False)
class Sampling:
    """Where a subject's rows were averaged, the first of them stands for them all."""

    subject: Column | None = None
    unit: Unit = "rows"
    """What each n counts."""
    groups: dict[str | None, Group] = field(default_factory=dict)
    """Each group of the statistics, by its label."""
    individuals: list[Column] = field(default_factory=list)
    """The unused columns that tell animals, people or batches apart."""
    drawn: dict[str | None, Rows] = field(default_factory=dict)
    """The rows of each group that has an n, by its name in the statistics."""
    summarised: set[str | None] = field(default_factory=set)
    """The groups that are drawn as one mark, such as a mean or a box."""
    marks: list[Marks] = field(default_factory=list)
    tested: list[Tested] = field(default_factory=list)
    aggregate: Aggregate | None = None
    """How rows that share a mark were combined, if any were."""
    sizes: list[int] = field(default_factory=list)
    """How many values each of those marks combines."""
    are_proportions: bool = False
    """Whether the values are all 0 or 1, and their intervals those of proportions."""
    is_path: bool = False
    """Whether a line follows the order of the rows."""
    is_fitted_by_subject: bool = False
    is_pooled_on_logarithms: bool = False
    are_p_values_adjusted: bool = False
    """Of those that the table gives."""
    are_totals_counts: bool = False
    """Whether the totals of stacks that are scaled to 100% are counts, and not sums."""
