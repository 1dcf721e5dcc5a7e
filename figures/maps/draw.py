"""Draws a map as an SVG."""

from dataclasses import dataclass, replace

import numpy as np
import shapely

from figures.color import Color, ink_for
from figures.geometry import Box, Floats
from figures.maps.arrangement import Wanted, inset_title
from figures.maps.compass import north_arrow, scale_bar, scale_bar_size
from figures.maps.content import Content
from figures.maps.framing import Framing
from figures.maps.graticule import graticule, label_lines
from figures.maps.ground import DOT_RADIUS, LEAST_BASEMAP_KM, Ground, has_basemap, middle_of
from figures.maps.keys import Keys
from figures.maps.labels import Wish, place_labels
from figures.maps.layout import Layout, lay_out
from figures.maps.locator import locator
from figures.maps.markers import MAX_VECTOR_MARKERS, draw_points
from figures.maps.outlines import CREDIT
from figures.maps.pens import Pens
from figures.maps.shading import Shading, shade
from figures.maps.sizing import Sizing, size_markers
from figures.maps.sketch import MapWriter, Mark, Piece, closed, extent, path_of, strokes
from figures.page import Page
from figures.spec.map import Map
from figures.spec.normalised import Spec
from figures.svg.writer import Paint, Tag
from figures.tables.wording import counted, listed
from figures.text import markup
from figures.text.typeset import Label
from proofplate.errors import Refusal

_WIDEST_LOCATED_KM = 4500


@dataclass(frozen=True)
class Drawn:
    svg: bytes
    grounds: list[Ground]
    """The main frame's, and then each inset's."""
    shading: Shading
    sizing: Sizing
    notes: list[str]


def draw_map(content: Content, framing: Framing, spec: Spec, page: Page) -> Drawn:
    easel = _Easel(content, framing, spec, page)
    layout, pens, (main, *insets) = easel.layout, easel.pens, easel.grounds
    writer = MapWriter(page.width, layout.height, page.family)
    lines = graticule(main.view, pens) if easel.has_graticule else []
    furniture = easel.furniture()
    degrees = label_lines(lines, main.view, layout.gutters, layout.arrangement.room, pens)
    names = easel.labels([*easel.taken, *(label.box for label in degrees)])

    if page.paper.alpha:
        writer.rectangle(Box(0, 0, page.width, layout.height), Paint(page.paper), Tag("paper"))
    sea, land = main.backdrop(easel.shading, pens)
    net = Mark(
        path_of(np.array([line.shape for line in lines], object)), pens.thin(0.2), Tag("graticule")
    )
    writer.write("basemap", [sea, net, land] if content.is_choropleth else [sea, land, net])
    writer.write("regions", main.data(easel.colors, pens) if content.is_choropleth else [])
    writer.write("lines", [*main.lines(pens), *easel.veils])
    writer.write("frame", [Mark(path_of(main.view.outline), pens.frame, Tag("map-frame"))])
    for number, inset in enumerate(insets):
        writer.write(f"inset-{number + 1}", easel.inset(number, inset))
    writer.write("furniture", furniture)
    if not content.is_choropleth:
        with writer.group("points"):
            easel.notes += draw_points(
                writer, content, main.view, easel.shading, easel.sizing, pens
            )
    writer.write("labels", [*map(easel.legible, degrees), *names])
    writer.write("legend", layout.keys)
    writer.write("text", layout.texts)
    svg = writer.finish(
        title=markup.with_powers(easel.options.title or ""), description=spec.caption
    )
    return Drawn(svg, easel.grounds, easel.shading, easel.sizing, easel.notes)


def _is_struck_through(label: Box, borders: shapely.STRtree) -> bool:
    box = shapely.box(*label.edges)
    crossing = borders.geometries[borders.query(box, "intersects")]
    return bool(shapely.length(shapely.intersection(crossing, box)).sum() > label.height * 2)


class _Easel:
    layout: Layout
    grounds: list[Ground]

    def __init__(self, content: Content, framing: Framing, spec: Spec, page: Page) -> None:
        self.content, self.framing, self.options = content, framing, spec.map or Map()
        self.pens, self.sizing = Pens(page), size_markers(content, page)
        is_plain = not content.size and len(content.places) <= MAX_VECTOR_MARKERS
        self.shading = shade(content, spec, page, by_shape=is_plain and not content.is_choropleth)
        self.colors = self.shading.colors(content.values)
        self.taken: list[Box] = []
        self.veils: list[Piece] = []

        scope, options = framing.main, self.options
        doubts = scope.distortion
        is_regional = not scope.is_whole and scope.span.km < _WIDEST_LOCATED_KM
        self.wanted = Wanted(
            scale_bar=not doubts.no_scale_bar,
            north_arrow=options.north_arrow and not doubts.no_north_arrow,
            locator=is_regional and not framing.insets if options.inset is None else options.inset,
        )
        is_usual = not (content.is_choropleth and content.features)
        self.has_graticule = bool(doubts.no_scale_bar or doubts.no_north_arrow) or (
            is_usual if options.graticule is None else options.graticule
        )
        # Whether a region without data is in view is known only once the keys have their room.
        shows_absent = content.is_choropleth and len(content.regions) < len(content.names)
        self._lay_out(shows_absent=shows_absent)
        if shows_absent and not any(len(ground.rest) for ground in self.grounds):
            with_key = self.layout, self.grounds
            self._lay_out(shows_absent=False)
            if any(len(ground.rest) for ground in self.grounds):
                self.layout, self.grounds = with_key
        self.notes = self._notes()

    def furniture(self) -> list[Piece]:
        arrangement, pens = self.layout.arrangement, self.pens
        view, scope = arrangement.view, self.framing.main
        self.taken += [inset.frame for inset in arrangement.insets]
        pieces: list[Piece] = []
        for name, spot in arrangement.spots.items():
            if name == "scale bar":
                made = scale_bar(view, scope, spot.box, pens)
            elif name == "north arrow":
                made = north_arrow(view, spot.box, pens)
            elif name == "locator" and (spot.is_clear or self.options.inset):
                made = locator(view, scope.span.center, spot.box, pens)
            else:
                continue
            if made and name != "locator" and not spot.is_clear:
                made = [self._plate(extent(made)), *made]
            self.taken += [extent(made)] if made else []
            pieces += made
        for box in self.taken:
            arrangement.room.take(box)
        return pieces

    def inset(self, number: int, ground: Ground) -> list[Piece]:
        pens, scope, frame = self.pens, ground.scope, ground.view.frame
        inner = frame.padded(-pens.gap * 0.8)
        width, height = scale_bar_size(scope, inner.width * 0.55, pens)
        corner = Box(inner.left, inner.bottom - height, inner.left + width, inner.bottom)
        is_true = not scope.distortion.no_scale_bar
        return [
            *ground.backdrop(self.shading, pens),
            *ground.data(self.colors, pens),
            Mark(closed(frame.corners), pens.frame, Tag("inset-frame", number)),
            Label(inset_title(scope, pens), "inset-label", inner.left, inner.top),
            *(scale_bar(ground.view, scope, corner, pens, number) if is_true else []),
        ]

    def labels(self, taken: list[Box]) -> list[Piece]:
        if not self.content.labels:
            return []
        main = self.grounds[0]
        wishes, discs = self._on_regions() if self.content.is_choropleth else self._by_points()
        pieces: list[Piece] = []
        regions = np.array([*main.regions.values()], object)
        borders = shapely.STRtree(shapely.boundary(main.rest))
        for each in place_labels(wishes, discs, taken, main.view.outline, regions, self.pens):
            if each.leader is not None:
                pieces.append(Mark(strokes(each.leader), self.pens.thin(1), Tag("leader")))
            plate = closed(each.label.box.padded(0.7).corners)
            if each.needs_plate:
                pieces.append(Mark(plate, Paint(self.pens.paper), Tag("label-plate")))
            elif not self.content.is_choropleth and _is_struck_through(each.label.box, borders):
                is_ashore = shapely.intersects_xy(main.rest, *each.label.box.center).any()
                veil = main.land_color(self.pens) if is_ashore else main.sea_color(self.pens)
                self.veils.append(Mark(plate, Paint(veil.faded(0.75)), Tag("label-veil")))
            pieces.append(each.label if each.needs_plate else self.legible(each.label))
        return pieces

    def legible(self, label: Label) -> Label:
        """In black or white, whichever reads better on the region under it."""
        regions = {item: s for ground in self.grounds for item, s in ground.regions.items()}
        under = shapely.intersects_xy(np.array([*regions.values()], object), *label.box.center)
        if not under.any():
            return label
        fill = self.colors[np.array([*regions])[under][-1]] / 255
        style = replace(label.block.style, color=ink_for(Color(*fill.tolist())))
        return replace(label, block=replace(label.block, style=style))

    def _by_points(self) -> tuple[list[Wish], Floats]:
        view, places = self.grounds[0].view, self.content.places
        shown, points, radii = view.shows(places), view.place(places), self.sizing.of(self.content)
        radii = radii * max(
            swatch.marker_scale for swatch in [*self.shading.swatches, self.shading.absent]
        )
        labels = self.content.labels.items()
        wishes = [Wish(text, points[item], radii[item]) for item, text in labels if shown[item]]
        return wishes, np.column_stack([points, radii])[shown]

    def _on_regions(self) -> tuple[list[Wish], Floats]:
        main, *insets = self.grounds
        wishes = []
        for item, text in self.content.labels.items():
            if item in main.dots:
                wishes.append(Wish(text, main.dots[item], DOT_RADIUS))
            elif item in main.regions:
                wishes.append(Wish(text, middle_of(main.regions[item]), 0, main.regions[item]))
            else:
                for inset in [each for each in insets if item in each.regions][:1]:
                    if markup.plain(text) not in inset.scope.name:
                        wishes.append(
                            Wish(text, middle_of(inset.regions[item]), 0, inset.regions[item])
                        )
        discs = [(*point, DOT_RADIUS) for point in main.dots.values()]
        return wishes, np.array(discs).reshape(-1, 3)

    def _plate(self, box: Box) -> Mark:
        """Something to stand on, where there was no room but on the data."""
        paint = Paint(self.pens.paper.faded(0.85))
        plate = closed(box.padded(self.pens.gap * 0.6).corners)
        return Mark(plate, paint, Tag("plate"))

    def _lay_out(self, *, shows_absent: bool) -> None:
        scope = self.framing.main
        keys = Keys(self.content, self.shading, self.sizing, self.pens, shows_absent)
        credit = f"{scope.projection.title} projection"
        if has_basemap(self.content, scope):
            credit = f"{CREDIT}. {credit}"
        elif self.wanted.locator:
            credit = f"{CREDIT.replace('Basemap', 'Globe')}. {credit}"
        self.layout = lay_out(
            self.framing, keys, self.options, self.wanted, credit, has_graticule=self.has_graticule
        )
        views = [self.layout.arrangement.view, *self.layout.arrangement.insets]
        scopes = [scope, *self.framing.insets]
        self.grounds = [Ground(self.content, s, v) for s, v in zip(scopes, views, strict=True)]

    def _notes(self) -> list[str]:
        content, scope, main = self.content, self.framing.main, self.grounds[0]
        notes = [f"The projection is {scope.projection.title}: {scope.projection.definition}."]
        notes += self.framing.notes
        if content.is_choropleth:
            shown = {item for ground in self.grounds for item in ground.regions}
            unseen = [
                content.names[r] for item, r in enumerate(content.regions) if item not in shown
            ]
            total, beyond = len(content.regions), len(unseen)
            notes += [f"Outside the map's extent: {listed(unseen, 20)}."] if unseen else []
            if dotted := [content.names[content.regions[item]] for item in main.dots]:
                notes.append(f"Too small to see, and so shown as dots: {listed(sorted(dotted))}.")
        else:
            total, beyond = len(content.places), int((~main.view.shows(content.places)).sum())
            notes += [f"Outside the map's extent: {counted(beyond, 'point')}."] if beyond else []
        if beyond == total:
            raise Refusal(
                "None of the data lie within map.extent.",
                field="map.extent",
                suggestion="It is [west, south, east, north]. Leave it out to fit the data.",
            )
        if not (content.features or has_basemap(content, scope)):
            notes.append(
                f"The map is under {LEAST_BASEMAP_KM} km across, too small for the bundled coasts "
                "to be true, so it has no basemap. Give your own outlines as map.geometry."
            )
        if self.sizing.low is not None and len(self.sizing.keyed) > 1:
            notes.append(
                "The markers' diameters run from the least value to the greatest, as the key "
                "shows; their areas are not in proportion to the values."
            )
        spot = self.layout.arrangement.spots.get("locator")
        if spot and not (spot.is_clear or self.options.inset):
            notes.append("The locator inset is left out, as it would cover data.")
        return notes
