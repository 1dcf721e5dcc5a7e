"""Joins a table's rows to outlines, by name or code."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np
import shapely

from figures.core.kinds.map.countries import countries, find_country, folded, is_country
from figures.core.kinds.map.geojson import Features
from figures.core.tables import Column
from proofplate.errors import Refusal, did_you_mean
from proofplate.wording import quoted_list


@dataclass(frozen=True)
class Join:
    matches: dict[str, list[int]]
    """The outlines of each name in the table; none for a name that is unmatched."""
    names: list[str]
    """Of every outline."""
    key: str | None = None

    @property
    def matched(self) -> int:
        return sum(map(bool, self.matches.values()))

    @property
    def unmatched(self) -> list[str]:
        return [name for name, outlines in self.matches.items() if not outlines]


def region_names(column: Column) -> tuple[list[str], list[str]]:
    """Each row's region or "", and notes."""
    names = column.categories().texts()
    is_lost = column.markers == {"NA"}
    are_codes = all(len(name) == 2 and name.isupper() for name in names if name)
    if is_lost and are_codes and names.count("") == 1:
        return [name or "NA" for name in names], [f"In {column.name!r}, NA is read as a code."]
    return names, column.notes


def join(names: list[str], features: Features | None, key: str | None) -> Join:
    wanted = list(dict.fromkeys(filter(None, names)))
    if features is None:
        if key is not None:
            raise Refusal(
                "map.key names a property of map.geometry, and the request has none.",
                field="map.key",
                suggestion="Leave it out: countries are joined by name or by any ISO code.",
            )
        found = {name: find_country(name) for name in wanted}
        matches = {name: [] if place is None else [place] for name, place in found.items()}
        return Join(matches, [each[0] for each in countries()])
    keys = [_property(features, key)] if key is not None else features.properties
    if not keys:
        raise Refusal(
            "The geometry's features have no properties to join on.", field="map.geometry"
        )
    joins = [_by_property(wanted, features, each) for each in keys]
    # Of properties that match as many rows, the one that tells the features apart is meant.
    best = max(joins, key=lambda each: (each.matched, len(set(each.names))))
    return _with_country_names(best, features)


def _property(features: Features, key: str) -> str:
    for spelling in (key, key.removeprefix("properties.")):
        for name in sorted(features.properties, key=lambda name: name != spelling):
            if name.casefold() == spelling.casefold():
                return name
    known = quoted_list(features.properties, 60) or "none"
    raise Refusal(
        f"The geometry has no property {key!r}. It has {known}.",
        field="map.key",
        suggestion=did_you_mean(key, features.properties),
    )


def _by_property(wanted: list[str], features: Features, key: str) -> Join:
    exact, loose = defaultdict(list), defaultdict(list)
    values = features.values[key]
    for place in np.flatnonzero(~shapely.is_empty(features.areas)).tolist():
        exact[values[place]].append(place)
    # Natural Earth gives France, Norway and others this in place of a code.
    exact.pop("-99", None)
    for value in filter(None, exact):
        loose[folded(value)].append(value)

    def outlines_of(name: str) -> list[int]:
        spellings = [name] if name in exact else loose.get(folded(name), []) * (name != "-99")
        return exact[spellings[0]] if len(spellings) == 1 else []

    return Join({name: outlines_of(name) for name in wanted}, values, key)


def _with_country_names(joined: Join, features: Features) -> Join:
    """Outlines of countries answer to all their names: Natural Earth codes France as -99."""
    if not joined.unmatched:
        return joined
    by_country: dict[int | None, list[int]] = {}
    for values in features.values.values():
        named = set(filter(None, values))
        is_telling = len(named) >= 0.9 * features.feature_count
        if is_telling and sum(len(n) > 2 and is_country(n) for n in named) >= 0.8 * len(named):
            for place, value in enumerate(values):
                if is_country(value) and not features.areas[place].is_empty:
                    by_country.setdefault(find_country(value), [place])
    matches = {
        name: outlines or by_country.get(find_country(name), [])
        for name, outlines in joined.matches.items()
    }
    return Join(matches, joined.names, joined.key)
