"""A file for each chart type, named as a request names it, with one subclass of `ChartType`."""

from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING

from figures.core.spec.chart import TYPE_NAMES

if TYPE_CHECKING:
    from figures.core.kinds.chart.chart_type import ChartType


@cache
def chart_type(name: str | None) -> "ChartType":
    """Loaded when first asked for. Any other name, or none, gives a type with no traits."""
    from figures.core.kinds.chart.chart_type import ChartType

    if name not in TYPE_NAMES:
        return ChartType()
    module = import_module(f"{__name__}.{name}")
    (found,) = (each for each in ChartType.__subclasses__() if each.__module__ == module.__name__)
    return found()


def all_types() -> "list[ChartType]":
    return sorted(map(chart_type, TYPE_NAMES), key=lambda kind: kind.rank)
