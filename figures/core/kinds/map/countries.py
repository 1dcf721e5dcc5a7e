"""The bundled countries: their names, codes and outlines. `rebuild.py` makes the files."""

import json
import re
import unicodedata
from functools import cache, lru_cache
from pathlib import Path
from typing import Literal

import numpy as np
import shapely

from figures.core.kinds.map.sphere import Geometries

DATA = Path(__file__).with_name("data")
COUNTRIES = DATA / "countries-v2.json"
ARCHIVE = DATA / "outlines-v2.zip"
STEPS_PER_DEGREE = 1000
SOURCE = "Natural Earth"
WITHIN = {"Kosovo": "Serbia", "N. Cyprus": "Cyprus", "Somaliland": "Somalia"}
"""Places that ISO 3166 counts with a country, and that some tables list by themselves."""
_SHORT_FORMS = {"st": "saint", "the": "", "and": ""}

Layer = Literal["110m", "50m", "land"]


@lru_cache(maxsize=4096)
def folded(name: str) -> str:
    """A name or code without its case, accents, punctuation or leading zeros."""
    letters = unicodedata.normalize("NFKD", name.casefold())
    words = re.findall(r"[^\W_]+", re.sub("[\u0300-\u036f]", "", letters))
    if all(map(str.isdecimal, words)):
        return ".".join(word.lstrip("0") or "0" for word in words) or name
    # Alone, each is a code: ST is São Tomé, and AND is Andorra.
    return "".join(_SHORT_FORMS.get(word, word) for word in words) if words[1:] else words[0]


@cache
def countries() -> list[list[str]]:
    """For each outline, its name and then its other names and codes."""
    listed: list[list[str]] = json.loads(COUNTRIES.read_text(encoding="utf-8"))
    return listed


@cache
def outlines(layer: Layer) -> Geometries:
    """In the order of `countries`. One too small for the 110m layer has its 50m outline there.

    The outline of a country includes the places `WITHIN` it, which also have their own.
    """
    with np.load(ARCHIVE) as archive:
        points = archive[f"{layer}-steps"].cumsum(axis=1).T / STEPS_PER_DEGREE
        offsets = [archive[f"{layer}-{level}"] for level in ("rings", "polygons", "shapes")]
    shapes: Geometries = shapely.from_ragged_array(
        shapely.GeometryType.MULTIPOLYGON, np.ascontiguousarray(points), offsets
    )
    return shapes


@cache
def outlines_apart(layer: Layer, apart: frozenset[int]) -> Geometries:
    """With none over another: of the places within a country, only those `apart` are cut out."""
    shapes = outlines(layer).copy()
    for part, country in places_within().items():
        if part in apart:
            shapes[country] = shapes[country] - shapes[part]
        else:
            shapes[part] = shapely.MultiPolygon()
    return shapes


def places_within() -> dict[int, int]:
    return {_index()[folded(part)]: _index()[folded(whole)] for part, whole in WITHIN.items()}


def find_country(name: str) -> int | None:
    """Its place among `countries`."""
    return _index().get(folded(name))


def is_country(name: str) -> bool:
    """Whether it is a country's name or letter code. A bare number could be anything."""
    return not name.strip().isdecimal() and find_country(name) is not None


@cache
def _index() -> dict[str, int]:
    index = {folded(name): place for place, names in enumerate(countries()) for name in names}
    for line in (DATA / "aliases.txt").read_text(encoding="utf-8").splitlines():
        if not line.startswith("#"):
            known, *others = map(folded, line.split("|"))
            index |= dict.fromkeys(others, index[known])
    return index
