"""Coordinates that can be drawn, but may not be what was meant."""

from collections.abc import Iterator

import numpy as np
import shapely

from figures.core.arrays import Floats, Mask
from figures.core.kinds.map.choose import coordinate
from figures.core.kinds.map.countries import outlines
from figures.core.tables import Column
from figures.core.tables.caveats import Caveat
from proofplate.errors import Answer, Question, Refusal
from proofplate.wording import counted

_SAMPLE = 100
_OFFSHORE = 2
"""In degrees, which is more than the rough coasts stray."""
_NEAR_ZERO = 4
"""In degrees. The nearest coast is further off."""


def unknown_places(places: Floats, at_zero: str | None) -> Mask:
    """The rows to leave out. 0°, 0° is a place if others lie near it, or on a grid through it."""
    is_zero: Mask = (places == 0).all(axis=1)
    if at_zero or not is_zero.any():
        return is_zero & (at_zero == "omit")
    others = np.abs(places[~is_zero & ~np.isnan(places).any(axis=1)])
    if (
        not len(others)
        or (others.max(axis=1) < _NEAR_ZERO).any()
        or (others == 0).any(axis=0).all()
    ):
        return np.zeros_like(is_zero)
    raise Question(
        f"The table has {counted(int(is_zero.sum()), 'row')} at exactly 0°, 0°, far from all "
        "others. That is a spot in the Atlantic, and often stands for an unknown place.",
        [
            Answer("The place is unknown: leave out", {"map": {"atZero": "omit"}}),
            Answer("Draw at 0°, 0°", {"map": {"atZero": "draw"}}),
        ],
        field="map.atZero",
        suggestion="Set map.atZero to omit or draw.",
    )


def coinciding(places: Floats) -> Iterator[Caveat]:
    if (distinct := len(np.unique(places @ (1, 1j)))) < len(places):
        text = f"The {len(places):,} observations are at {counted(distinct, 'place')}"
        yield Caveat(
            "combined", f"{text}, where one marker may hide another", len(places) - distinct
        )


def refuse_crossed(lon: Column, lat: Column, places: Floats) -> None:
    """Unless the table's own names are the wrong way round."""
    is_crossed = [coordinate([lon, lat], key) for key in ("lat", "lon")] == [lon.name, lat.name]
    is_named = "lat" in lon.name.casefold()
    if (
        is_crossed
        and is_named
        and np.abs(places[:, 0]).max() <= 90
        and not look_swapped(places[:, ::-1])
    ):
        raise Refusal(
            f"map.lon names {lon.name!r}, and map.lat names {lat.name!r}.",
            field="map.lon",
            suggestion="Swap them. If the table's names are wrong, mend them with data.columns.",
        )


def ask_if_swapped(lon: Column, lat: Column, places: Floats) -> None:
    if look_swapped(places):
        raise Question(
            f"The points lie far out at sea, and would lie on land if {lon.name!r} held the "
            f"latitudes and {lat.name!r} the longitudes. Are the two swapped?",
            [
                Answer("Swap them", {"map": {"lon": lat.name, "lat": lon.name}}),
                Answer("The points are at sea", {"map": {"atSea": True}}),
            ],
            field="map.atSea",
            suggestion="Swap map.lon and map.lat, or set map.atSea to true.",
        )


def look_swapped(places: Floats) -> bool:
    places = places[:: len(places) // _SAMPLE + 1]
    if (np.abs(places) > 90).any():
        return False
    land = shapely.STRtree(outlines("land"))
    if land.query(shapely.points(places), "dwithin", _OFFSHORE).size:
        return False
    ashore = np.unique(land.query(shapely.points(places[:, ::-1]), "dwithin", 0.5)[0])
    return len(ashore) >= 0.8 * len(places)
