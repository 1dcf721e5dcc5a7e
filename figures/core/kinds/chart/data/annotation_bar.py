"""The groups that `chart.annotationBar` gives a heatmap's rows or columns."""

import numpy as np

from figures.core.graphics.text import markup
from figures.core.kinds.chart.attachments import Side, Strip
from figures.core.kinds.chart.data.series import is_called
from figures.core.kinds.chart.data.source import Source
from figures.core.kinds.chart.plot import Axis
from figures.core.spec.limits import at_most
from proofplate.errors import Refusal

MAX_GROUPS = 12
_FIELD = "chart.annotationBar"

Members = dict[str, set[int | None]]
"""By group, the places of its members on an axis; None for one that is not there."""


def annotation_bar(source: Source, x: Axis, y: Axis) -> Strip:
    """Over the columns if each of them is in one group, or else beside the rows."""
    given, title = source.chart.annotation_bar, ""
    sides: dict[Side, tuple[Axis, Members]] = {}
    named: list[tuple[Side, Axis, str | None]] = [
        ("columns", x, source.chart.x),
        ("rows", y, source.chart.y_columns[0] if len(source.chart.y_columns) == 1 else None),
    ]
    for side, axis, name in named:
        if isinstance(given, dict):
            sides[side] = axis, {k: {_place(axis, m) for m in own} for k, own in given.items()}
        elif name:
            sides[side] = axis, _from_column(source, axis, name)
    if isinstance(given, str):
        title = source.titles.of(None, [source.table.column(given, _FIELD)]).text
    title = title if source.chart.legend_title is None else source.chart.legend_title
    for side, (axis, members) in sides.items():
        at_most(len(members), MAX_GROUPS, "groups in an annotation bar", _FIELD)
        places = [-1 if at is None else at for own in members.values() for at in own]
        if all(members.values()) and sorted(places) == [*range(len(axis.categories))]:
            groups = np.repeat(np.arange(len(members)), list(map(len, members.values())))
            return Strip(side, title, [*members], groups[np.argsort(places)])
    raise Refusal(
        "An annotation bar puts every column of the heatmap, or every row, in exactly one group, "
        f"and {_FIELD} does neither.",
        field=_FIELD,
        suggestion=f"The columns begin {markup.plain(x.categories[0])!r}, and the rows "
        f"{markup.plain(y.categories[0])!r}.",
    )


def _place(axis: Axis, member: object) -> int | None:
    """A name spelled exactly comes first."""
    alike = [at for at, name in enumerate(axis.categories) if is_called(name, member)]
    return min(alike, key=lambda at: markup.plain(axis.categories[at]) != member, default=None)


def _from_column(source: Source, axis: Axis, name: str) -> Members:
    column = source.as_names(source.required(source.column("annotation_bar"), "annotation_bar"))
    keys = source.table.column(name, "chart").as_names()
    groups, names = source.in_order(column), keys.categories()
    rows = np.flatnonzero(source.plotted & (groups.codes >= 0))
    pairs = np.unique(groups.codes[rows] * len(names.names) + names.codes[rows])
    places = {category: at for at, category in enumerate(axis.categories)}
    members: Members = {}
    for group, key in zip(*np.divmod(pairs, len(names.names)), strict=True):
        own = members.setdefault(source.value_name(column, groups.names[group]), set())
        own.add(places.get(source.value_name(keys, names.names[key])))
    return members
