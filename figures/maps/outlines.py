"""The bundled outlines, in the order of `places.countries`."""

from functools import cache
from typing import Literal

import numpy as np
import shapely

from figures.maps.places import DATA
from figures.maps.sphere import Geometries

ARCHIVE = DATA / "outlines-v1.zip"
STEPS_PER_DEGREE = 1000
CREDIT = "Basemap: Natural Earth"

Layer = Literal["110m", "50m", "land"]


@cache
def outlines(layer: Layer) -> Geometries:
    """A country too small for the 110m layer has its 50m outline there."""
    with np.load(ARCHIVE) as archive:
        points = archive[f"{layer}-steps"].cumsum(axis=1).T / STEPS_PER_DEGREE
        offsets = [archive[f"{layer}-{level}"] for level in ("rings", "polygons", "shapes")]
    shapes: Geometries = shapely.from_ragged_array(
        shapely.GeometryType.MULTIPOLYGON, np.ascontiguousarray(points), offsets
    )
    return shapes
