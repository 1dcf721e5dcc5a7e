"""Rebuilds the bundled countries. data/README.md gives the command."""

import io
import json
import sys
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import numpy as np
import shapely

from figures.core.arrays import Floats
from figures.core.kinds.map.borders import Atlas, parts_within, redraw
from figures.core.kinds.map.countries import ARCHIVE, COUNTRIES, STEPS_PER_DEGREE
from figures.core.kinds.map.sphere import Geometry, polygon

RENAMED = {"Macedonia": "North Macedonia", "eSwatini": "Eswatini", "N. Cyprus": "Northern Cyprus"}
AMBIGUOUS = {"Congo"}
TOO_SMALL_FOR_50M = {"Tuvalu", "Gibraltar", "U.S. Minor Outlying Is."}


def rebuild(atlas: Path, iso: Path) -> None:
    fine, coarse = (read_topology(atlas / f"countries-{scale}.json") for scale in ("50m", "110m"))
    # Ashmore and Cartier Islands carry Australia's number, and are part of it.
    australia, islands = ("036", "Australia"), ("036", "Ashmore and Cartier Is.")
    fine[australia] |= fine.pop(islands)
    finest = read_topology(atlas / "countries-10m.json", only={*TOO_SMALL_FOR_50M, "Norway"})
    fine["074", "Bouvet Island"] = parts_within(finest.pop(("578", "Norway")), (3, -55, 4, -54))
    fine |= finest
    redraw(fine, coarse)
    keys = sorted(fine, key=lambda key: key[1])
    lines = [json.dumps(names, ensure_ascii=False) for names in read_names(iso, keys)]
    COUNTRIES.write_text("[\n" + ",\n".join(lines) + "\n]\n", encoding="utf-8")

    land = shapely.get_parts(shapely.union_all(list(coarse.values())))
    land = shapely.polygons(shapely.get_exterior_ring(land[shapely.area(land) > 2]))
    with ZipFile(ARCHIVE, "w") as archive:
        write_layer(archive, "50m", [fine[key] for key in keys])
        write_layer(archive, "110m", [coarse.get(key, fine[key]) for key in keys])
        write_layer(archive, "land", list(shapely.simplify(land, 0.5)))


def read_topology(path: Path, only: set[str] | None = None) -> Atlas:
    """Each country's area, by its ISO number and name."""
    topology = read_json(path)
    scale, origin = topology["transform"]["scale"], topology["transform"]["translate"]
    arcs = [(np.cumsum(arc, axis=0) * scale + origin).round(3) for arc in topology["arcs"]]
    for arc in arcs:
        arc[arc[:, 1] < -89.99, 1] = -90  # or Antarctica has a pinhole at the pole

    def ring(indices: list[int]) -> Floats:
        return np.concatenate([arcs[i] if i >= 0 else arcs[~i][::-1] for i in indices])

    found = {}
    for country in topology["objects"]["countries"]["geometries"]:
        if only and country["properties"]["name"] not in only:
            continue
        parts = [country["arcs"]] if country["type"] == "Polygon" else country["arcs"]
        area = shapely.union_all([polygon([ring(each) for each in part]) for part in parts])
        found[country.get("id", ""), country["properties"]["name"]] = area
    return found


def read_names(iso: Path, keys: list[tuple[str, str]]) -> list[list[str]]:
    codes = {row[2]: row[:3] for row in read_json(iso / "codes.json")}
    english = read_json(iso / "langs" / "en.json")["countries"]
    listed = []
    for number, name in keys:
        official = english[codes[number][0]] if number else []
        official = [official] if isinstance(official, str) else official
        official = [each for each in official if each not in AMBIGUOUS]
        shown = official[0] if official and "." in name else RENAMED.get(name, name)
        listed.append(list(dict.fromkeys([shown, name, *official, *codes.get(number, [])])))
    return listed


def write_layer(archive: ZipFile, layer: str, shapes: list[Geometry]) -> None:
    snapped = shapely.remove_repeated_points(shapely.set_precision(shapes, 1 / STEPS_PER_DEGREE))
    whole = [shapely.MultiPolygon(list(shapely.get_parts(shape))) for shape in snapped]
    _, points, offsets = shapely.to_ragged_array(whole)
    steps = np.diff(np.rint(points.T * STEPS_PER_DEGREE), prepend=0)
    for name, values in zip(
        ("steps", "rings", "polygons", "shapes"), (steps, *offsets), strict=True
    ):
        content = io.BytesIO()
        np.save(content, np.ascontiguousarray(values, dtype="<i4"))
        archive.writestr(ZipInfo(f"{layer}-{name}.npy"), content.getvalue(), ZIP_DEFLATED)


def read_json(path: Path) -> Any:
    return json.loads(path.read_bytes())


if __name__ == "__main__":
    rebuild(Path(sys.argv[1]), Path(sys.argv[2]))
