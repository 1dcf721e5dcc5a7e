"""Which rows of a yes-or-no outcome are the positive ones. It is never guessed."""

from dataclasses import replace

import numpy as np

from figures.core.arrays import Mask
from figures.core.graphics.text import markup
from figures.core.kinds.chart.data.series import is_called
from figures.core.kinds.chart.data.source import Source
from figures.core.kinds.chart.overlays import charts_of
from figures.core.spec.chart import Chart
from figures.core.tables import Column, Table
from figures.core.tables.caveats import Caveat
from proofplate.errors import Answer, Question, Refusal
from proofplate.wording import listed, quoted_list, shortened

_YES = {"1", "true", "yes", "y", "positive", "pos", "case", "present"}
_NO = {"0", "false", "no", "n", "negative", "neg", "control", "absent"}
_MOST_ANSWERS = 6


def are_positive(source: Source, column: Column) -> Mask:
    categories, wanted = column.categories(), source.chart.event_value
    names = categories.names
    words = [name.casefold() for name in names]
    if wanted is None or isinstance(wanted, bool):
        if not set(words) <= _YES | _NO:
            raise _unclear(column, "it is not clear which is the positive class")
        chosen = [word in (_NO if wanted is False else _YES) for word in words]
    else:
        chosen = [is_called(markup.escape(name), wanted) for name in names]
        if not any(chosen):
            raise _unclear(column, f"none is {wanted!r}")
    if positives := listed(
        f"“{shortened(x)}”" for x, own in zip(names, chosen, strict=True) if own
    ):
        rest = ", and every other value as negative" * (chosen.count(False) > 1)
        text = f"In “{column.name}”, {positives} counts as positive{rest}"
        # That 1 or yes is the positive class is the table's coding, and no news to a reader.
        if set(words) <= _YES | _NO and chosen == [word in _YES for word in words]:
            source.notes.append(f"{text}.")
        else:
            source.disclose("assumed", text)
    return np.array([*chosen, False])[categories.codes]


def with_numbered_outcomes(chart: Chart, table: Table) -> Table:
    """Yes and no become 1 and 0, where logistic regression is to be fitted to them."""
    names = (name for own in charts_of(chart) if own.fit == "logistic" for name in own.y_columns)
    fitted = {table.column(name, "chart.y").name for name in names if table.has(name)}
    if not fitted:
        return table
    return replace(table, columns=[_numbered(x) if x.name in fitted else x for x in table.columns])


def _numbered(column: Column) -> Column:
    names = column.categories().names if column.kind == "text" else []
    if not names or not {name.casefold() for name in names} <= _YES | _NO:
        return column
    numbers = [float(name.casefold() in _YES) for name in names]
    coding = listed(f"“{name}” as {x:.0f}" for name, x in zip(names, numbers, strict=True))
    return replace(
        column,
        kind="number",
        values=np.array([*numbers, np.nan])[column.categories().codes],
        groups=None,
        problem=None,
        caveats=[*column.caveats, Caveat("assumed", f"“{column.name}” is drawn with {coding}")],
    )


def _unclear(column: Column, problem: str) -> Refusal:
    names = column.categories().names
    message = f"Column {column.name!r} holds {quoted_list(names)}, and {problem}."
    advice = "Give the positive class in chart.eventValue."
    if len(names) > _MOST_ANSWERS:
        return Refusal(message, field="chart.eventValue", suggestion=advice)
    answers = [Answer(f"“{name}” is positive", {"chart": {"eventValue": name}}) for name in names]
    return Question(message, answers, field="chart.eventValue", suggestion=advice)
