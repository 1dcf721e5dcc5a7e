"""Settles a map's colours, sizes and layout, before any of it is drawn."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from figures.core.arrays import Floats
from figures.core.graphics.page import Page
from figures.core.graphics.svg.writer import MAX_VECTOR_MARKERS
from figures.core.kinds.map.arrangement import Wanted
from figures.core.kinds.map.content import Content
from figures.core.kinds.map.countries import SOURCE
from figures.core.kinds.map.framing import Framing
from figures.core.kinds.map.ground import LEAST_BASEMAP_KM, Ground, has_basemap, items_in_view
from figures.core.kinds.map.keys import Keys
from figures.core.kinds.map.layout import Layout, lay_out
from figures.core.kinds.map.shading import Shading, shade
from figures.core.kinds.map.sizing import Sizing, size_markers
from figures.core.kinds.map.theme import Theme
from figures.core.spec.map import Map
from figures.core.spec.normalised import Spec
from figures.core.tables.caveats import Caveat
from proofplate.errors import Refusal
from proofplate.wording import counted, quoted_list

_WIDEST_LOCATED_KM = 4500


@dataclass(frozen=True)
class Plan:
    content: Content
    options: Map
    theme: Theme
    shading: Shading
    sizing: Sizing
    layout: Layout
    grounds: list[Ground]
    """The main frame's, and then each inset's."""
    has_graticule: bool

    @cached_property
    def colors(self) -> Floats:
        return self.shading.colors(self.content.values)

    @property
    def has_locator(self) -> bool:
        """It covers data only if it was asked for."""
        spot = self.layout.arrangement.spots.get("locator")
        return bool(spot and (spot.is_clear or self.options.inset))


def plan_map(content: Content, framing: Framing, spec: Spec, page: Page) -> Plan:
    options, theme, sizing = spec.map or Map(), Theme(page), size_markers(content, page)
    is_plain = not content.size and len(content.places) <= MAX_VECTOR_MARKERS
    shading = shade(content, spec, page, by_shape=is_plain and not content.is_choropleth)
    wanted, has_graticule = _wanted(framing, options), _has_graticule(content, framing, options)
    credit = _credit(content, framing, wanted)

    def laid_out(*, keys_no_data: bool) -> Plan:
        keys = Keys(content, shading, sizing, theme, keys_no_data)
        layout = lay_out(framing, keys, options, wanted, credit, has_graticule=has_graticule)
        scopes = [framing.main, *framing.insets]
        views = [layout.arrangement.view, *layout.arrangement.insets]
        grounds = [Ground(content, *pair) for pair in zip(scopes, views, strict=True)]
        return Plan(content, options, theme, shading, sizing, layout, grounds, has_graticule)

    # Whether a region without data is in view is known only once the keys have their room.
    lacks_regions = content.is_choropleth and len(content.regions) < len(content.names)
    plan = laid_out(keys_no_data=lacks_regions)
    if lacks_regions and not _shows_other_regions(plan):
        without_key = laid_out(keys_no_data=False)
        plan = plan if _shows_other_regions(without_key) else without_key
    if not items_in_view(plan.grounds).any():
        raise Refusal(
            "None of the data lie within map.extent.",
            field="map.extent",
            suggestion="It is [west, south, east, north]. Leave it out to fit the data.",
        )
    return plan


def beyond_the_edge(plan: Plan) -> Iterator[Caveat]:
    if outside := int((~items_in_view(plan.grounds)).sum()):
        noun = "area" if plan.content.is_choropleth else "location"
        yield Caveat("cut_off", f"Beyond the map's edge: {counted(outside, noun)}", outside)


def notes_on(plan: Plan, framing: Framing) -> Iterator[str]:
    content, main, projection = plan.content, plan.grounds[0], framing.main.projection
    yield f"The projection is {projection.title}: {projection.definition}."
    yield from framing.notes
    outside = np.flatnonzero(~items_in_view(plan.grounds)).tolist()
    if outside and content.is_choropleth:
        yield f"Outside the map's extent: {quoted_list(list(map(content.name_of, outside)), 20)}."
    elif outside:
        yield f"Outside the map's extent: {counted(len(outside), 'point')}."
    if dotted := sorted(map(content.name_of, main.dots)):
        yield f"Too small to see, and so shown as dots: {quoted_list(dotted)}."
    if not (content.features or has_basemap(content, main.scope)):
        yield (
            f"The map is under {LEAST_BASEMAP_KM} km across, too small for the bundled coasts "
            "to be true, so it has no basemap. Give your own outlines as map.geometry."
        )
    if plan.sizing.low is not None and len(plan.sizing.keyed) > 1:
        yield (
            "The markers' diameters run from the least value to the greatest, as the key "
            "shows; their areas are not in proportion to the values."
        )
    if "locator" in plan.layout.arrangement.spots and not plan.has_locator:
        yield "The locator inset is left out, as it would cover data."


def _wanted(framing: Framing, options: Map) -> Wanted:
    scope = framing.main
    is_regional = not scope.is_whole and scope.span.km < _WIDEST_LOCATED_KM
    return Wanted(
        scale_bar=not scope.distortion.no_scale_bar,
        north_arrow=options.north_arrow and not scope.distortion.no_north_arrow,
        locator=is_regional and not framing.insets if options.inset is None else options.inset,
    )


def _has_graticule(content: Content, framing: Framing, options: Map) -> bool:
    distortion = framing.main.distortion
    if distortion.no_scale_bar or distortion.no_north_arrow:
        return True
    if options.graticule is None:
        return not (content.is_choropleth and content.features)
    return options.graticule


def _credit(content: Content, framing: Framing, wanted: Wanted) -> str:
    projection = f"{framing.main.projection.title} projection"
    if has_basemap(content, framing.main):
        return f"Basemap: {SOURCE}. {projection}"
    return f"Globe: {SOURCE}. {projection}" if wanted.locator else projection


def _shows_other_regions(plan: Plan) -> bool:
    return any(len(ground.rest) for ground in plan.grounds)
