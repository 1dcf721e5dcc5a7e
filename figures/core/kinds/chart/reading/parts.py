"""Rows that are the parts of a whole, whose plain mean is seldom what is wanted."""

import re
from itertools import permutations

import numpy as np

from figures.core.arrays import Rows
from figures.core.kinds.chart.data.source import Source
from figures.core.tables import Column
from figures.core.tables.names.roles import may_name_a_subject
from figures.core.tables.traits import combination_codes
from proofplate.errors import Answer, Question, Refusal
from proofplate.wording import quoted, quoted_list

_REPEAT = re.compile(
    r"(?i)(tech\w* ?rep\w*|repeat|block|run|trial|batch|plate|well|field|vial|trap|fold|observer)"
    r"( ?(id|no\.?|number))?"
)
_SHARE = re.compile(r"(?i)%|\b(rates?|percent\w*|pct|proportion|fraction|share|prevalence|per)\b")
_BASES = (1, 100, 1000, 10_000, 100_000)
_MOST_COUNTS = 12


def ask_mean_or_sum(source: Source) -> None:
    """Of amounts, where other columns of names cross the marks with one row each."""
    rows, others = _pooled(source)
    names = [x for x in others if x.holds_names and 1 < _distinct([x], rows) < len(rows)]
    if names and _distinct([*_keys(source), *names], rows) == len(rows):
        raise Question(
            f"Each mark has a row of {quoted(source.ys[0].name)} for each "
            f"{quoted_list([x.name for x in names])}. They could be added up, or averaged.",
            [Answer(f"Their {how}", {"chart": {"aggregate": how}}) for how in ("sum", "mean")],
            field="chart.aggregate",
            suggestion="Set chart.aggregate to sum or mean.",
        )


def refuse_mean_of_shares(source: Source) -> None:
    """If the table has the counts that they come from, and their bases differ within a mark."""
    shares = [y for y in source.ys if _SHARE.search(f"{y.label} {y.unit}")]
    rows, others = _pooled(source) if shares else (np.arange(0), [])
    numbers = [(x, x.values[rows]) for x in others if x.kind == "number" and x.values is not None]
    counts = [(x, values) for x, values in numbers if (values % 1 == 0).all()][:_MOST_COUNTS]
    for y in shares:
        stated = y.numbers("chart.y")[rows]
        digits = next((x for x in range(6) if np.allclose(stated, stated.round(x))), 6)
        for (part, above), (whole, below) in permutations(counts, 2):
            if not (below.all() and np.ptp(stated)):
                continue
            gap = min(np.abs(base * above / below - stated).max() for base in _BASES)
            keys = _keys(source)
            if gap <= 0.51 * 10.0**-digits and (
                _distinct([*keys, whole], rows) > _distinct(keys, rows)
            ):
                raise Refusal(
                    f"{quoted(y.name)} is {quoted(part.name)} out of {quoted(whole.name)}, which "
                    "differs among the rows of a mark. Their mean is not the share of them all.",
                    field="chart.aggregate",
                    suggestion="Tell the rows apart with chart.group or data.where, or give a "
                    "table of pooled values. For the plain mean, set chart.aggregate to mean.",
                )


def _pooled(source: Source) -> tuple[Rows, list[Column]]:
    """The rows, and the columns without a role; none if the rows are replicates."""
    rows, table = np.flatnonzero(source.plotted), source.table
    others = [x for x in table.columns if x.name not in source.used]
    are_replicates = table.is_stacked or any(
        may_name_a_subject(x.label) or _REPEAT.fullmatch(x.label) for x in others
    )
    is_shared = source.x and _distinct(_keys(source), rows) < len(rows)
    return rows, others if is_shared and not are_replicates else []


def _keys(source: Source) -> list[Column]:
    measured = {y.name for y in source.ys}
    return [x for x in source.used.values() if x.name not in measured]


def _distinct(columns: list[Column], rows: Rows) -> int:
    cells = [x.categories().codes if x.values is None else x.values for x in columns]
    return len(np.unique(combination_codes([each[rows] for each in cells]))) if cells else 1
