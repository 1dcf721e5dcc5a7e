"""Which column is measured, if the request names none and the table has several."""

import re

from figures.core.graphics.text import markup
from figures.core.spec.chart import Chart
from figures.core.tables import Column, Table
from figures.core.tables.cells import folded
from figures.core.tables.names.labels import label_and_unit
from figures.core.tables.names.roles import statistic_named
from proofplate.errors import Answer, Question
from proofplate.wording import quoted, quoted_list

_MOST_ANSWERS = 12


def measure_for(
    chart: Chart, table: Table, candidates: list[Column], *, is_joined: bool
) -> str | list[str] | None:
    """The likeliest comes first in `candidates`. A label is never put on a column by chance."""
    columns = [c for c in candidates if statistic_named(c.name) in {None, "mean"}] or candidates[:1]
    if len(columns) < 2:
        return columns[0].name if columns else None
    names = [column.name for column in table.columns if column in columns]
    label, unit = label_and_unit(markup.plain(chart.y_label or ""))
    scores = [_likeness(column, label, unit) for column in columns]
    if chart.y_label and scores.count(max(scores)) == 1:
        return columns[scores.index(max(scores))].name
    is_one_family = any(family.members == names for family in table.families)
    if is_one_family and is_joined and not chart.group:
        return names
    if not chart.y_label:
        return candidates[0].name
    answers = [Answer(name, {"chart": {"y": name}}) for name in names[:_MOST_ANSWERS]]
    raise Question(
        f"The label {quoted(markup.plain(chart.y_label))} could be for any of "
        f"{quoted_list(names)}.",
        [Answer("All of them", {"chart": {"y": names}}), *answers],
        field="chart.y",
        suggestion="Name one or several of them in chart.y.",
    )


def _likeness(column: Column, label: str, unit: str | None) -> tuple[int, bool]:
    shared = set(re.findall(r"\w+", folded(label))) & set(re.findall(r"\w+", folded(column.label)))
    return len(shared), bool(unit) and unit == (column.unit or column.cell_unit)
