"""What a text file or a workbook holds, before the table in it has been found."""

from dataclasses import dataclass

from figures.tables.grid import Grid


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

    @property
    def place(self) -> str:
        return "row" if self.is_workbook else "line"
