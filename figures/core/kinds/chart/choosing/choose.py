"""Fills in the chart type and columns that a request leaves open, and says why."""

import re

import numpy as np

from figures.core.graphics.text import markup
from figures.core.kinds.chart.choosing import roles
from figures.core.kinds.chart.choosing.open_measure import measure_for
from figures.core.kinds.chart.reading.logarithms import names_a_logarithm, why_ratios
from figures.core.kinds.chart.reading.tabled_means import with_own_spread
from figures.core.kinds.chart.reading.wide_tables import with_families
from figures.core.spec.chart import Chart, ChartType
from figures.core.spec.normalised import Spec
from figures.core.tables import Column, Table
from figures.core.tables.traits import combinations, distinct, is_key, is_row_number, is_time
from proofplate.errors import Refusal

_FEW_GROUPS = range(2, 8)
_FEWEST_IN_A_BOX = 5
_A_TIME = re.compile(
    r"(?i)(?:day|week|month|year|hour|visit)[ _]?\d+|\d+ ?(?:min|h|d|days?|weeks?)"
)
_WIDE_DOSES = 20
"""The ratio of the highest to the lowest, beyond which a linear axis crowds the low ones."""


def complete_chart(spec: Spec, table: Table) -> tuple[Chart, str | None]:
    """The chart with its type and columns set, and the reason if anything was chosen."""
    reason = ""
    if spec.chart.type is None and (implied := roles.implied_type(spec.chart, table)):
        spec, reason = spec.patched({"chart.type": implied[0]}), implied[1]
    if table.implied.get("type") == "survival" and not (spec.chart.type or spec.chart.y):
        spec, reason = spec.patched({"chart.type": "survival"}), "the file holds a survival table"
    chart = given = _for_series(spec) if spec.data.series else spec.chart
    chart = with_own_spread(with_families(chart, table), table)
    if chart.type in roles.CHOOSERS:
        chart = roles.with_roles(chart, table)
    elif not _has_columns(chart):
        chart = _with_columns(chart, table)
    if chart.type is None:
        kind, reason = _type_for(chart, table)
        chart = chart.model_copy(update={"type": kind})
    if chart.type == "histogram" and spec.data.series and not spec.chart.x:
        chart = chart.model_copy(update={"x": None})
    subject = table.implied.get("subject")
    if subject and table.has(subject) and subject not in {chart.x, chart.group}:
        chart = chart.model_copy(update={"subject": chart.subject or subject})
    is_logged = chart.x_scale is None and _suits_a_log_axis(chart, table)
    if is_logged:
        chart = chart.model_copy(update={"x_scale": "log"})
    picked = [
        f"{option} = {', '.join(chart.y_columns) if option == 'y' else getattr(chart, option)}"
        for option in ("x", "y", *roles.COLUMN_OPTIONS[1:])
        if getattr(chart, option) and not getattr(given, option)
    ]
    sentences = [
        f"No chart type was given; {chart.type} was chosen because {reason}." if reason else "",
        f"Columns chosen from the table: {'; '.join(picked)}." if picked else "",
        "The x axis is logarithmic; chart.xScale can say otherwise." if is_logged else "",
    ]
    return chart, " ".join(filter(None, sentences)) or None


def _suits_a_log_axis(chart: Chart, table: Table) -> bool:
    x = table.column(chart.x, "chart.x") if chart.x else None
    if x is None or x.kind != "number" or x.holds_names:
        return False
    if chart.type == "forest":
        return bool(why_ratios(chart, table, x, chart.x_label))
    if (chart.type, chart.fit) != ("scatter", "logistic4"):
        return False
    label = markup.plain(chart.x_label or "") or x.label
    doses = x.numbers("chart.x")[~x.missing]
    given = doses[doses > 0]
    if not len(given) or doses.min() < 0 or any(map(names_a_logarithm, (label, x.label))):
        return False
    return bool(given.max() > given.min() * _WIDE_DOSES)


def _for_series(spec: Spec) -> Chart:
    columns = {"x": "x", "y": "y", "group": "series" if len(spec.data.series) > 1 else None}
    if spec.chart.type == "heatmap":
        columns = {"x": "x", "y": "series", "value": "y"}
    elif (
        spec.chart.type in {"box", "violin"}
        and not spec.data.labels
        and spec.data.series[0].x is None
    ):
        columns = {"x": "series", "y": "y"}
    open_columns = {key: name for key, name in columns.items() if not getattr(spec.chart, key)}
    return spec.chart.model_copy(update=open_columns)


def _has_columns(chart: Chart) -> bool:
    if chart.type in {"line", "scatter", "heatmap"}:
        return bool(chart.x and chart.y)
    if chart.type in {"box", "violin"}:
        return bool(chart.y)
    return bool(chart.x or chart.y)


def _with_columns(chart: Chart, table: Table) -> Chart:
    named = [*(getattr(chart, option) for option in roles.COLUMN_OPTIONS), *chart.y_columns]
    taken = {table.column(name, "chart").name for name in named if name}
    free = [c for c in table.columns if c.name not in taken and not c.missing.all()]
    # A matrix is labelled by its row names, whatever their column is called.
    is_matrix = chart.type == "heatmap" and sum(column.holds_names for column in free) == 1
    free = [c for c in free if not is_row_number(c) or (is_matrix and c.holds_names)] or free
    names = [column for column in free if column.holds_names]
    times = [column for column in free if is_time(column)]
    numbers = [c for c in free if c.kind != "date" and not c.holds_names and not is_time(c)]
    # A column with a unit or many values is more likely a measurement than a code.
    numbers.sort(key=lambda column: (column.unit is None, distinct(column) < 5))
    groups = [column for column in names if distinct(column) in _FEW_GROUPS]

    if chart.type == "heatmap":
        x = chart.x or _first(names + times + numbers)
        measures = [column.name for column in numbers if column.name != x]
        rows = _first([column for column in names + times if column.name != x])
        if chart.y or not (rows and measures):
            return chart.model_copy(update={"x": x, "y": chart.y or measures or None})
        return chart.model_copy(update={"x": x, "y": rows, "value": chart.value or measures[0]})
    if chart.type == "histogram":
        return chart.model_copy(update={"x": _first(numbers + times)})

    if chart.type in {"bar", "box", "violin"}:
        candidates = names + times + numbers if chart.type == "bar" else groups + names + times
    elif chart.type is None:
        timed = [time for time in times if distinct(time) > 4 or is_key([time], table)]
        keys = [column for column in names if is_key([column], table) and table.row_count <= 60]
        varied = [column for column in numbers if distinct(column) >= 5]
        candidates = timed + keys + (numbers if len(varied) > 1 else groups + names + numbers)
    else:
        candidates = times + numbers + names if chart.type == "line" else numbers + times + names
    if not chart.y and len(numbers) > 1 and candidates[:1] == numbers[:1]:
        candidates = sorted(numbers[:2], key=lambda column: not _is_replicated(column, table))
    are_times = len(chart.y_columns) > 1 and all(map(_A_TIME.fullmatch, chart.y_columns))
    has_axis = chart.x or any(c.unit or is_time(c) for c in candidates[:1])
    if chart.type == "line" and are_times and not has_axis:
        raise Refusal(
            f"The times are in the names of columns, such as {chart.y_columns[0]!r}, and a line "
            "needs them in a column of their own.",
            field="chart.x",
            suggestion="Give the table a row for each subject and time, with the time in one "
            "column and the value in another. For a line per column instead, give chart.x.",
        )
    x = chart.x or _first(candidates)
    y = chart.y or measure_for(chart, table, [column for column in numbers if column.name != x])
    if x is None and y is None:
        raise Refusal("The table has no column that can be plotted.", field="data")
    group = chart.group
    if not (group or chart.x or chart.y) and y and x not in [column.name for column in names]:
        group = _first(groups)
    return chart.model_copy(update={"x": x, "y": y, "group": group})


def _type_for(chart: Chart, table: Table) -> tuple[ChartType, str]:
    x = table.column(chart.x, "chart.x") if chart.x else None
    ys = [table.column(name, "chart.y") for name in chart.y_columns]
    group = [table.column(chart.group, "chart.group")] if chart.group else []
    if chart.value:
        return "heatmap", "chart.value is given"
    if chart.fit or chart.size or chart.label:
        return "scatter", "only it has fits, sized markers and labelled points"
    if chart.compare and ys:
        return "bar" if chart.error else "box", "chart.compare tests groups against each other"
    families = [family for name in chart.y_columns if (family := table.family(name))]
    if x is None and any(family.kind == "summary" for family in families):
        return "bar", "each heading has a mean to show"
    depth = max((len(each.members) for each in families if each.kind != "summary"), default=1)
    if x is None and len(ys) > 1:
        if chart.error:
            return "bar", "each column has one mean to show"
        return "box", "each column is a sample to compare"
    if x is None or not ys:
        only = x or ys[0]
        if only.holds_names:
            return "bar", f"{only.name!r} holds names, which can be counted"
        return "histogram", f"{only.name!r} holds numbers with nothing to plot them against"
    if x.holds_names and ys[0].holds_names:
        raise Refusal(
            f"Both {x.name!r} and {ys[0].name!r} hold text, so there is nothing to measure.",
            field="chart.y",
            suggestion="Name a column of numbers; or give only x and group, to count rows.",
        )
    along = ys[0] if ys[0].holds_names else x
    once = depth == 1 and is_key([along, *group], table)
    if along.holds_names:
        if chart.lower:
            return "scatter", f"each name in {along.name!r} has an estimate and its bounds"
        if once or chart.error or chart.stacked:
            shown = "mean" if chart.error else "value"
            return "bar", f"each name in {along.name!r} has one {shown} to show"
        if along is x and table.row_count * depth < _FEWEST_IN_A_BOX * combinations(
            [x, *group], table
        ):
            return "scatter", f"each name in {along.name!r} has too few values for a box"
        return "box", f"each name in {along.name!r} has many values"
    if is_time(x):
        return "line", f"{x.name!r} runs through time"
    if once and not group and (np.diff(x.numbers("chart.x")) > 0).all():
        return "line", f"{x.name!r} rises row by row, with one value at each step"
    if once and group and distinct(x) * distinct(group[0]) == table.row_count:
        return "line", f"every series has one value at each step of {x.name!r}"
    return "scatter", f"{x.name!r} and {ys[0].name!r} are both numbers"


def _first(columns: list[Column]) -> str | None:
    return columns[0].name if columns else None


def _is_replicated(column: Column, table: Table) -> bool:
    """A few values, each in several rows, were set by the experimenter rather than measured."""
    return 1 < distinct(column) <= min(12, table.row_count / 3)
