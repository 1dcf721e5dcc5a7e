"""Redraws Natural Earth's borders of actual control as ISO 3166 and the United Nations give them.

Only `rebuild.py` uses this.
"""

import shapely

from figures.core.kinds.map.countries import WITHIN
from figures.core.kinds.map.sphere import Geometry

Key = tuple[str, str]
"""A country's ISO number, if it has one, and its name."""
Atlas = dict[Key, Geometry]

# Each row: who holds it in the atlas, whose it is, and a box (west, south, east, north) around it.
_PARTS = [
    ("Russia", ("804", "Ukraine"), (32, 44, 37, 46.5)),  # Crimea: General Assembly 68/262
    ("France", ("254", "French Guiana"), (-55, 1, -51, 6)),
    ("France", ("312", "Guadeloupe"), (-62, 15.5, -60, 17)),
    ("France", ("474", "Martinique"), (-62, 14, -60, 15)),
    ("France", ("175", "Mayotte"), (44, -14, 46, -12)),
    ("France", ("638", "Réunion"), (55, -22, 56, -20)),
    ("Netherlands", ("535", "Caribbean Netherlands"), (-69, 11, -62, 18)),
    ("Norway", ("744", "Svalbard and Jan Mayen"), (10, 74, 35, 81)),
    ("Norway", ("744", "Svalbard and Jan Mayen"), (-10, 70, -7, 72)),
    ("New Zealand", ("772", "Tokelau"), (-173, -10, -171, -8)),
    ("Indian Ocean Ter.", ("162", "Christmas Island"), (105, -11, 106, -10)),
    ("Indian Ocean Ter.", ("166", "Cocos (Keeling) Islands"), (96, -13, 97, -11)),
]
# East of the border of 1923, which this follows to within a few kilometres: Security Council 497.
_GOLAN = shapely.Polygon(
    [
        *[(35.628, 33.6), (35.628, 33.275), (35.67, 33.22), (35.66, 33.1), (35.62, 32.92)],
        *[(35.65, 32.8), (35.65, 32.65), (36.2, 32.65), (36.2, 33.6)],
    ]
)
# South of 27°40′N, which the atlas has at 27.657°.
_WESTERN_SAHARA = shapely.box(-18, 20, -8, 27.657)
_GAZA = shapely.box(34, 31, 34.7, 31.7)


def redraw(fine: Atlas, coarse: Atlas) -> None:
    for atlas in (fine, coarse):
        keys = {key[1]: key for key in atlas}
        for holder, owner, box in _PARTS:
            if holder in keys:
                _give(atlas, keys[holder], owner, parts_within(atlas[keys[holder]], box))
        _give(atlas, keys["Israel"], keys["Syria"], _GOLAN)
        _give(atlas, keys["Morocco"], keys["W. Sahara"], _WESTERN_SAHARA)
        for part, country in WITHIN.items():
            atlas[keys[country]] |= atlas[keys[part]]
    # The coarse atlas has no Gaza, and gives some of its land to Israel.
    palestine, israel = ("275", "Palestine"), ("376", "Israel")
    coarse[palestine] |= fine[palestine] & _GAZA
    for neighbour in (israel, ("818", "Egypt")):
        coarse[neighbour] -= coarse[palestine]


def parts_within(area: Geometry, box: tuple[float, float, float, float]) -> Geometry:
    parts = shapely.get_parts(area)
    return shapely.union_all(parts[shapely.within(parts, shapely.box(*box))])


def _give(atlas: Atlas, holder: Key, owner: Key, area: Geometry) -> None:
    if not (moved := atlas[holder] & area).area:
        return
    pieces = shapely.get_parts(moved)
    moved = shapely.union_all(pieces[shapely.area(pieces) > 0])
    atlas[owner] = atlas.get(owner, moved) | moved
    atlas[holder] -= area
    if atlas[holder].is_empty:
        del atlas[holder]
