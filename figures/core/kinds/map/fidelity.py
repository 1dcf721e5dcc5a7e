"""Compares the marks of a delivered map with the table, through the map's own frames and keys."""

from collections.abc import Iterator

import numpy as np
import shapely

from figures.core.arrays import Floats, Mask
from figures.core.graphics.geometry import Box, pieces
from figures.core.graphics.text import markup
from figures.core.kinds.map.degrees import read_degrees, write_latitude, write_longitude
from figures.core.kinds.map.ground import Ground
from figures.core.kinds.map.markers import COLOR_STEPS, FEW_MARKERS, RADIUS_STEP, stamped
from figures.core.kinds.map.readback import TOLERANCE, enclosed_area, read_bar, read_swatches, rgb
from figures.core.kinds.map.sphere import Geometry
from figures.core.kinds.map.subject import MapSubject
from figures.core.qa.check import Finding, failed, quoted
from figures.core.scene.model import Raster, Shape, Text

_OUTLINE_TOLERANCE = 0.5
_STRAY_PIXELS = 0.1
"""The share that may differ, since rounding the frame moves a few points to the next pixel."""


def colors_agree(subject: MapSubject, items: np.ndarray, colors: Floats, slack: float) -> Mask:
    """Whether the keys, as they are drawn and labelled, give each item this colour."""
    scene, shading = subject.scene, subject.shading
    if not subject.content.color or subject.options.legend == "none":
        meant = shading.colors(subject.content.values)[items]
        return np.asarray(np.abs(meant - colors).max(axis=1) <= 2 + slack * 1000)
    keyed = {markup.squeezed(words): rgb(key.fill) for key, words in read_swatches(scene)}
    names = [markup.squeezed(markup.plain(swatch.name)) for swatch in shading.swatches]
    meant = np.array([*(keyed.get(name, (-1, -1, -1)) for name in names), (-1, -1, -1)])
    codes = shading.codes[items]
    agrees: Mask = (meant[codes] == colors).all(axis=1)
    if shading.bar and (on_bar := codes < 0).any():
        bar = read_bar(scene, is_log=shading.bar.is_log)
        agrees[on_bar] = bar.agrees(subject.content.values[items[on_bar]], colors[on_bar], slack)
    return agrees


def astray_points(subject: MapSubject) -> Iterator[Finding]:
    content, view = subject.content, subject.grounds[0].view
    items = np.flatnonzero(subject.meant[0].view.shows(content.places))
    places, radii = view.place(content.places[items]), subject.sizing.of(content)[items]
    if rasters := subject.scene.find(Raster, "points"):
        yield from _astray_pixels(subject, rasters[0], items, places, radii)
        return
    marks = subject.scene.find(Shape, "points")
    drawn = np.concatenate([np.empty((0, 6)), *map(_markers, marks)])
    if len(drawn) != len(items):
        yield failed(f"The map has {len(drawn):,} markers for {len(items):,} rows.")
        return
    # Rows at one place would be compared each with each, so only the distinct ones are kept.
    drawn = np.unique(drawn, axis=0)
    looks = np.column_stack([places, radii.round(1), subject.shading.colors(content.values)[items]])
    distinct = np.unique(looks, axis=0, return_index=True)[1]
    items, places, radii = items[distinct], places[distinct], radii[distinct]
    tree = shapely.STRtree(shapely.points(drawn[:, :2]))
    row, mark = tree.query(shapely.points(places), "dwithin", TOLERANCE)

    is_few = len(looks) <= FEW_MARKERS
    slack = 0.004 if is_few else 0.004 + 0.5 / COLOR_STEPS
    faults = {
        "is not where its coordinates are": np.ones(len(row), dtype=bool),
        "is not in its colour": colors_agree(subject, items[row], drawn[mark, 3:], slack),
    }
    if content.size:
        spare = 0.1 if is_few else 0.1 + RADIUS_STEP / 2
        faults["is not of its size"] = np.abs(drawn[mark, 2] - radii[row]) <= spare
    fits = np.ones(len(row), dtype=bool)
    for fault, passes in faults.items():
        fits &= passes
        if len(wrong := np.setdiff1d(np.arange(len(items)), row[fits])):
            lon, lat = content.places[items[wrong[0]]].round(4)
            boxes = [Box.at(x, y, 3) for x, y in places[wrong[:50]].tolist()]
            where = f"{write_latitude(lat)} {write_longitude(lon)}"
            yield failed(f"The point at {where} {fault}.", boxes)
            return
    if len(extra := np.setdiff1d(np.arange(len(drawn)), mark[fits])):
        boxes = [Box.at(x, y, 3) for x, y in drawn[extra[:50], :2].tolist()]
        yield failed("A marker stands for no row.", boxes)


def _markers(shape: Shape) -> Floats:
    """Each copy's x, y, radius, red, green and blue."""
    look = (shape.outline_box.width / 2, *rgb(shape.fill))
    return np.column_stack([shape.centers, np.tile(look, (len(shape.centers), 1))])


def _astray_pixels(
    subject: MapSubject, raster: Raster, items: np.ndarray, places: Floats, radii: Floats
) -> Iterator[Finding]:
    colors = subject.shading.colors(subject.content.values, steps=COLOR_STEPS)[items]
    scale = subject.page.dpi / 72
    centers = (places - raster.area.edges[:2]) * raster.pixels_per_point
    height, width = raster.pixels.shape[:2]
    meant = stamped(centers, radii * scale, colors, (height, width))
    differing = (meant != raster.pixels).any(axis=2)
    is_inked = raster.pixels[:, :, 3] > 0
    # Whole pixels may move, but no ink may be further than that from where it belongs.
    near = np.pad(meant[:, :, 3] > 0, 1)
    near = np.any([near[y : y + height, x : x + width] for y in range(3) for x in range(3)], axis=0)
    is_whole = (
        raster.area.padded(0.5).holds(places).all() and is_inked[raster.pixel_at(places)].all()
    )
    if not is_whole or (is_inked & ~near).any() or differing.sum() > is_inked.sum() * _STRAY_PIXELS:
        yield failed("The pixels of the points are not those of the rows.", [raster.box])
    elif not colors_agree(subject, items, colors, 0.004 + 0.5 / COLOR_STEPS).all():
        yield failed("The points' colours are not those that the key gives.", [raster.box])


def astray_regions(subject: MapSubject) -> Iterator[Finding]:
    content = subject.content
    drawn: dict[int | None, list[Shape]] = {}
    for shape in subject.scene.find(Shape, "region"):
        drawn.setdefault(shape.series, []).append(shape)
    dots = subject.scene.find(Shape, "region-dot")
    misplaced, found = [], []
    for ground, meant in zip(subject.grounds, subject.meant, strict=True):
        for item, outline in meant.regions.items():
            region = drawn[item].pop(0) if drawn.get(item) else None
            if region and _is_drawn_as(region, _carried(outline, meant, ground)):
                found.append(region)
            else:
                misplaced.append(item)

    def named(items: list[int]) -> str:
        return quoted(map(content.name_of, items))

    if misplaced:
        yield failed(f"Missing, misplaced or misshapen: {named(misplaced)}.")
    elif extra := [shape.box for shapes in drawn.values() for shape in shapes]:
        yield failed("A region is coloured that has no row.", extra)
    found += [dot for dot in dots if dot.series is not None]
    items = np.array([shape.series for shape in found], dtype=np.intp)
    colors = np.array([rgb(shape.fill) for shape in found]).reshape(-1, 3)
    agrees = colors_agree(subject, items, colors, 0.004)
    if not agrees.all():
        boxes = [found[index].box for index in np.flatnonzero(~agrees)]
        yield failed(
            f"Not in the colour that the key gives: {named(items[~agrees].tolist())}.", boxes
        )


def astray_basemap(subject: MapSubject) -> Iterator[Finding]:
    """Points are read against the coast, so it has to be in its place too."""
    drawn = subject.scene.find(Shape, "land", "no-data")
    for ground, meant in zip(subject.grounds, subject.meant, strict=True):
        if len(meant.rest):
            outline = _carried(shapely.multipolygons(meant.rest), meant, ground)
            if not any(_is_drawn_as(shape, outline) for shape in drawn):
                yield failed("The basemap is missing or misplaced.", [ground.view.frame])


def astray_graticule(subject: MapSubject) -> Iterator[Finding]:
    """Each label must stand at a line that runs along the degrees which it states."""
    view = subject.grounds[0].view
    lines = [line for net in subject.scene.find(Shape, "graticule") for line in pieces(net.path)]
    shapes = [shapely.LineString(line) for line in lines]
    # Halfway along each piece, since the very edge of the world has no place on it.
    middles = [(line[1:] + line[:-1]) / 2 for line in lines]
    places = [view.unplace(points) for points in middles]
    for label in subject.scene.find(Text, "graticule-label"):
        gaps = shapely.distance(shapes, shapely.box(*label.box.edges))
        readings = [read_degrees(label.words, option) for option in ("lon", "lat")]
        if not any(
            _runs_along(subject.grounds[0], middles[index], places[index], axis, degrees)
            for index in np.flatnonzero(gaps <= label.runs[0].size * 1.5)
            for axis, degrees in enumerate(readings)
            if degrees is not None
        ):
            yield failed(f"The graticule's “{label.words}” stands at no such line.", [label.box])


def _runs_along(ground: Ground, points: Floats, places: Floats, axis: int, degrees: float) -> bool:
    stated = places.copy()
    stated[:, axis] = degrees
    errors = np.hypot(*(ground.view.place(stated) - points).T)
    return bool(np.isfinite(errors).any() and np.nanmax(errors) <= _OUTLINE_TOLERANCE)


def _carried(outline: Geometry, meant: Ground, read: Ground) -> Geometry:
    """From the frame that was meant to the one that the file has."""
    source, target = meant.view.frame, read.view.frame
    return shapely.transform(
        outline, lambda xy: (xy - source.center) * target.width / source.width + target.center
    )


def _is_drawn_as(shape: Shape, outline: Geometry) -> bool:
    is_in_place = np.allclose(shape.box.edges, shapely.bounds(outline), atol=TOLERANCE, rtol=0)
    slack = shapely.length(outline) * 0.01 + 0.01
    return is_in_place and bool(abs(enclosed_area(shape) - shapely.area(outline)) <= slack)
