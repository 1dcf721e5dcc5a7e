"""The `data` part of a request: where the table is, how to read it and how to shape it."""

from typing import Annotated, Any, Literal, Self
from uuid import UUID

from pydantic import (
    BeforeValidator,
    Field,
    StrictBool,
    StrictFloat,
    StrictInt,
    StrictStr,
    model_validator,
)

from proofplate import limits
from proofplate.schema import Schema

Value = StrictBool | StrictInt | StrictFloat | StrictStr
Cell = Value | None


def _few_enough(rows: Any) -> Any:
    if isinstance(rows, list):
        limits.ROWS.enforce(len(rows), "The table", field="data")
    return rows


# Counted before they are copied.
Cells = Annotated[list[Cell], BeforeValidator(_few_enough)]
Rows = Annotated[list[dict[str, Cell]], BeforeValidator(_few_enough)]


class Series(Schema):
    """Either `values`, one for each of `data.labels`, or paired `x` and `y`."""

    name: str = ""
    values: Cells | None = None
    x: Cells | None = None
    y: Cells | None = None

    @model_validator(mode="after")
    def _has_one_form(self) -> Self:
        given = (self.values is not None, self.x is not None, self.y is not None)
        if given not in {(True, False, False), (False, True, True)}:
            raise ValueError("A series needs either `values`, or both `x` and `y`")
        return self


class Bounds(Schema):
    """Keeps rows from `min` to `max`, both included."""

    min: Value | None = None
    max: Value | None = None


class Reading(Schema):
    """Overrides for a file that cannot be understood by itself."""

    sheet: StrictStr | StrictInt | None = None
    """A workbook's sheet, by name or counted from 1."""
    range: Annotated[str, Field(max_length=40)] | None = None
    """The cells or lines of the table, as `A3:F20` or `3:20`; `all` joins a sheet's tables."""
    transpose: bool = False
    """Whether the names run down the first column, with one observation in each other column."""
    encoding: Annotated[str, Field(max_length=40)] | None = None
    """A text file's character encoding, such as `windows-1250`."""
    separator: Annotated[str, Field(min_length=1, max_length=10)] | None = None
    """The character between a text file's cells."""
    header_row: Annotated[int, Field(ge=0)] | None = None
    """The line that holds the column names, counted from 1; 0 if there is none."""
    header_rows: Annotated[int, Field(ge=1, le=6)] | None = None
    """How many rows the header takes, from its first."""
    replicates: bool | None = None
    """Whether columns that share a name or a heading are replicates of one measurement."""
    summary_rows: Literal["keep", "omit"] | None = None
    """What becomes of rows such as Total and Mean. By default, those that add up are left out."""
    columns: list[str] | None = None
    """Column names, where the file's are unusable."""
    missing: list[Value] = []
    """Further markers of a missing value."""
    not_missing: list[Value] = []
    """Cells that are values, though they look like marks of a missing one, such as `NA` or 999."""
    below_detection: StrictInt | StrictFloat | Literal["omit", "limit", "half_limit"] | None = None
    """What a cell such as `ND` or `<0.5` counts as."""
    above_range: StrictInt | StrictFloat | Literal["omit", "limit"] | None = None
    """What a cell such as `>1000` or `OVRFLW` counts as."""
    decimal: Literal[".", ","] | None = None
    """The decimal mark, for numbers such as 1,234 that could be read either way."""
    date_order: Literal["day", "month"] | None = None
    """Which comes first in dates such as 01/02/2024."""


class Data(Reading):
    file: str | None = None
    """A table's path, relative to the request. Commands only."""
    dataset: UUID | None = None
    """The id of an uploaded table."""
    rows: Rows | None = None
    series: list[Series] = []
    labels: Cells = []
    units: dict[str, str] = {}
    """A unit, or `unitless`, by column name or for `x`, `y` or `value`."""
    where: dict[str, Cell | list[Cell] | Bounds] = {}
    """Keeps the rows whose column has this value, one of these values, or lies in this range."""
    fill_down: list[str] | None = None
    """Columns whose empty cells mean the same as the cell above."""
    independent: bool = False
    """Whether rows that share a mouse, cage or patient may each count in a test or an error bar."""
    rename: dict[str, dict[str, str]] = {}
    """New names for a column's values, as `{column: {old: new}}`."""
    order: dict[str, list[Value]] = {}
    """The order in which a column's values are drawn."""
    metadata: dict[str, Any] = {}
    """Anything of your own. It is kept in the sidecar."""

    @model_validator(mode="after")
    def _has_one_source(self) -> Self:
        sources = {
            "file": self.file is not None,
            "dataset": self.dataset is not None,
            "rows": self.rows is not None,
            "series": bool(self.series),
        }
        given = [name for name, is_given in sources.items() if is_given]
        if len(given) > 1:
            raise ValueError(f"Give one source of data, not {' and '.join(given)}")
        return self
