"""Compares the points, regions and labels of a delivered map with the table."""

from collections.abc import Iterator

import numpy as np
import shapely

from figures.core.arrays import Floats, Rows
from figures.core.graphics.geometry import Box
from figures.core.graphics.text import markup
from figures.core.kinds.map.degrees import write_latitude, write_longitude
from figures.core.kinds.map.fidelity.ground import carried, is_drawn_as, on_page
from figures.core.kinds.map.fidelity.keys import colors_agree, radii_by_key
from figures.core.kinds.map.fidelity.rows import Shown, require_cause, tabled_points, tabled_regions
from figures.core.kinds.map.markers import COLOR_STEPS, FEW_MARKERS, RADIUS_STEP, stamped
from figures.core.kinds.map.readback import TOLERANCE, rgb
from figures.core.kinds.map.sphere import Geometry
from figures.core.kinds.map.subject import MapSubject
from figures.core.qa.check import Unreadable, quoted
from figures.core.scene.model import Raster, Shape, Text

_STRAY_PIXELS = 0.1
"""The share that may differ, since rounding the frame moves a few points to the next pixel."""
_SLACK = 0.004
"""Of a colour bar's length."""


def check_points(subject: MapSubject) -> int:
    """How many there are in view. Raises Unreadable if they are not the table's."""
    degrees, sizes, shown = tabled_points(subject)
    items = np.flatnonzero(on_page(subject.meant[0].view, degrees)[1])
    require_cause(subject, "cut_off", len(degrees) - len(items))
    places = on_page(subject.grounds[0].view, degrees[items])[0]
    radii = np.full(len(items), subject.sizing.largest)
    radii = radii if sizes is None else radii_by_key(subject, sizes[items])
    if rasters := subject.scene.find(Raster, "points"):
        _check_pixels(subject, shown, rasters[0], items, places, radii)
    else:
        _check_markers(subject, shown, degrees, items, places, radii)
    labelled = np.flatnonzero(np.isin(items, list(shown.labels)))
    discs = shapely.buffer(shapely.points(places[labelled]), radii[labelled])
    _check_labels(subject, [shown.labels[item] for item in items[labelled]], [[x] for x in discs])
    return len(items)


def _check_markers(
    subject: MapSubject, shown: Shown, degrees: Floats, items: Rows, places: Floats, radii: Floats
) -> None:
    drawn = np.concatenate([np.empty((0, 6)), *map(_markers, subject.scene.find(Shape, "points"))])
    if len(drawn) != len(items):
        raise Unreadable(f"The map has {len(drawn):,} markers for {len(items):,} rows.", [])
    is_few = len(items) <= FEW_MARKERS
    # Rows at one place would be compared each with each, so only the distinct ones are kept.
    drawn = np.unique(drawn, axis=0)
    values = np.nan_to_num(shown.values[items], nan=np.inf)
    if (bar := subject.shading.bar) and not is_few:
        with np.errstate(divide="ignore", invalid="ignore"):
            values = np.nan_to_num(np.rint(bar.fractions(values) * COLOR_STEPS), nan=-1)
    distinct = np.unique(np.column_stack([places, radii.round(1), values]), True, axis=0)[1]
    items, places, radii = items[distinct], places[distinct], radii[distinct]
    tree = shapely.STRtree(shapely.points(drawn[:, :2]))
    row, mark = tree.query(shapely.points(places), "dwithin", TOLERANCE)

    slack = _SLACK if is_few else _SLACK + 0.5 / COLOR_STEPS
    faults = {
        "is not where its coordinates are": np.ones(len(row), dtype=bool),
        "is not in its colour": colors_agree(subject, shown, items[row], drawn[mark, 3:], slack),
    }
    if subject.options.size:
        spare = 0.1 if is_few else 0.1 + RADIUS_STEP / 2
        faults["is not of its size"] = np.abs(drawn[mark, 2] - radii[row]) <= spare
    fits = np.ones(len(row), dtype=bool)
    for fault, passes in faults.items():
        fits &= passes
        if len(wrong := np.setdiff1d(np.arange(len(items)), row[fits])):
            lon, lat = degrees[items[wrong[0]]].round(4)
            where = f"{write_latitude(lat)} {write_longitude(lon)}"
            raise Unreadable(f"The point at {where} {fault}.", _spots(places[wrong]))
    if len(extra := np.setdiff1d(np.arange(len(drawn)), mark[fits])):
        raise Unreadable("A marker stands for no row.", _spots(drawn[extra, :2]))


def _spots(points: Floats) -> list[Box]:
    return [Box.at(x, y, 3) for x, y in points[:50].tolist()]


def _markers(shape: Shape) -> Floats:
    """Each copy's x, y, radius, red, green and blue."""
    look = (shape.outline_box.width / 2, *rgb(shape.fill))
    return np.column_stack([shape.centers, np.tile(look, (len(shape.centers), 1))])


def _check_pixels(
    subject: MapSubject, shown: Shown, raster: Raster, items: Rows, places: Floats, radii: Floats
) -> None:
    # Stamped with its number in place of a colour, each pixel tells which point is on top there.
    numbers = np.arange(len(items), dtype="<u4").view(np.uint8).reshape(-1, 4)[:, :3]
    centers = (places - raster.area.edges[:2]) * raster.pixels_per_point
    height, width = raster.pixels.shape[:2]
    meant = stamped(centers, radii * subject.page.dpi / 72, numbers.astype(float), (height, width))
    is_meant, is_inked = meant[:, :, 3] > 0, raster.pixels[:, :, 3] > 0
    # Whole pixels may move, but no ink may be further than that from where it belongs.
    near = np.pad(is_meant, 1)
    near = np.any([near[y : y + height, x : x + width] for y in range(3) for x in range(3)], axis=0)
    is_whole = raster.area.padded(0.5).holds(places).all()
    is_whole &= is_inked[raster.pixel_at(places)].all()
    is_alike = (is_meant != is_inked).sum() <= is_inked.sum() * _STRAY_PIXELS
    if not (is_whole and is_alike) or (is_inked & ~near).any():
        raise Unreadable("The pixels of the points are not those of the rows.", [raster.box])
    # At the middle of some 20,000 points, spread through the table.
    at = raster.pixel_at(places[:: len(places) // 20_000 + 1])
    owners = items[meant[at][:, :3] @ (1, 1 << 8, 1 << 16) % len(items)]
    colors = raster.pixels[at][:, :3].astype(float)
    agrees = colors_agree(subject, shown, owners, colors, _SLACK + 0.5 / COLOR_STEPS)
    if agrees.mean() < 1 - _STRAY_PIXELS:
        raise Unreadable("The points' colours are not those that the key gives.", [raster.box])


def check_regions(subject: MapSubject) -> int:
    """How many there are in view. Raises Unreadable if they are not the table's."""
    outlines, shown = tabled_regions(subject)
    drawn: dict[int | None, list[Shape]] = {}
    for shape in subject.scene.find(Shape, "region"):
        drawn.setdefault(shape.series, []).append(shape)
    areas: dict[int, list[Geometry]] = {}
    misplaced, found = [], []
    for ground, meant in zip(subject.grounds, subject.meant, strict=True):
        for item in np.flatnonzero(~shapely.is_empty(meant.shapes[outlines])).tolist():
            outline = carried(meant.shapes[outlines[item]], meant, ground)
            areas.setdefault(item, []).append(outline)
            region = drawn[item].pop(0) if drawn.get(item) else None
            if region and is_drawn_as(region, outline):
                found.append(region)
            else:
                misplaced.append(item)

    def named(items: list[int]) -> str:
        return quoted(subject.content.names[outlines[item]] for item in items)

    if misplaced:
        raise Unreadable(f"Missing, misplaced or misshapen: {named(misplaced)}.", [])
    if extra := [shape.box for shapes in drawn.values() for shape in shapes]:
        raise Unreadable("A region is coloured that has no row.", extra)
    require_cause(subject, "cut_off", len(outlines) - len(areas))
    for dot in subject.scene.find(Shape, "region-dot"):
        own = areas.get(-1 if dot.series is None else dot.series, [])
        if not shapely.dwithin(own, shapely.Point(dot.box.center), 1).any():
            raise Unreadable("A dot is not on its region.", [dot.box])
        found.append(dot)
    items = np.array([shape.series for shape in found], dtype=np.intp)
    colors = np.array([rgb(shape.fill) for shape in found]).reshape(-1, 3)
    if not (agrees := colors_agree(subject, shown, items, colors, _SLACK)).all():
        message = f"Not in the colour that the key gives: {named(items[~agrees].tolist())}."
        raise Unreadable(message, [found[index].box for index in np.flatnonzero(~agrees)])
    labelled = [item for item in areas if item in shown.labels]
    _check_labels(subject, [shown.labels[x] for x in labelled], [areas[x] for x in labelled])
    return len(areas)


def _check_labels(subject: MapSubject, texts: list[str], places: list[list[Geometry]]) -> None:
    """Each stands by one of its places, or at the end of a leader from there."""
    scene = subject.scene
    titles = markup.squeezed(" ".join(text.words for text in scene.find(Text, "inset-label")))
    leaders = [shapely.multipoints(each.vertices) for each in scene.find(Shape, "leader")]
    drawn: dict[str, list[Text]] = {}
    for label in scene.find(Text, "point-label"):
        drawn.setdefault(markup.squeezed(label.words), []).append(label)

    def stands_by(label: Text, place: Geometry) -> bool:
        box, reach = shapely.box(*label.box.edges), label.runs[0].size
        is_led = shapely.dwithin(leaders, box, reach) & shapely.dwithin(leaders, place, reach)
        return bool(box.dwithin(place, reach) or is_led.any())

    def lost() -> Iterator[str]:
        for text, own in zip(texts, places, strict=True):
            labels = drawn.get(markup.squeezed(text), [])
            is_there = any(stands_by(label, place) for label in labels for place in own)
            if not (is_there or markup.squeezed(text) in titles):
                yield text

    if missing := list(lost()):
        raise Unreadable(f"Labels are missing, or not at their places: {quoted(missing)}.", [])
