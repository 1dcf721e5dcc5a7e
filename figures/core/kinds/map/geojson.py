"""Reads the user's own outlines from GeoJSON."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyproj
import shapely

from figures.core.arrays import Floats
from figures.core.kinds.map import sphere
from figures.core.kinds.map.sphere import Geometries, Geometry
from figures.core.tables.cells import value_text
from proofplate import limits
from proofplate.decoding import media_type
from proofplate.errors import Refusal
from proofplate.json_input import parse_json
from proofplate.wording import counted

FIELD = "map.geometry"
MAX_FEATURES = 20_000
_DRAWN = ("LineString", "MultiLineString", "Polygon", "MultiPolygon")
_EXPORT = "Export it as GeoJSON in WGS 84 (EPSG:4326), with QGIS or ogr2ogr."

Converter = Callable[[Floats], Floats]


@dataclass(frozen=True, eq=False)
class Features:
    areas: Geometries
    """One for each feature; empty where it has none."""
    lines: Geometries
    values: dict[str, list[str]]
    """Each property's text for each feature, or "". A feature's own id is under `id`."""
    notes: list[str]

    @property
    def feature_count(self) -> int:
        return len(self.areas)

    @property
    def properties(self) -> list[str]:
        return list(self.values)


def read_geojson(content: bytes) -> Features:
    limits.UPLOAD_MB.enforce(len(content) / limits.MEGABYTE, "The geometry", field=FIELD)
    try:
        document = parse_json(content, "The geometry")
    except Refusal as refusal:
        if not media_type(content).startswith("text/") or content.startswith(b"<"):
            cause = "The geometry is not GeoJSON, but perhaps a shapefile, GeoPackage or KML."
            raise _refusal(cause) from None
        refusal.field = FIELD
        raise
    return read_features(document)


def read_features(document: Any) -> Features:
    features = _features(document)
    if len(features) > MAX_FEATURES:
        raise Refusal(
            f"The geometry has {len(features):,} features, and one map can show {MAX_FEATURES:,}.",
            code="limit_exceeded",
            field=FIELD,
            suggestion="Keep the part that you need, or merge small regions.",
        )
    to_degrees, notes = _converter(document.get("crs"))
    areas, lines, undrawn = [], [], 0
    for number, feature in enumerate(features, 1):
        try:
            shapes = [s for s in _shapes(feature.get("geometry"), to_degrees) if not s.is_empty]
        except (ValueError, TypeError, KeyError, OverflowError, shapely.errors.GEOSException) as e:
            reason = e.args[0] if isinstance(e, _Unusable) else "has malformed coordinates"
            raise _refusal(f"Feature {number} of the geometry {reason}.") from None
        areas.append(_merged([shape for shape in shapes if shape.area]))
        lines += [shape for shape in shapes if not shape.area]
        undrawn += not shapes
    if undrawn == len(features):
        raise _refusal(
            "The geometry holds no polygon or line.",
            "To map points, give their longitudes and latitudes as a table in `data`.",
        )
    if undrawn:
        notes.append(f"Not drawn, for want of a polygon or line: {counted(undrawn, 'feature')}.")
    return Features(np.array(areas), np.array(lines, dtype=object), _values(features), notes)


class _Unusable(ValueError):
    """Says what is wrong with one feature."""


def _features(document: Any) -> list[dict[str, Any]]:
    match document:
        case {"type": "FeatureCollection", "features": list(features)}:
            if all(isinstance(feature, dict) for feature in features):
                return features
        case {"type": "Feature"}:
            return [document]
        case {"type": "Topology"}:
            raise _refusal("The geometry is TopoJSON, not GeoJSON.")
        case {"type": str(), "coordinates": _} | {"type": "GeometryCollection"}:
            return [{"geometry": document}]
    raise _refusal("The geometry is not a GeoJSON FeatureCollection, Feature or geometry.")


def _shapes(geometry: Any, to_degrees: Converter) -> Iterator[Geometry]:
    kind = "Point" if geometry is None else geometry["type"]
    if kind == "GeometryCollection":
        for member in geometry["geometries"]:
            yield from _shapes(member, to_degrees)
    elif kind in _DRAWN:
        parts = geometry["coordinates"]
        for part in filter(None, parts if kind.startswith("Multi") else [parts]):
            if kind.endswith("Polygon"):
                rings = [_positions(ring, to_degrees) for ring in part]
                if len(rings[0]) >= 3:
                    yield sphere.polygon([np.vstack([r, r[:1]]) for r in rings if len(r) >= 3])
            elif len(points := _positions(part, to_degrees)) >= 2:
                yield sphere.line(points)
    elif kind not in {"Point", "MultiPoint"}:
        raise _Unusable(f"is of the unknown type {str(kind)[:40]!r}")


def _positions(listed: Any, to_degrees: Converter) -> Floats:
    pairs = np.array([position[:2] for position in listed] or np.empty((0, 2)))
    if pairs.dtype.kind not in "if" or pairs.shape[1:] != (2,):
        raise ValueError(listed)
    points = to_degrees(pairs.astype(float))
    # Rounding in other programs leaves an edge of the world a hair beyond it.
    if not (inside := np.abs(points) <= (360.001, 90.001)).all():
        x, y = pairs[inside.all(axis=1).argmin()]
        raise _Unusable(f"has the position [{x:g}, {y:g}], which is no [longitude, latitude]")
    on_the_cut = np.abs(np.abs(points[:, 0]) - 180) < 1e-6
    points[on_the_cut, 0] = points[on_the_cut, 0].round()
    return points.clip((-360, -90), (360, 90))


def _converter(crs: Any) -> tuple[Converter, list[str]]:
    """GeoJSON from before 2016, and much that GIS programs still write, names its projection."""
    code = re.search(r"EPSG:[\d.]*:(\d{4,6})\b|EPSG:(\d{4,6})\b", str(crs), re.IGNORECASE)
    if not code or (number := int(code[1] or code[2])) == 4326:
        return lambda points: points, []
    try:
        transformer = pyproj.Transformer.from_crs(number, 4326, always_xy=True)
    except pyproj.exceptions.ProjError:
        raise _refusal(f"The geometry is in EPSG:{number}, which is not known here.") from None
    return (
        lambda points: np.column_stack(transformer.transform(points[:, 0], points[:, 1])),
        [f"The geometry was converted from EPSG:{number} to longitude and latitude."],
    )


def _merged(areas: list[Geometry]) -> Geometry:
    whole = shapely.MultiPolygon(list(shapely.get_parts(areas)) if areas else [])
    return whole if whole.is_valid else shapely.union_all(areas)


def _values(features: list[dict[str, Any]]) -> dict[str, list[str]]:
    values: dict[str, list[str]] = {}
    for index, feature in enumerate(features):
        given = feature.get("properties")
        given = given if isinstance(given, dict) else {}
        for name, value in ({"id": feature.get("id")} | given).items():
            if isinstance(value, str | int | float):
                if name not in values:
                    limits.COLUMNS.enforce(len(values) + 1, "The geometry", field=FIELD)
                    values[name] = [""] * len(features)
                values[name][index] = value_text(value).strip()
    return values


def _refusal(message: str, suggestion: str = _EXPORT) -> Refusal:
    return Refusal(message, field=FIELD, suggestion=suggestion)
