"""A map's caption, with its projection and basemap, and its alt text."""

from collections.abc import Iterator

import numpy as np

from figures.captions.facts import name_of, unit_of
from figures.captions.prose import Draft, counted, listed, number, opening, readable, with_unit
from figures.captions.selection import selection
from figures.engine import Evidence
from figures.maps.content import Content, Measure
from figures.maps.ground import has_basemap
from figures.maps.sphere import Span, wrapped
from figures.maps.subject import MapSubject


def draft_map(subject: MapSubject, evidence: Evidence) -> Draft:
    content, stated = subject.content, readable(subject.options.title or "")
    if content.is_choropleth:
        measure = content.color and name_of(content.color.title)
        where = "country" if content.features is None else "region"
        shown = f"{measure or 'values'} by {where}"
    else:
        shown = counted(len(content.places), "location")
    lead = opening(shown) if content.is_choropleth else f"Map of {shown}"
    details = [*[lead] * bool(stated), *selection(subject.spec.data, evidence)]
    details += [*_keys(subject), *_ground(subject)]
    return Draft(stated or lead, details, [f"Map of {shown}", *_described(content)])


def _keys(subject: MapSubject) -> Iterator[str]:
    content = subject.content
    color, size = content.color, content.size
    is_logged = bool(color and not color.names and subject.options.scale == "log")
    if content.is_choropleth:
        yield f"n = {counted(int((~np.isnan(content.values)).sum()), 'area')} with data"
        yield "The colour scale is logarithmic" * is_logged
        if unmatched := content.join and content.join.unmatched:
            yield f"Not shown, for want of an outline: {listed(unmatched)}"
        return
    keys = (
        [f"colour shows {name_of(color.title)}" + " on a logarithmic scale" * is_logged]
        if color
        else []
    )
    keys += [f"marker size shows {name_of(size.title)}"] if size else []
    yield opening(", and ".join(keys))


def _ground(subject: MapSubject) -> Iterator[str]:
    main, *insets = subject.meant
    if insets:
        yield "Each inset has a scale of its own"
    outlines = "; outlines as supplied" if subject.content.features else ""
    if has_basemap(subject.content, main.scope):
        outlines = "; basemap from Natural Earth"
    yield f"{main.view.projection.title} projection{outlines}"


def _described(content: Content) -> Iterator[str]:
    if not content.is_choropleth:
        span = Span.around(content.places)
        west, east = (_degrees(float(wrapped(x)), "EW") for x in (span.west, span.east))
        south, north = (_degrees(y, "NS") for y in (span.south, span.north))
        is_spread = (west, south) != (east, north)
        yield (
            f"They lie from {west} to {east} and from {south} to {north}"
            if is_spread
            else f"The place is {south}, {west}"
        )
        if content.labels:
            yield f"Labels name {listed(map(readable, content.labels.values()))}"
    for key, measure in (("Colour", content.color), ("Size", content.size)):
        if measure:
            yield f"{key} shows {name_of(measure.title)}{_range(measure, content)}"


def _range(measure: Measure, content: Content) -> str:
    if measure.names:
        return f": {listed(map(readable, measure.names))}"
    ends = []
    for item in (np.nanargmin(measure.values), np.nanargmax(measure.values)):
        where = content.names[content.regions[item]] if content.is_choropleth else ""
        ends.append(
            with_unit(number(measure.values[item]), unit_of(measure.title))
            + f" ({where})" * bool(where)
        )
    return f", from {ends[0]} to {ends[1]}"


def _degrees(value: float, sides: str) -> str:
    return f"{abs(value):.1f}° {sides[value < 0]}"
