"""Names that are reserved for what this version cannot draw, so that none is taken for a typo."""

from typing import Any

from proofplate.errors import Refusal

_KEYS = {
    "diagram": "diagrams",
    "map": "maps",
    "panels layout sharedLegend": "figures of several panels",
}
_CHART_KEYS = {
    "compare pairs correction": "significance tests",
    "subject": "paired charts",
    "event eventValue": "survival charts",
    "pool": "forest charts",
    "pScale thresholds labelTop": "volcano charts",
}
_CHART_TYPES = ("violin", "paired", "survival", "forest", "volcano")
_FITS = ("michaelis_menten", "logistic4")


def refuse_absent_features(request: Any) -> None:
    if not isinstance(request, dict):
        return
    _refuse_keys(request, _KEYS, "")
    if not isinstance(chart := request.get("chart"), dict):
        return
    if chart.get("type") in _CHART_TYPES:
        types = "It draws line, scatter, bar, histogram, box and heatmap charts."
        raise _absent(f"{chart['type']} charts", "chart.type", types)
    if chart.get("fit") in _FITS:
        raise _absent(f"{chart['fit']} fit", "chart.fit", "Its only fit is 'linear'.")
    _refuse_keys(chart, _CHART_KEYS, "chart.")


def _refuse_keys(given: dict[str, Any], features: dict[str, str], prefix: str) -> None:
    for keys, feature in features.items():
        for key in filter(given.__contains__, keys.split()):
            raise _absent(feature, prefix + key, f"Leave out {prefix}{key}.")


def _absent(feature: str, field: str, suggestion: str) -> Refusal:
    return Refusal(f"This version has no {feature}.", field=field, suggestion=suggestion)
