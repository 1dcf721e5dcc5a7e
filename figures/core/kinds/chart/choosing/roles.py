"""Columns for the types whose roles are known by name: a time and an event, an SE, a p value."""

import re
from collections.abc import Iterable, Sequence

from figures.core.spec.chart import Chart, field_of
from figures.core.tables import Column, Table
from figures.core.tables.traits import is_row_number
from proofplate.errors import Answer, Question, Refusal
from proofplate.wording import quoted_list

COLUMN_OPTIONS = (
    "x",
    "group",
    "value",
    "size",
    "color",
    "label",
    "error_column",
    "se",
    "lower",
    "upper",
    "subject",
    "event",
)
ARM = r"\b(arm|group|treatment|trt|rx|cohort|genotype|strata|stratum)\b"


class Picker:
    """Gives roles to columns, by patterns that are matched against their names in words."""

    def __init__(self, chart: Chart, table: Table) -> None:
        self.chart, self.table = chart, table
        self.is_open = not (chart.x or chart.y)
        """Whether the request leaves all to us, so that optional roles may be filled too."""

    def free(self) -> list[Column]:
        named = [*(getattr(self.chart, option) for option in COLUMN_OPTIONS), *self.chart.y_columns]
        named += self.chart.facet_columns
        # An unknown column is refused later, under the name of its own field.
        taken = {self.table.column(x, "chart").name for x in named if x and self.table.has(x)}
        return [c for c in self.table.columns if c.name not in taken and not c.missing.all()]

    def numbers(self) -> list[Column]:
        return [c for c in self.free() if c.kind == "number" and not is_row_number(c)]

    def names(self) -> list[Column]:
        return [column for column in self.free() if column.holds_names]

    def pick(self, option: str, among: list[Column], *patterns: str) -> None:
        """Give an open role the first column that the first fitting pattern finds."""
        found = (c.name for pattern in patterns for c in among if re.search(pattern, in_words(c)))
        if not getattr(self.chart, option):
            self.set(option, next(found, None))

    def pick_or_ask(self, option: str, among: list[Column], *patterns: str) -> None:
        """As `pick`, for a role where two columns that fit would give different results."""
        found = ([c.name for c in among if re.search(each, in_words(c))] for each in patterns)
        names = next(filter(None, found), [])
        if names[1:] and not getattr(self.chart, option):
            raise Question(
                f"{field_of(option)} could be any of the columns {quoted_list(names)}.",
                [Answer(name, {"chart": {option: name}}) for name in names[:8]],
                field=field_of(option),
                suggestion=f"Name the one that is meant, as {field_of(option)}.",
            )
        self.pick(option, among, *patterns)

    def set(self, option: str, value: object) -> None:
        self.chart = self.chart.model_copy(update={option: value})

    def finished(self, roles: Iterable[Sequence[str]]) -> Chart:
        """The chart, if it has one of each of these roles. One that it lacks is asked for."""
        chart, names = self.chart, [column.name for column in self.table.columns[:40]]
        for choices in roles:
            if not any(getattr(chart, role) for role in choices) and len(chart.y_columns) < 2:
                raise Refusal(
                    f"A chart of type {chart.type} needs {' or '.join(map(field_of, choices))}, "
                    "and no column's name says which to take.",
                    field=field_of(choices[0]),
                    suggestion=f"Name one of: {', '.join(names)}.",
                )
        return chart


def in_words(column: Column) -> str:
    """`seTE` is "se te", and `adj.P.Val` "adj p val"."""
    return re.sub(r"[\W_]+|(?<=[a-z\d])(?=[A-Z])", " ", column.name).strip().casefold()
