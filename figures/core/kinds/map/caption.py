"""A map's caption, with its projection and basemap, and its alt text. Both tell what is in view."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from figures.core.arrays import Mask
from figures.core.captions.selection import selection
from figures.core.captions.shown import Scale, Shown, Value
from figures.core.graphics.axes.title import name_of, unit_of
from figures.core.graphics.text.prose import (
    Draft,
    digits_apart,
    number,
    opening,
    readable,
    with_unit,
)
from figures.core.kinds.map.content import Content, Measure
from figures.core.kinds.map.countries import SOURCE
from figures.core.kinds.map.degrees import write_latitude, write_longitude
from figures.core.kinds.map.ground import has_basemap, items_in_view
from figures.core.kinds.map.sphere import Span
from proofplate.wording import counted, listed

if TYPE_CHECKING:
    from figures.core.kinds.map.subject import MapSubject

_MOST_CHECKED = 5000


def draft_map(subject: "MapSubject") -> Draft:
    content, title = subject.content, readable(subject.options.title or "")
    in_view = items_in_view(subject.meant)
    if content.is_choropleth:
        measure = content.color and name_of(content.color.title)
        shown = f"{measure or 'values'} by {'country' if content.features is None else 'region'}"
        lead = opening(shown)
    else:
        shown = counted(int(in_view.sum()), "location")
        lead = f"Map of {shown}"
    details = [lead] if title else []
    details += selection(subject.spec.data, subject.evidence)
    details += _regions(subject, in_view) if content.is_choropleth else _markers(subject)
    details += _ground(subject)
    return Draft(title or lead, details, [f"Map of {shown}", *_described(content, in_view)])


def shown_by(subject: "MapSubject", most: int | None) -> Shown:
    """How many places are in view, and the value that each named one is coloured or sized by."""
    content, in_view = subject.content, items_in_view(subject.meant)
    count = content.count_with_data(in_view) if content.is_choropleth else int(in_view.sum())
    values = [Value("n", count)]
    measure = next((x for x in (content.color, content.size) if x and not x.names), None)
    if not measure:
        return Shown(values=values)
    unit = unit_of(measure.title) or ""
    items = np.flatnonzero(in_view & np.isfinite(measure.values)).tolist()
    for item in items if len(items) <= (most or _MOST_CHECKED) else ():
        name = content.name_of(item) if content.is_choropleth else content.labels.get(item, "")
        values.append(Value("mark", float(measure.values[item]), ("", "", readable(name)), unit))
    return Shown(measure=Scale(name=name_of(measure.title), unit=unit), values=values)


def _has_log_bar(subject: "MapSubject") -> bool:
    return bool(subject.shading.bar and subject.shading.bar.is_log)


def _regions(subject: "MapSubject", in_view: Mask) -> Iterator[str]:
    content = subject.content
    yield f"n = {counted(content.count_with_data(in_view), 'area')} with data"
    if _has_log_bar(subject):
        yield "The colour scale is logarithmic"


def _markers(subject: "MapSubject") -> Iterator[str]:
    color, size, keys = subject.content.color, subject.content.size, []
    if color:
        scale = " on a logarithmic scale" if _has_log_bar(subject) else ""
        keys.append(f"colour shows {name_of(color.title)}{scale}")
    if size:
        keys.append(f"marker size shows {name_of(size.title)}")
    yield opening(", and ".join(keys))
    if subject.sizing.low is not None and len(subject.sizing.keyed) > 1:
        yield "Marker areas are not in proportion to the values, but as in the key"


def _ground(subject: "MapSubject") -> Iterator[str]:
    main, *insets = subject.meant
    if insets:
        yield "Each inset has a scale of its own"
    outlines = "; outlines as supplied" if subject.content.features else ""
    if has_basemap(subject.content, main.scope):
        outlines = f"; basemap from {SOURCE}"
    yield f"{main.view.projection.title} projection{outlines}"


def _described(content: Content, in_view: Mask) -> Iterator[str]:
    if not content.is_choropleth:
        span = Span.around(content.places[in_view])
        west, east = (write_longitude(round(lon, 1), 1) for lon in (span.west, span.east))
        south, north = (write_latitude(round(lat, 1), 1) for lat in (span.south, span.north))
        if (west, south) != (east, north):
            yield f"They lie from {west} to {east} and from {south} to {north}"
        else:
            yield f"{'It lies' if in_view.sum() == 1 else 'They lie'} near {south}, {west}"
        if names := [readable(text) for item, text in content.labels.items() if in_view[item]]:
            yield f"Labels name {listed(names)}"
    for key, measure in (("Colour", content.color), ("Size", content.size)):
        if measure:
            yield f"{key} shows {name_of(measure.title)}{_range(measure, content, in_view)}"


def _range(measure: Measure, content: Content, in_view: Mask) -> str:
    items = np.flatnonzero(in_view & ~np.isnan(measure.values))
    values = measure.values[items]
    if not len(items):
        return ""
    if measure.names:
        return f": {listed(readable(measure.names[int(code)]) for code in np.unique(values))}"

    digits = digits_apart(float(values.min()), float(values.max()))

    def told(item: int) -> str:
        value = with_unit(number(measure.values[item], digits), unit_of(measure.title))
        name = content.name_of(item) if content.is_choropleth else ""
        return f"{value} ({name})" if name else value

    low, high = int(items[values.argmin()]), int(items[values.argmax()])
    if low == high:
        return f", which is {with_unit(number(values[0]), unit_of(measure.title))}"
    return f", from {told(low)} to {told(high)}"
