"""Options that a change leaves with nothing to act on, such as a fit once a scatter is bars."""

from collections.abc import Container

from pydantic.alias_generators import to_camel

from figures.core.kinds.chart.types import chart_type
from figures.core.spec.chart import Chart
from figures.core.spec.request import FigureRequest

_DEFAULTS = Chart()


def drop_leftovers(
    before: FigureRequest, after: FigureRequest, asked: Container[str]
) -> FigureRequest:
    """The keys that the change itself `asked` for stay, to be refused if they cannot be done."""
    names = [x for x in _leftovers(before.chart, after.chart) if to_camel(x) not in asked]
    chart = after.chart.model_copy(update={name: getattr(_DEFAULTS, name) for name in names})
    return after.model_copy(update={"chart": chart})


def leftover_notes(before: FigureRequest, after: FigureRequest) -> list[str]:
    """Names what `drop_leftovers` took out between two versions."""
    changed = {name: getattr(after.chart, name) for name in ("type", "compare")}
    names = _leftovers(before.chart, before.chart.model_copy(update=changed))
    gone = [
        f"chart.{to_camel(x)}" for x in names if getattr(after.chart, x) == getattr(_DEFAULTS, x)
    ]
    return [f"Dropped, because the chart now has no use for it: {', '.join(gone)}."] * bool(gone)


def _leftovers(before: Chart, after: Chart) -> list[str]:
    from figures.core.kinds.chart.options import OF_A_TEST, unused_options

    names = []
    if after.type and after.type != before.type:
        names += unused_options(after)
        old = chart_type(before.type)
        if chart_type(after.type).has_categories and (old.joins_points or old.plots_rows):
            names += ["x_scale", "x_range"]
    if before.compare and (not after.compare or "compare" in names):
        names += OF_A_TEST
    elif before.compare != after.compare:
        names += ["posthoc"]
    return [x for x in dict.fromkeys(names) if getattr(after, x) != getattr(_DEFAULTS, x)]
