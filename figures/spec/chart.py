"""The `chart` part of a request: which columns to draw, and how."""

from typing import Annotated, Literal

from pydantic import Field, StrictFloat, StrictInt, StrictStr

from proofplate.schema import Schema

ChartType = Literal["line", "scatter", "bar", "histogram", "box", "heatmap"]
Scale = Literal["linear", "log"]
LegendPlace = Literal[
    "auto",
    "top",
    "bottom",
    "right",
    "upper left",
    "upper right",
    "lower left",
    "lower right",
    "none",
]
Label = Annotated[str, Field(max_length=500)]
# A string is a date, for a date axis.
Position = StrictInt | StrictFloat | StrictStr
Range = Annotated[list[Position | None], Field(min_length=2, max_length=2)]


class ReferenceLine(Schema):
    """A rule across the plot, at a value of `x` or of `y`."""

    x: Position | None = None
    y: Position | None = None
    label: Label | None = None


class Chart(Schema):
    type: ChartType | None = None
    """Chosen from the data when absent."""

    x: str | None = None
    y: str | Annotated[list[str], Field(min_length=1)] | None = None
    """One column, or several to draw as series (for a heatmap, the columns of a wide table)."""
    group: str | None = None
    """The column that splits rows into series."""
    size: str | None = None
    """Scatter: the column that sets each marker's area."""
    label: str | None = None
    """Scatter: the column whose text is written beside each point."""
    value: str | None = None
    """Heatmap: the column that sets each cell's colour."""
    error_column: str | None = None
    """The column that holds each row's ± error."""
    se: str | None = None
    """The column that holds each row's standard error."""
    lower: str | None = None
    upper: str | None = None

    title: Label | None = None
    x_label: Label | None = None
    y_label: Label | None = None
    value_label: Label | None = None
    x_scale: Scale = "linear"
    y_scale: Scale = "linear"
    x_range: Range | None = None
    """The axis's ends; null leaves an end to the data."""
    y_range: Range | None = None
    legend: LegendPlace = "auto"
    colors: list[str] | dict[str, str] | str | None = None
    """Colours in series order, or by series name; for a heatmap, a matplotlib colour map."""
    color_center: Annotated[float, Field(ge=-1e150, le=1e150)] | None = None
    """Heatmap: the value at the middle of a diverging colour map."""
    reference_lines: Annotated[list[ReferenceLine], Field(max_length=20)] = []
    stacked: bool = False
    bins: (
        Annotated[StrictInt, Field(ge=1, le=1000)]
        | Annotated[list[float], Field(min_length=2, max_length=1001)]
        | None
    ) = None
    """Histogram: how many bins, or their exact edges."""
    points: bool | None = None
    """Whether to draw each observation on a bar, box or line chart."""

    error: Literal["sd", "sem", "ci95"] | None = None
    """Draws the mean of the rows at each x, with this spread."""
    fit: Literal["linear"] | None = None
    """Scatter: a least-squares line for each series, with its 95% confidence band."""

    @property
    def y_columns(self) -> list[str]:
        return [self.y] if isinstance(self.y, str) else list(self.y or [])
