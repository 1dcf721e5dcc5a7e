"""What a text file or a workbook holds, before the table in it has been found."""

from dataclasses import dataclass, field

from figures.core.tables.caveats import Caveat
from figures.core.tables.files.grid import Grid


@dataclass(frozen=True)
class Sheet:
    grid: Grid
    notes: list[str]
    is_workbook: bool = False
    separator: str | None = None
    is_spaced: bool = False
    """Whether spaces separate the cells, so that an empty one leaves no trace."""
    ends_mid_line: bool = False
    commented_names: list[str] | None = None
    """The cells of the last comment above the table, which may be its header."""
    name: str | None = None
    names: list[str] = field(default_factory=list)
    """Of all the workbook's sheets."""
    left: int = 0
    """How many columns lie to the left of the grid's first."""
    caveats: dict[str, Caveat] = field(default_factory=dict)
    """By the name of the column that each concerns."""
    header_rows: int | None = None
    """Set if the format itself says that the grid is one table, under so many rows of names."""
    groups: list[str] = field(default_factory=list)
    """The names of columns that the format says are groups, each with its replicates."""
    implied: dict[str, str] = field(default_factory=dict)
    """What the format says of a chart: its `type`, or its `subject`."""
    hidden_lines: list[int] = field(default_factory=list)
    is_transposed: bool = False

    @property
    def place(self) -> str:
        if self.is_transposed:
            return "column"
        return "row" if self.is_workbook else "line"
