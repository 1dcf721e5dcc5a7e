"""Which of a table's rows stand behind each n, mark and test of a chart."""

from dataclasses import dataclass, field
from typing import Literal

from figures.core.arrays import Floats, Rows
from figures.core.spec.chart import Aggregate
from figures.core.tables import Column

MarkKind = Literal["value", "observation", "step", "bin", "binned"]
"""A `value` is the one bar or point at its x, and an `observation` one of a sample. A `step` is
the share that has not had the event, from its x on. The `binned` values are those in the `bin`s."""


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
    likely_subject: Column | None = None
    """With no `subject`: a column of animals, people or batches that repeats in a sample."""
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
