"""The figures that faults are planted in. All are drawn from one made-up table."""

from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from figures.core.spec.request import FigureRequest

_ROWS = 36
_PLACES = {"Kenya": (37, 0), "Uganda": (32, 2), "Tanzania": (35, -6)}
BY_DIET: dict[str, Any] = {"x": "diet", "y": "mass_g", "group": "strain"}
BY_LENGTH: dict[str, Any] = {"x": "length_mm", "y": "mass_g", "group": "strain"}
BY_DOSE: dict[str, Any] = {"x": "dose_mg", "y": "signal_mv", "group": "strain"}


@dataclass(frozen=True, eq=False)
class Figure:
    kind: str
    options: dict[str, Any]
    rows: int

    @property
    def type(self) -> str:
        return str(self.options["type"])

    def with_options(self, **options: Any) -> "Figure":
        return Figure(self.kind, self.options | options, self.rows)

    def request(self) -> FigureRequest:
        units = dict.fromkeys(["effect", "se", "p", "ratio"], "unitless")
        data = {"rows": _rows()[: self.rows], "independent": True, "units": units}
        return FigureRequest.parse({"journal": "nature", "data": data, self.kind: self.options})


def chart(name: str, rows: int = _ROWS, **options: Any) -> Figure:
    return Figure("chart", {"type": name, **options}, rows)


def map_of(name: str, **options: Any) -> Figure:
    return Figure("map", {"type": name, **options}, 9)


@cache
def _rows() -> list[dict[str, Any]]:
    random, rows = np.random.default_rng(4), []
    for at in range(_ROWS):
        strain, diet, dose = at % 2, at // 2 % 3, (0.1, 1, 3, 10, 30, 100)[at // 6]
        country, (lon, lat) = list(_PLACES.items())[at % 3]
        length = round(random.uniform(5, 15))
        row = {
            "strain": ("Wild", "Mutant")[strain],
            "diet": ("Oat", "Rye", "Soy")[diet],
            "plant": f"P{strain}{at // 6}",
            "gene": f"G{at}",
            "country": country,
            "dose_mg": dose,
            "length_mm": length,
            "mass_g": length + (4, 9, 1)[diet] + 3 * strain + 30 * (at == 7) + random.normal(),
            "signal_mv": (60 + 30 * strain) / (1 + 6 / dose) + random.normal(10, 3),
            "days": int(random.integers(1, 20 + 10 * strain)),
            "died": int(random.random() < 0.7),
            "effect": random.normal(0, 2),
            "se": random.uniform(0.3, 1),
            "p": random.random() ** 6,
            "half": ("Indoors", "Outdoors")[at // 6 % 2],
            "answer": ("Agree", "Disagree", "Neutral", "Agree", "Strongly agree")[at * 7 // 3 % 5],
            "treated": int(at % 3 > 0),
            "count": 1 + at % 4,
            "year": f"{2020 + at // 6}-03-01",
            "ratio": 2 ** ((at % 5 - 2) / 2),
            "lon": lon + random.uniform(-2, 2),
            "lat": lat + random.uniform(-2, 2),
        }
        rows.append(row)
    return rows
