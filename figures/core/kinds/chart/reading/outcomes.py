"""Which rows of a yes-or-no outcome are the positive ones. It is never guessed."""

import numpy as np

from figures.core.arrays import Mask
from figures.core.graphics.text import markup
from figures.core.kinds.chart.data.series import is_called
from figures.core.kinds.chart.data.source import Source
from figures.core.tables import Column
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
        source.disclose("assumed", f"In “{column.name}”, {positives} counts as positive{rest}")
    return np.array([*chosen, False])[categories.codes]


def _unclear(column: Column, problem: str) -> Refusal:
    names = column.categories().names
    message = f"Column {column.name!r} holds {quoted_list(names)}, and {problem}."
    advice = "Give the positive class in chart.eventValue."
    if len(names) > _MOST_ANSWERS:
        return Refusal(message, field="chart.eventValue", suggestion=advice)
    answers = [Answer(f"“{name}” is positive", {"chart": {"eventValue": name}}) for name in names]
    return Question(message, answers, field="chart.eventValue", suggestion=advice)
