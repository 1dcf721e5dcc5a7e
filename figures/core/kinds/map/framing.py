"""Which part of the world the map shows, in which projection, and what goes in insets."""

import math
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import shapely

from figures.core.arrays import Floats
from figures.core.graphics.geometry import Box
from figures.core.kinds.map import projections
from figures.core.kinds.map.content import Content
from figures.core.kinds.map.degrees import write_latitude, write_longitude
from figures.core.kinds.map.distortion import Distortion, distortion_of
from figures.core.kinds.map.outliers import Division, Indices, divide
from figures.core.kinds.map.projections import FOR_THE_WORLD, Projection, projection_for
from figures.core.kinds.map.sphere import Geometries, Span, vertices
from figures.core.spec.map import Extent, Map
from proofplate.errors import Refusal
from proofplate.wording import quoted_list

LONE_POINT_METRES = 600_000
LEAST_METRES = 20
LEAST_COUNTRY_METRES = 200_000
"""Any closer, and the bundled outlines show their corners."""
_CLOSE_SQUARE_DEGREES = 400
_EUROPE = shapely.box(-25, 34, 46, 71)
_FEWEST_IN_EUROPE = 5


@dataclass(frozen=True, eq=False)
class Scope:
    """What one frame has to show."""

    projection: Projection
    bounds: Box
    """In the projection's metres, with a margin."""
    span: Span
    is_fixed: bool = False
    """Whether the frame must show no more than this."""
    is_whole: bool = False
    """Whether it is all the world, or all round a pole."""
    subject: Geometries = field(default_factory=lambda: np.empty(0, object))
    """The areas that nothing may be put over."""
    areas: Geometries | None = None
    """The user's outlines, with only the parts that belong in this frame."""
    name: str = ""

    @cached_property
    def distortion(self) -> Distortion:
        return distortion_of(self.projection, self.bounds)


@dataclass(frozen=True)
class Framing:
    main: Scope
    insets: list[Scope] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def frame(content: Content, options: Map) -> Framing:
    own = None if content.features is None else content.features.areas
    if content.is_choropleth:
        regions = _countries(content) if own is None else own
        if not options.extent and own is None and (europe := _as_europe(content, regions)):
            framing = _frame_regions(content, options, europe)
            note = "The map is of Europe, and Russia runs off it; set map.extent to take it all in."
            return replace(framing, notes=[*framing.notes, note])
        if not options.extent:
            return _frame_regions(content, options, divide(regions, are_countries=own is None))
        scope = _given(options.extent, options, equal_area=True)
        return Framing(replace(scope, subject=regions[content.regions], areas=own))
    if options.extent:
        return Framing(replace(_given(options.extent, options, equal_area=False), areas=own))

    places, subject = content.places, np.empty(0, object)
    if content.features:
        outline = vertices(np.concatenate([content.features.areas, content.features.lines]))
        both = np.concatenate([places, outline])
        # Outlines of a study area are shown whole, but those of a continent are only a basemap.
        if len(places) == 1 or Span.around(both).km < 8 * Span.around(places).km:
            places, subject = both, content.features.areas
    scope = _fitted(places, options, 0.09, LEAST_METRES, equal_area=False)
    return Framing(replace(scope, subject=subject, areas=own))


def _countries(content: Content) -> Geometries:
    """Those with a row. A close view needs such islands as Mallorca, which 110m lacks."""
    is_close = shapely.area(content.outlines("110m")[content.regions]).sum() < _CLOSE_SQUARE_DEGREES
    every = content.outlines("50m" if is_close else "110m")
    kept = np.full(len(every), None, object)
    kept[content.regions] = every[content.regions]
    return kept


def _as_europe(content: Content, countries: Geometries) -> Division | None:
    """Among European countries, the whole of Russia would leave the others too small to read."""
    russia = [each for each in content.regions if content.names[each] == "Russia"]
    if not russia or len(content.regions) < _FEWEST_IN_EUROPE:
        return None
    others = [each for each in content.regions if each not in russia]
    if not shapely.intersects(countries[others], _EUROPE).all():
        return None
    cropped = countries.copy()
    cropped[russia] = shapely.intersection(countries[russia], _EUROPE)
    return divide(cropped, are_countries=True)


def _frame_regions(content: Content, options: Map, division: Division) -> Framing:
    features = content.features

    def scope_of(chosen: Indices, wanted: Map) -> Scope:
        margin = 0.08 if content.labels and wanted is options else 0.035
        least = LEAST_METRES if features else LEAST_COUNTRY_METRES
        scope = _fitted(vertices(division.parts[chosen]), wanted, margin, least, equal_area=True)
        own = division.regions(chosen, features.feature_count) if features else None
        return replace(scope, subject=division.parts[chosen], areas=own)

    main = scope_of(division.main, options)
    if main.is_whole and main.projection.rim is None:
        return Framing(replace(main, areas=features.areas if features else None))
    insets = [scope_of(chosen, Map()) for chosen in division.insets]
    insets = [
        replace(inset, name=_inset_name(content, division, chosen, inset.span))
        for inset, chosen in zip(insets, division.insets, strict=True)
    ]
    notes = []
    if insets:
        notes.append(
            f"Shown in insets, each at its own scale: {quoted_list([i.name for i in insets])}."
        )
    if cropped := [content.names[each] for each in np.unique(division.owners[division.left_out])]:
        notes.append(
            f"The map is not widened for the far-flung parts of {quoted_list(cropped)}; "
            "set map.extent to take them in."
        )
    return Framing(main, insets, notes)


def _inset_name(content: Content, division: Division, chosen: Indices, span: Span) -> str:
    owners = np.unique(division.owners[chosen])
    names = list(dict.fromkeys(content.names[owner] for owner in owners))
    if len(names) > 2 or not all(names) or max(map(len, names)) > 40:
        lon, lat = span.center
        place = f"{write_latitude(round(lat))} {write_longitude(round(lon))}"
        return _shared_name(content, owners) or place
    shares = shapely.area(division.parts[chosen]).sum() / (
        shapely.area(division.parts[np.isin(division.owners, owners)]).sum()
    )
    return ", ".join(names) + (" (part)" if shares < 0.5 else "")


def _shared_name(content: Content, owners: Indices) -> str | None:
    """What these features alone have in common, as counties have the name of their state."""
    shared = [
        values[owners[0]]
        for values in (content.features.values.values() if content.features else ())
        if len({values[owner] for owner in owners}) == 1
        and values.count(values[owners[0]]) == len(owners)
    ]
    words = [name for name in shared if len(name) <= 40 and not any(map(str.isdigit, name))]
    return max(words, key=len, default=None)


def _fitted(
    places: Floats, options: Map, margin: float, least: float, *, equal_area: bool
) -> Scope:
    projection = projection_for(options.projection, places, equal_area=equal_area)
    span = Span.around(places)
    if abs(projection.lat) == 90 and projection.name in projections.AZIMUTHAL:
        reach = 90 - min(abs(span.south), abs(span.north))
        step = 5 if reach > 12 else 10 ** math.floor(math.log10(max(reach, 0.01)))
        rim = max(90 - math.ceil(max(reach * 1.08, 0.01) / step) * step, 1) if reach else 60
        return _whole(replace(projection, rim=math.copysign(rim, projection.lat)))
    is_world = projection.name in FOR_THE_WORLD and projections.is_global(places)
    is_world = is_world and projections.fills_the_world(span)
    if not (is_world and equal_area):
        _require_shown(projection, places)
    if is_world:
        return _whole(projection)
    bounds = Box.around(projection.forward(places))
    side = max(bounds.width, bounds.height)
    room = max(side * margin, (least - side) / 2) if side else LONE_POINT_METRES / 2
    return Scope(projection, bounds.padded(room / 2 if span.km > 10_000 else room), span)


def _whole(projection: Projection) -> Scope:
    span = Span(*projection.domain.bounds)
    return Scope(projection, Box(*projection.edge.bounds), span, is_fixed=True, is_whole=True)


def _given(extent: Extent, options: Map, *, equal_area: bool) -> Scope:
    width = min(extent.east - extent.west, 360)
    width = width if width > 0 else width % 360 or 360
    span = Span(extent.west, extent.south, extent.west + width, extent.north)
    places = span.grid(49)
    projection = projection_for(options.projection, places, equal_area=equal_area)
    if abs(projection.lat) == 90 and projection.name in projections.AZIMUTHAL and width == 360:
        return _whole(replace(projection, rim=min(span.south, span.north, key=abs)))
    if abs(projection.lat) < 90:
        projection = replace(projection, lon=(span.center[0] + 180) % 360 - 180)
    if projection.name == "mercator":
        places[:, 1] = places[:, 1].clip(-85, 85)
    _require_shown(projection, places)
    places[:, 0] += round((projection.lon - span.center[0]) / 360) * 360
    bounds = Box.around(projection.as_cut(places))
    return Scope(projection, bounds, span, is_fixed=True, is_whole=width == 360)


def _require_shown(projection: Projection, places: Floats) -> None:
    if not (shown := projection.shows(places)).all():
        lon, lat = places[shown.argmin()].round(1)
        raise Refusal(
            f"The {projection.title} projection cannot show all of this map: "
            f"{write_latitude(lat)} {write_longitude(lon)} is beyond it.",
            field="map.projection",
            suggestion="Leave map.projection out, or set a smaller map.extent.",
        )
