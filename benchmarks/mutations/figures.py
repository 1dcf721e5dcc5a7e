"""The figures that faults are planted in. All are drawn from one made-up table."""

from functools import cache
from typing import Any

import numpy as np

from figures.core.pipeline import check_request
from figures.core.spec.request import FigureRequest
from proofplate.errors import Refusal

_ROWS = 36
_PLACES = {"Kenya": (37, 0), "Uganda": (32, 2), "Tanzania": (35, -6)}
_BY_DIET = {"x": "diet", "y": "mass_g", "group": "strain"}
_BY_LENGTH = {"x": "length_mm", "y": "mass_g", "group": "strain"}
_BY_DOSE = {"x": "dose_mg", "y": "signal_mv", "group": "strain"}
_FOREST = {"type": "forest", "x": "effect", "y": "gene", "se": "se", "effect": "difference"}
_POINTS = {"type": "points", "lon": "lon", "lat": "lat"}
_REGIONS = {"type": "choropleth", "region": "country", "value": "mass_g", "aggregate": "mean"}

CHARTS: dict[str, dict[str, Any]] = {
    "bar": {"type": "bar", "error": "sem", "compare": "welch", **_BY_DIET},
    "stack": {"type": "bar", "stacked": True, "aggregate": "sum", "sort": "ascending", **_BY_DIET},
    "box": {"type": "box", "compare": "mann_whitney", **_BY_DIET},
    "line": {"type": "line", "error": "ci95", **_BY_DOSE},
    "scatter": {"type": "scatter", "fit": "linear", **_BY_LENGTH},
    "bubbles": {"type": "scatter", "size": "se", "label": "gene", "x": "effect", "y": "p"},
    "curve": {"type": "scatter", "fit": "logistic4", **_BY_DOSE},
    "paired": {"type": "paired", "subject": "plant", "compare": "paired_t", **_BY_DIET},
    "histogram": {"type": "histogram", "x": "length_mm", "group": "strain", "bins": [4, 8, 12, 16]},
    "heatmap": {"type": "heatmap", "x": "diet", "y": "strain", "value": "mass_g"},
    "survival": {"type": "survival", "x": "days", "event": "died", "group": "strain"}
    | {"error": "ci95", "compare": "logrank"},
    "forest": _FOREST | {"pool": "random"},
    "volcano": {"type": "volcano", "x": "effect", "y": "p", "label": "gene", "labelTop": 3}
    | {"effect": "difference"},
    "facets": {"type": "scatter", "x": "length_mm", "y": "mass_g", "facet": "strain"},
    "two axes": {"type": "bar", "x": "diet", "y": "mass_g"}
    | {"layers": [{"type": "line", "y": "length_mm", "axis": "right"}]},
}
MAPS: dict[str, dict[str, Any]] = {
    "point map": _POINTS | {"color": "mass_g", "size": "length_mm"},
    "named map": _POINTS | {"color": "strain", "label": "gene"},
    "region map": _REGIONS,
}


@cache
def request_for(figure: str) -> FigureRequest:
    """A chart type that has no entry is drawn from the first set of columns that it takes."""
    if figure in MAPS:
        return _request(9, map=MAPS[figure])
    if figure in CHARTS:
        return _request(8 if figure in {"forest", "bubbles"} else _ROWS, chart=CHARTS[figure])
    for columns in (_BY_DIET, _BY_LENGTH, {"x": "length_mm", "group": "strain"}):
        try:
            check_request(request := _request(_ROWS, chart={"type": figure, **columns}))
        except Refusal:
            continue
        return request
    raise LookupError(f"The {figure} chart needs an entry in CHARTS.")


def _request(count: int, **parts: Any) -> FigureRequest:
    data = {"rows": _rows()[:count], "independent": True}
    return FigureRequest.parse({"journal": "nature", "data": data, **parts})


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
            "lon": lon + random.uniform(-2, 2),
            "lat": lat + random.uniform(-2, 2),
        }
        rows.append(row)
    return rows
