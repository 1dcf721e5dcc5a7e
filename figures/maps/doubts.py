"""Notes on coordinates that can be drawn, but may not be what was meant."""

from collections.abc import Iterator

import numpy as np
import shapely

from figures.geometry import Floats
from figures.maps.countries import outlines
from figures.tables.wording import counted

_SAMPLE = 100
_OFFSHORE = 2
"""In degrees, which is more than the rough coasts stray."""


def doubts_about(places: Floats) -> Iterator[str]:
    if at_zero := int((places == 0).all(axis=1).sum()):
        yield (
            "Drawn at exactly 0°, 0°, which often stands for an unknown place: "
            f"{counted(at_zero, 'row')}."
        )
    if repeats := len(places) - len(np.unique(places @ (1, 1j))):
        yield (
            "At the very place of another row, where one marker may hide another: "
            f"{counted(repeats, 'row')}."
        )
    if _look_swapped(places[:: len(places) // _SAMPLE + 1]):
        yield (
            "The points lie far out at sea, and would lie on land if map.lon and map.lat changed "
            "places. Are they swapped?"
        )


def _look_swapped(places: Floats) -> bool:
    if (np.abs(places) > 90).any():
        return False
    land = shapely.STRtree(outlines("land"))
    if land.query(shapely.points(places), "dwithin", _OFFSHORE).size:
        return False
    ashore = np.unique(land.query(shapely.points(places[:, ::-1]), "dwithin", 0.5)[0])
    return len(ashore) >= 0.8 * len(places)
