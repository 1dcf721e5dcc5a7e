"""What a chart type looks at to say whether it suits a request that names none."""

from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

from figures.core.spec.chart import Chart
from figures.core.tables import Table
from figures.core.tables.traits import combinations, is_key


class Weight(IntEnum):
    """Of the types that give a reason, the one with the most weight is chosen."""

    LAST_RESORT = 0
    USUAL = 1
    LIKELY = 2
    CERTAIN = 3


@dataclass(frozen=True)
class Reason:
    weight: Weight
    text: str
    """It follows "because"."""


class Shape:
    """The kinds of the columns that a chart names."""

    def __init__(self, chart: Chart, table: Table) -> None:
        self.chart, self.table = chart, table
        self.x = x = table.column(chart.x, "chart.x") if chart.x else None
        self.ys = ys = [table.column(name, "chart.y") for name in chart.y_columns]
        self.groups = [table.column(chart.group, "chart.group")] if chart.group else []
        self.facets = [table.column(name, "chart.facet") for name in chart.facet_columns]
        families = [family for name in chart.y_columns if (family := table.family(name))]
        self.has_tabled_means = x is None and any(each.kind == "summary" for each in families)
        self.depth = max((len(f.members) for f in families if f.kind != "summary"), default=1)
        """How many replicates stand side by side in a row."""
        self.is_wide = x is None and len(ys) > 1
        """Each column of `y` is a sample."""
        named = [x, *ys[:1]] if x else ys
        self.lone = named[0] if len(named) == 1 else None
        """The only column, if there is nothing to plot it against."""
        names = [column for column in named if column.holds_names]
        self.names = names[0] if x and ys and len(names) == 1 else None
        """The column of names, if the other holds numbers."""
        self.steps = x if x and ys and not names else None
        """`x`, if both hold numbers."""

    @cached_property
    def is_one_value_each(self) -> bool:
        """Whether each series has one value for each name or step."""
        along = self.names or self.steps
        return (
            along is not None
            and self.depth == 1
            and is_key([along, *self.groups, *self.facets], self.table)
        )

    @cached_property
    def values_per_name(self) -> float:
        """How many a series has, on average."""
        assert self.names
        places = combinations([self.names, *self.groups], self.table)
        return self.table.row_count * self.depth / max(places, 1)
