"""Writes docs/chart-types.md from the types' own classes: `make docs`."""

from collections.abc import Iterable

from pydantic.alias_generators import to_camel

from figures.core.kinds.chart.chart_type import COMMON, ChartType
from figures.core.kinds.chart.types import all_types
from figures.core.spec.chart import Chart

_INTRODUCTION = """\
# Chart types

<!-- Written by `make docs` from the classes of the chart types. -->

[Charts](charts.md) explains the keys. Every type takes
{common}.
A key that a type does not take is refused.

| `type` | Draws | Also takes |
|---|---|---|"""


def manual_page() -> str:
    rows = (f"| `{kind.name}` | {kind.summary} | {_options(kind)} |" for kind in all_types())
    return "\n".join(
        [_INTRODUCTION.format(common=", ".join(_keys(COMMON - {"type"}).values())), *rows]
    )


def _options(kind: ChartType) -> str:
    return ", ".join(
        f"{key} ({', '.join(kind.choices[option])})" if option in kind.choices else key
        for option, key in _keys(kind.options).items()
    )


def _keys(options: Iterable[str]) -> dict[str, str]:
    """As a request writes them, in the order of its schema."""
    return {
        name: f"`{to_camel(name)}`" for name in sorted(options, key=[*Chart.model_fields].index)
    }


if __name__ == "__main__":
    print(manual_page())
