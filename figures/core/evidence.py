"""What was done to a figure's input on its way to the picture."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from figures.core.spec.response import Statistic
from figures.core.stats.comparing import Comparison, Correction
from figures.core.tables.caveats import Caveat
from figures.core.tables.plotted import Plotted
from figures.core.tables.sampling import Group, Sampling


@dataclass(frozen=True)
class TestResult:
    """One test of a chart. Its statistics, its note and its caption are written from this."""

    group: Group
    test: Comparison
    correction: Correction | None = None
    is_overall: bool = False
    """Whether it is of all the groups at once. Its group then names the factor or factors."""
    outcome: str = ""
    """What the odds and the percentages of a test of counts are of."""

    @property
    def p(self) -> float:
        """As it is printed."""
        return (self.correction or self.test).p


@dataclass(frozen=True)
class Evidence:
    """What was done to the input on its way to the picture."""

    notes: list[str] = field(default_factory=list)
    statistics: list[Statistic] = field(default_factory=list)
    source_data: Callable[[], bytes] | None = None
    """Writes the CSV of what is drawn."""
    generation: dict[str, Any] | None = None
    """How an image model made the picture, or a part of it; None if none did."""
    caveats: list[Caveat] = field(default_factory=list)
    sampling: Sampling = field(default_factory=Sampling)
    plotted: Plotted | None = None
    filtered: dict[str, Callable[[], dict[str, bool]]] = field(default_factory=dict)
    """As `Table.filtered`."""
    tests: list[TestResult] = field(default_factory=list)
