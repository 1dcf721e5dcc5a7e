"""The order of a survey's responses, and where their scale turns from against to for."""

from dataclasses import replace

import numpy as np

from figures.core.graphics.text import markup
from figures.core.kinds.chart.data.series import is_called
from figures.core.kinds.chart.data.source import Source
from figures.core.tables.values.ordering import opinion_ranks
from proofplate.errors import Refusal
from proofplate.wording import quoted_list

_USUAL_SCALES = ([1, 2, 3, 4, 5], [1, 2, 3, 4, 5, 6, 7])


def put_in_order(source: Source) -> list[int]:
    """Sort the series along their scale, and give each one's side of its middle: −1, 0 or 1."""
    ranks = _ranks(source, [markup.plain(series.name) for series in source.all_series])
    order = np.argsort(ranks, kind="stable").tolist()
    if source.group and source.group.is_ordered and order != sorted(order):
        raise Refusal(
            "A Likert scale runs from against to for, and data.order says otherwise.",
            field="data.order",
            suggestion="Leave the responses out of data.order.",
        )
    source.all_series = [replace(source.all_series[old], index=at) for at, old in enumerate(order)]
    return [int(np.sign(ranks[old])) for old in order]


def _ranks(source: Source, names: list[str]) -> list[float]:
    """A response that nobody gave must not move the middle, so counting them is a last resort."""
    group, midpoint = source.group, source.chart.midpoint
    ranks = opinion_ranks(names)
    if ranks and midpoint is None:
        return ranks
    is_numbered = group is not None and group.kind == "number" and not group.is_ordered
    if group and is_numbered:
        ranks = [float(source.numbers(group, "group")[x.rows[0]]) for x in source.all_series]
    elif group and not (group.is_ordered or ranks):
        raise Refusal(
            f"The responses {quoted_list(names)} are not the steps of a scale that is known.",
            field="data.order",
            suggestion="List them in data.order, from against to for. Put any that is no step, "
            "such as “Don't know”, in data.missing.",
        )
    ranks = ranks or [float(at) for at in range(len(names))]
    listed = 0
    if group:
        orders = source.spec.data.order.items()
        own = (x for key, x in orders if source.table.column(key, "data.order").name == group.name)
        listed = len(next(own, []))
    is_whole = ranks in _USUAL_SCALES if is_numbered else len(names) == (listed or len(source.ys))
    if is_numbered and isinstance(midpoint, int | float):
        middle = float(midpoint)
    elif named := [
        x for x, name in zip(ranks, names, strict=True) if is_called(name, midpoint or "")
    ]:
        middle = named[0]
    elif midpoint is None and is_whole:
        middle = float(np.median(ranks))
    else:
        raise Refusal(
            f"The middle of the scale is not known from the responses {quoted_list(names)}.",
            field="chart.midpoint",
            suggestion="Set chart.midpoint to the neutral response, or to a number such as 3.5.",
        )
    return [rank - middle for rank in ranks]
