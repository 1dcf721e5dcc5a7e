"""The table's rows as the request names them: where each belongs, and what it should show."""

import math
import re
import statistics
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from figures.core.arrays import Floats, Rows
from figures.core.graphics.text import markup
from figures.core.graphics.text.prose import number
from figures.core.kinds.map.countries import find_country, folded
from figures.core.kinds.map.degrees import read_degrees
from figures.core.kinds.map.subject import MapSubject
from figures.core.qa.check import Unreadable
from figures.core.tables import Column

_AGGREGATES: dict[str, Callable[[Sequence[float]], float]] = {
    "mean": statistics.fmean,
    "median": statistics.median,
    "geometric_mean": statistics.geometric_mean,
    "sum": math.fsum,
    "count": len,
    "min": min,
    "max": max,
}


@dataclass(frozen=True)
class Shown:
    """One entry for each point, or for each outline that has a row."""

    values: Floats
    """What sets the colour; NaN where it is missing."""
    names: list[str] | None
    """If the values are places in this list."""
    labels: dict[int, str]


def tabled_points(subject: MapSubject) -> tuple[Floats, Floats | None, Shown]:
    """The longitude and latitude of each point, its size, and what else it shows."""
    options = subject.options
    lon, lat, size, color = (_column(subject, x) for x in ("lon", "lat", "size", "color"))
    assert lon
    assert lat
    places = np.column_stack([_degrees(lon, "lon"), _degrees(lat, "lat")])
    is_kept = ~np.any([each.missing for each in (lon, lat, size) if each], axis=0)
    if options.at_zero == "omit":
        is_kept &= places.any(axis=1)
    rows = np.flatnonzero(is_kept)
    require_cause(subject, "left_out", len(places) - len(rows))
    values, names = _measure(subject, color, rows)
    sizes = _numbers(size)[rows] if size else None
    return places[rows], sizes, Shown(values, names, _labels(subject, rows))


def tabled_regions(subject: MapSubject) -> tuple[Rows, Shown]:
    """The outlines that have rows, in rising order, and what each shows."""
    region, value, how = (
        *(_column(subject, x) for x in ("region", "value")),
        subject.options.aggregate,
    )
    assert region
    assert value
    groups, members = region.categories(), dict[int, list[int]]()
    outlines_of = [_outlines(subject, name) for name in [*groups.names, "NA"]]
    for row, code in enumerate(groups.codes.tolist()):
        for outline in outlines_of[code]:
            members.setdefault(outline, []).append(row)
    joined = {row for rows in members.values() for row in rows}
    require_cause(subject, "left_out", subject.table.row_count - len(joined))
    outlines = sorted(members)
    firsts = np.array([members[outline][0] for outline in outlines], dtype=np.intp)
    labels, every = _labels(subject, firsts), np.arange(subject.table.row_count)
    if how == "count":
        values, names = np.where(value.missing & (value is not region), np.nan, 1), None
    else:
        values, names = _measure(subject, value, every)
    if not how or (how != "count" and len(set(firsts)) == len(joined)):
        return np.array(outlines), Shown(values[firsts], names, labels)

    known = (values[members[outline]] for outline in outlines)
    lists = [each[~np.isnan(each)].tolist() for each in known]
    combined = [_AGGREGATES[how](x) if x or how == "count" else np.nan for x in lists]
    if _column(subject, "label") is value is not region and len(set(firsts)) < len(joined):
        labels = {at: number(each) for at, each in enumerate(combined) if not math.isnan(each)}
    return np.array(outlines), Shown(np.array(combined, dtype=float), None, labels)


def require_cause(subject: MapSubject, kind: str, count: int) -> None:
    if count and not any(caveat.kind == kind for caveat in subject.evidence.caveats):
        raise Unreadable(f"{count:,} of the rows are not drawn, and no cause is given.", [])


def _outlines(subject: MapSubject, name: str) -> list[int]:
    """Those that the map has joined to a name, each of which must be called by it."""
    join, features = subject.content.join, subject.content.features
    assert join
    country = find_country(name)
    for outline in join.matches.get(name, []):
        if features is None:
            is_other_congo = folded(name) == "congo" and outline == find_country("COD")
            is_called = outline == country or is_other_congo
        else:
            known = [each[outline] for each in features.values.values() if each[outline]]
            is_called = folded(features.values[join.key or ""][outline] or "?") == folded(name)
            is_called |= country is not None and country in map(find_country, known)
        if not is_called:
            raise Unreadable(f"“{name}” is drawn on the outline of “{join.names[outline]}”.", [])
    return join.matches.get(name, [])


def _column(subject: MapSubject, option: str) -> Column | None:
    name = getattr(subject.options, option)
    return subject.table.column(name, "map") if name else None


def _degrees(column: Column, option: str) -> Floats:
    if column.kind == "text":
        groups = column.categories()
        read = np.array([*(read_degrees(name, option) for name in groups.names), None], float)
        return read[groups.codes]
    values = column.numbers("map")
    says_west = re.search(r"(?i)(?:°|\bdeg(?:rees)?[ _]?|\()[WS](?:est|outh)?\b", column.name)
    return -values if says_west and not (values < 0).any() else values


def _numbers(column: Column) -> Floats:
    """Dates are keyed as years."""
    return (
        1970 + column.numbers("map") / 365.2425 if column.kind == "date" else column.numbers("map")
    )


def _measure(
    subject: MapSubject, column: Column | None, rows: Rows
) -> tuple[Floats, list[str] | None]:
    if column is None:
        return np.zeros(len(rows)), None
    if subject.shading.bar:
        return _numbers(column)[rows], None
    groups = column.categories().take(rows)
    names = [_as_shown(subject, name) for name in groups.names]
    return np.where(groups.codes < 0, np.nan, groups.codes), names


def _labels(subject: MapSubject, rows: Rows) -> dict[int, str]:
    column = _column(subject, "label")
    texts = column.categories().take(rows).texts() if column else []
    return {at: _as_shown(subject, text) for at, text in enumerate(texts) if text}


def _as_shown(subject: MapSubject, cell: str) -> str:
    """The words of a cell. Only those that `data.rename` gave are markup."""
    is_typed = any(cell in names.values() for names in subject.spec.data.rename.values())
    return markup.plain(cell if is_typed else markup.escape(cell))
