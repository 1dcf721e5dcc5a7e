"""A form's export, with a row for each respondent and a column for each question."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from figures.core.spec.chart import Chart
from figures.core.spec.normalised import Patch
from figures.core.tables import Categories, Column, Table
from figures.core.tables.values.ordering import opinion_ranks


def share_a_scale(columns: Sequence[Column]) -> bool:
    if not (columns and all(column.holds_names for column in columns)):
        return False
    return bool(opinion_ranks(_answers(columns)))


def lists_questions(chart: Chart, table: Table) -> bool:
    is_open = chart.type == "likert" and not (chart.x or chart.group)
    return is_open and share_a_scale([table.column(x, "chart.y") for x in chart.y_columns])


def as_answers(chart: Chart, table: Table) -> tuple[Patch, Table]:
    """A row for each answer, beside its question; and what puts the request so."""
    questions = [table.column(name, "chart.y") for name in chart.y_columns]
    rows = np.tile(np.arange(table.row_count), len(questions))
    long, answers = table.take(rows), _answers(questions)

    def column(label: str, groups: Categories, *, is_ordered: bool) -> Column:
        name, first = label, questions[0].take(rows)
        while any(each.name == name for each in table.columns):
            name += "'"
        return replace(
            first,
            name=name,
            label=label,
            unit=None,
            groups=groups,
            is_ordered=is_ordered,
            caveats=[],
        )

    own = [question.categories() for question in questions]
    codes = [np.array([*map(answers.index, each.names), -1])[each.codes] for each in own]
    asked = np.repeat(np.arange(len(questions)), table.row_count)
    item = column("Question", Categories([x.name for x in questions], asked), is_ordered=True)
    answer = column("Response", Categories(answers, np.concatenate(codes)), is_ordered=False)
    answer = replace(answer, caveats=[each for x in questions for each in x.caveats])
    patch: Patch = {"chart.x": item.name, "chart.group": answer.name, "chart.y": None}
    return patch, replace(long, columns=[*long.columns, item, answer], families=[])


def _answers(columns: Sequence[Column]) -> list[str]:
    return list(dict.fromkeys(name for column in columns for name in column.categories().names))
