"""Seeded maps of any part of the world, at any scale."""

import random

import pytest

from figures.core.kinds.map.countries import countries
from tests.figures.core.kinds.map.making import make


def random_map(seed):
    dice = random.Random(seed)
    if seed % 3 == 0:
        names = [names[0] for names in dice.sample(countries(), dice.choice([1, 1, 2, 4, 40]))]
        names = ["COG" if name == "Congo" else name for name in names]
        rows, options = [{"country": name} for name in names], {"region": "country"}
    else:
        lon, lat = dice.choice([180, dice.uniform(-180, 180)]), dice.uniform(-90, 90)
        reach = dice.choice([0.001, 0.1, 2, 10, 30, 60, 170])
        rows = [
            {
                "lon": round(lon + dice.uniform(-reach, reach), 5),
                "lat": round(max(-90, min(90, lat + dice.uniform(-reach, reach) / 2)), 5),
            }
            for _ in range(dice.choice([1, 2, 8, 60]))
        ]
        options = dice.choice([{}, {"size": "mass_g"}])
    low, high = dice.choice([(0, 1), (-5, 40), (1e6, 9e8), (0.001, 0.002)])
    rows = [row | {"mass_g": dice.uniform(low, high)} for row in rows]
    journal = dice.choice(["nature", "science", "plos"])
    return make(rows, options | {"color": "mass_g"}, journal=journal)


@pytest.mark.slow
@pytest.mark.parametrize("seed", [*range(60), 116, 155])
def test_a_map_of_anywhere_passes(seed):
    results = random_map(seed).delivered.report.results
    assert [each.message for each in results if each.status in {"fail", "unchecked"}] == []
