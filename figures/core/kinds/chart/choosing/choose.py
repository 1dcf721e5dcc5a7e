"""Fills in the chart type and columns that a request leaves open, and says why."""

from collections.abc import Callable

from figures.core.kinds.chart.chart_type import ChartType
from figures.core.kinds.chart.choosing.roles import COLUMN_OPTIONS
from figures.core.kinds.chart.choosing.shape import Reason, Shape
from figures.core.kinds.chart.reading.tabled_means import with_own_spread
from figures.core.kinds.chart.reading.wide_tables import with_families
from figures.core.kinds.chart.types import all_types, chart_type
from figures.core.spec.chart import Chart
from figures.core.spec.normalised import Spec
from figures.core.tables import Table
from proofplate.errors import Refusal


def complete_chart(spec: Spec, table: Table) -> tuple[Chart, str | None]:
    """The chart with its type and columns set, and the reason if anything was chosen."""
    chart, reason = (spec.chart, "") if spec.chart.type else _with_implied_type(spec.chart, table)
    kind = chart_type(chart.type)
    if spec.data.series:
        columns = kind.series_columns(spec.data).items()
        chart = chart.model_copy(
            update={role: x for role, x in columns if not getattr(chart, role)}
        )
    given = chart
    chart = kind.with_columns(with_own_spread(with_families(chart, table), table), table)
    if chart.type is None:
        chart, reason = _with_suitable_type(chart, table)
    subject = table.implied.get("subject")
    if subject and table.has(subject) and subject not in {chart.x, chart.group}:
        chart = chart.model_copy(update={"subject": chart.subject or subject})
    is_logged = chart.x_scale is None and _suits_a_log_x(chart, table)
    if is_logged:
        chart = chart.model_copy(update={"x_scale": "log"})
    picked = [
        f"{option} = {', '.join(chart.y_columns) if option == 'y' else getattr(chart, option)}"
        for option in ("x", "y", *COLUMN_OPTIONS[1:])
        if getattr(chart, option) and not getattr(given, option)
    ]
    sentences = [
        f"No chart type was given; {chart.type} was chosen because {reason}." if reason else "",
        f"Columns chosen from the table: {'; '.join(picked)}." if picked else "",
        "The x axis is logarithmic; chart.xScale can say otherwise." if is_logged else "",
    ]
    return chart, " ".join(filter(None, sentences)) or None


def _with_implied_type(chart: Chart, table: Table) -> tuple[Chart, str]:
    chosen, reason = _with_weightiest(chart, lambda kind: kind.implied_by(chart, table))
    if not (reason or chart.y) and (name := table.implied.get("type")):
        return chart.model_copy(update={"type": name}), f"the file holds a {name} table"
    return chosen, reason


def _with_suitable_type(chart: Chart, table: Table) -> tuple[Chart, str]:
    shape = Shape(chart, table)
    chosen, reason = _with_weightiest(chart, lambda kind: kind.suits(shape))
    if not reason:
        raise Refusal(
            f"Both {shape.x and shape.x.name!r} and {shape.ys[0].name!r} hold text, so there is "
            "nothing to measure.",
            field="chart.y",
            suggestion="Name a column of numbers; or give only x and group, to count rows.",
        )
    return chosen, reason


def _with_weightiest(chart: Chart, ask: Callable[[ChartType], Reason | None]) -> tuple[Chart, str]:
    reasons = {kind.name: reason for kind in all_types() if (reason := ask(kind))}
    if not reasons:
        return chart, ""
    name = max(reasons, key=lambda name: reasons[name].weight)
    return chart.model_copy(update={"type": name}), reasons[name].text


def _suits_a_log_x(chart: Chart, table: Table) -> bool:
    x = table.column(chart.x, "chart.x") if chart.x else None
    if x is None or x.kind != "number" or x.holds_names:
        return False
    return chart_type(chart.type).suits_a_log_x(chart, table, x)
