"""The values that a figure shows, as a table that a caption can be checked against."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from pydantic import Field

from proofplate.schema import Schema

FACET, SERIES, X = range(3)
"""The dimensions of a figure, by their place in `Value.names` and `Shown.dimensions`."""


class Value(NamedTuple):
    quantity: str
    """The name of a statistic, or `mark` for the height of a bar, a point or a cell."""
    value: float
    names: tuple[str, ...] = ()
    """Its groups. A mark has one for each dimension, which may be empty."""
    unit: str = ""


class Scale(Schema):
    name: str = ""
    unit: str = ""


class Shown(Schema):
    """One measure of a figure. A chart with a second y axis has two."""

    measure: Scale = Scale()
    dimensions: tuple[Scale, Scale, Scale] = (Scale(), Scale(), Scale())
    values: list[Value] = []
    """Beyond the figure's statistics: its marks, in the order of x, and their summaries."""
    x_range: tuple[float, float] | None = None
    """If x is a scale of numbers or dates, and not of categories."""
    has_log_axis: bool | None = None
    has_intervals: bool = False
    """Whether a standard error is drawn as the confidence interval that it implies."""
    has_outliers: bool = False
    """Whether any value lies beyond the whiskers."""
    centres: dict[str, str] = {}
    """Whether each sort of mark (`bar`, `line`, `box`) is a `mean` or a `median`."""
    counts: Mapping[str, Callable[[], list[Value]]] = Field({}, exclude=True)
    """By a column's name, counts its different values in each group. "" counts the rows."""
