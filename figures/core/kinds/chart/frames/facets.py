"""`chart.facet`: which rows each facet has, and what it is called."""

import re
from collections.abc import Iterator
from itertools import product
from math import prod

import numpy as np

from figures.core.arrays import Mask
from figures.core.graphics.axes.title import AxisKey
from figures.core.graphics.text import markup
from figures.core.graphics.text.prose import with_unit
from figures.core.kinds.chart.data.source import Source
from figures.core.kinds.chart.plot import Facet
from figures.core.spec.chart import Chart, Facets
from figures.core.spec.limits import at_most
from figures.core.tables import Column, in_natural_order
from proofplate.errors import Refusal

MAX_FACETS = 36
_FIELD = "chart.facet"
_FREE: dict[str, set[AxisKey]] = {"free": {"x", "y"}, "free_x": {"x"}, "free_y": {"y"}}
_CODE = re.compile(r"(?i)[-−+<>≤≥\d.,\s–]+|.|[ivx]+|yes|no|true|false|none|low|medium|high")
"""Values that say nothing without the name of their column."""


def free_axes(chart: Chart) -> frozenset[AxisKey]:
    return frozenset(_FREE.get(chart.facet_scales, ()))


def are_stacked(chart: Chart) -> bool:
    """Whether the facets go one under another, as `rows` alone asks."""
    return isinstance(chart.facet, Facets) and not chart.facet.columns


def facets_of(source: Source) -> Iterator[tuple[Facet, Mask]]:
    """Every combination of the facet columns' values, with its rows. It may have none."""
    columns = source.facets
    if not columns or len({column.name for column in columns}) < len(columns):
        raise Refusal(
            "chart.facet needs a column in rows or in columns, or a different one in each.",
            field=_FIELD,
        )
    found = [in_natural_order(column)[0] for column in columns]
    present = [np.unique(each.codes[each.codes >= 0]).tolist() for each in found]
    names = " and ".join(repr(column.name) for column in columns)
    at_most(prod(map(len, present)), MAX_FACETS, f"facets by {names}", _FIELD)
    labels = [
        _labels(source, column, {code: each.names[code] for code in codes})
        for column, each, codes in zip(columns, found, present, strict=True)
    ]
    for codes in product(*present):
        own = list(zip(found, labels, codes, strict=True))
        facet = Facet(
            tuple(column.name for column in columns),
            tuple(each.names[code] for each, _, code in own),
            tuple(named[code] for _, named, code in own),
            codes,
        )
        yield facet, np.all([each.codes == code for each, _, code in own], axis=0)


def _labels(source: Source, column: Column, values: dict[int, str]) -> dict[int, str]:
    names = {code: source.value_name(column, value) for code, value in values.items()}
    title = source.titles.of(None, [column])
    name = title.text.removesuffix(f" ({title.unit})")
    is_dated = column.kind == "date" or title.exemption == "a year or date"
    if is_dated or not (name and all(map(_CODE.fullmatch, values.values()))):
        return names
    unit = title.unit if name != title.text else None
    is_in_name = bool(unit) and markup.plain(unit or "").rstrip("s") == markup.plain(name).lower()
    return {
        code: f"{name} {value}" if is_in_name else f"{name} = {with_unit(value, unit)}"
        for code, value in names.items()
    }
