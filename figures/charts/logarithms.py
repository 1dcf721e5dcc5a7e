"""Whether a column holds ratios or logarithms, which decides the scale of its statistics."""

import math
import re

import numpy as np

from figures.geometry import Floats
from figures.spec.chart import Chart
from figures.tables import Column, Table
from figures.tables.units import split_unit
from figures.text import markup

_LOGARITHM = re.compile(
    r"(?i)(?P<minus>[-−–] ?|(?:neg(?:ative)?|minus)[ _.]?)?(?:(?(minus)|(?<![a-z])))"
    r"(?:(?P<natural>ln)|log[ _.]?(?P<base>2|₂|e\b)?)(?![a-z]{3})"
)
_OF_THE_AXIS = re.compile(r"(?i)log[\d_ -]*(scaled?|axis|spaced)\b")
_RATIO = re.compile(
    r"(?i:\b(odds|hazards?|risk|rate|prevalence|incidence|mortality) ratio|relative risk"
    r"|\bratio of\b|\bexp ?\(|^((un)?adj(usted)? |crude |pooled |a)?(or|hr|i?rr)\b)"
    r"|\b[acs]?(OR|HR|I?RR)\b"
)
_DIFFERENCE = re.compile(r"(?i)\b(diff(erences?)?|(?<!fold )changes?|[sw]?md)\b|Δ")
_NO_UNIT = re.compile(r"CI|log")
_SHARE = re.compile(r"(?i)preval|proportion|percent|incidence|\brate|sensitivity|specificity")
_CLEARLY = 4
"""How many times nearer to the geometric middle of its interval than to the plain one."""


def names_a_logarithm(label: str) -> bool:
    """Of the values: in "Odds ratio (log scale)" it is only the axis that is one."""
    return bool(_LOGARITHM.search(_OF_THE_AXIS.sub("", label)))


def natural_log_factor(*labels: str) -> float:
    """What turns these logarithms into natural ones. The base is 10 unless a label says not."""
    found = [match for label in labels if (match := _LOGARITHM.search(label))]
    named = next((match for match in found if match["natural"] or match["base"]), None)
    size = math.log(10) if not named else math.log(2) if named["base"] in {"2", "₂"} else 1
    is_negated = any(match["minus"] and not match.start() for match in found)
    return -size if is_negated else size


def name_of_logarithm(factor: float) -> str:
    name = {2: "log2", 10: "log10"}.get(round(math.exp(abs(factor))), "ln")
    return "−" * (factor < 0) + name


def names_a_ratio(label: str) -> bool:
    """An HR in beats per minute, or a difference between ratios, is none."""
    words = re.sub(r"[_.]+|(?<=[a-z]{2})(?=[A-Z])", " ", label)
    unit = split_unit(label)[1]
    is_other = (
        names_a_logarithm(words)
        or _DIFFERENCE.search(words)
        or (unit and not _NO_UNIT.search(unit))
    )
    return bool(_RATIO.search(words)) and not is_other


def why_ratios(chart: Chart, table: Table, estimate: Column, label: str | None) -> str | None:
    """What shows that a forest plot's estimates are ratios, if anything does."""
    names = [markup.plain(label or ""), estimate.name]
    if any(names_a_logarithm(name) or _DIFFERENCE.search(name) for name in names):
        return next(
            (f"they are called {name!r}" for name in names[:1] if names_a_ratio(name)), None
        )
    if named := next(filter(names_a_ratio, names), None):
        return f"they are called {named!r}"
    has_unit = estimate.unit or estimate.cell_unit or split_unit(names[0])[1]
    if has_unit or any(map(_SHARE.search, names)) or not (chart.lower and chart.upper):
        return None
    lower = table.column(chart.lower, "chart.lower").values
    upper = table.column(chart.upper, "chart.upper").values
    if estimate.values is None or lower is None or upper is None:
        return None
    if _are_symmetric_as_logarithms(np.array([estimate.values, lower, upper])):
        return "their intervals are symmetric only as logarithms"
    return None


def _are_symmetric_as_logarithms(values: Floats) -> bool:
    middle, lower, upper = known = values[:, np.isfinite(values).all(axis=0)]
    if len(middle) < 2 or known.min() <= 0 or not lower.min() < 1 < upper.max():
        return False
    geometric, plain = np.sqrt(lower) * np.sqrt(upper), lower / 2 + upper / 2
    misses = [np.abs(np.log(center / middle)).sum() for center in (geometric, plain)]
    return bool(misses[0] * _CLEARLY < misses[1])
