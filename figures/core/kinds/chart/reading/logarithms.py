"""Whether a column holds ratios or logarithms, which decides the scale of its statistics."""

import math
import re
from dataclasses import dataclass, replace
from typing import Literal
from unicodedata import normalize

import numpy as np

from figures.core.arrays import Floats
from figures.core.graphics.axes.title import Title
from figures.core.graphics.text import markup
from figures.core.spec.chart import Chart
from figures.core.stats.symmetry import symmetric_as
from figures.core.tables import Column, Table
from figures.core.tables.names.units import split_unit
from proofplate.errors import Refusal

_LOGARITHM = re.compile(
    r"(?i)(?P<minus>[-−–] ?|(?:neg(?:ative)?|minus)[ _.]?)?(?:(?(minus)|(?<![a-z])))"
    r"(?:(?P<natural>ln)|log[ _.]?(?P<base>2|₂|e\b)?)(?![a-z]{3})"
)
_BASE = re.compile(r"(?i)log[ _.]?(2|10)(?!\d)|(?<![a-z])ln(?![a-z]{3})")
_NAMES_LOG = re.compile(r"(?i)log|(?<![a-z])(lg|ln|l2?fc)")
_OF_THE_AXIS = re.compile(r"(?i)log[\d_ -]*(scaled?|axis|spaced)\b")
_RATIO = re.compile(
    r"(?i:\b(odds|hazards?|risk|rate|prevalence|incidence|mortality) ratio|relative risk"
    r"|\bratio of\b|\bexp ?\(|^((un)?adj(usted)? |crude |pooled |a)?(or|hr|i?rr)\b)"
    r"|\b[acs]?(OR|HR|I?RR)\b"
)
_DIFFERENCE = re.compile(r"(?i)\b(diff(erences?)?|(?<!fold )changes?|[sw]?md)\b|Δ")
_NO_UNIT = re.compile(r"CI|log")
_LOOSELY_A_RATIO = re.compile(r"(?i:\b(ratios?|fold|odds)\b)|\b(a?PR|S[MI]R|GMR|R[oO]M|FC)\b")
_ADDITIVE = re.compile(
    r"(?i)preval|proportion|percent|incidence|\brate|sensitivity|specificity|accuracy|correlat"
    r"|\b(mean|median|beta|coef\w*|slope|corr?|rho|auc|score|cohen|hedges|fisher|rd|a?te|att)\b"
    r"|β|^(yi|[bdgrz])$"
)


@dataclass(frozen=True)
class Reading:
    effect: Literal["ratio", "difference"] | None
    """None if nothing settles it."""
    reason: str = ""
    is_assumed: bool = False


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


def base_in(label: str) -> str:
    """The logarithm that a label names: log2, log10, ln, or only log."""
    found = _BASE.search(normalize("NFKC", label))
    return "log" if not found else f"log{found[1]}" if found[1] else "ln"


def labelled_as_logarithm(title: Title, logarithm: str, field: str) -> Title:
    """The title of an axis of logarithms such as "log2" or "−log10", which it has to name."""
    text, drawn = markup.plain(title.text), logarithm.lstrip("−")
    if len({base_in(text), drawn} - {"log"}) > 1:
        raise Refusal(
            f"The label names {base_in(text)}, but the values on that axis are {logarithm}.",
            field=field,
            suggestion="Change the label, or leave it out.",
        )
    if not text or _NAMES_LOG.search(text):
        return replace(title, exemption="a logarithm")
    name = re.sub(r"^[A-Z](?=[a-z]{2})", lambda first: first[0].lower(), title.text)
    lead = re.sub(r"\d+", r"_{\g<0>}", logarithm)
    return Title(f"{lead} {name}", exemption="a logarithm", subject=title.subject)


def names_a_ratio(label: str) -> bool:
    """An HR in beats per minute, or a difference between ratios, is none."""
    return bool(_RATIO.search(_words(label))) and not (
        names_a_difference(label) or _has_unit(label)
    )


def why_ratios(chart: Chart, table: Table, estimate: Column, label: str | None) -> str | None:
    """What shows that a forest plot's estimates are ratios, if anything does."""
    reading = read_effect(chart, table, estimate, label)
    return reading.reason if reading.effect == "ratio" else None


def read_effect(chart: Chart, table: Table, estimate: Column, label: str | None) -> Reading:
    """What a forest plot's estimates are, by the surest sign that there is."""
    if chart.effect:
        return Reading(chart.effect, "chart.effect says so")
    label = markup.plain(label or "")
    names = [label, estimate.name]
    if names_a_ratio(label):
        return Reading("ratio", f"they are called {label!r}")
    if named := next(filter(names_a_difference, names), None):
        return Reading("difference", f"they are called {named!r}")
    if names_a_ratio(estimate.name):
        return Reading("ratio", f"they are called {estimate.name!r}")

    given = {"chart.lower": chart.lower, "chart.upper": chart.upper}
    limits = [table.column(name, field) for field, name in given.items() if name]
    values = np.array([c.values for c in (estimate, *limits) if c.values is not None])
    if estimate.values is None or (values < 0).any() or (estimate.values == 0).all():
        return Reading("difference", "some of the values are negative")
    if estimate.cell_unit or any(map(_has_unit, names)) or estimate.unit not in (None, "fold"):
        return Reading("difference", "they have a unit")
    if named := next(filter(_LOOSELY_A_RATIO.search, map(_words, names)), None):
        return Reading("ratio", f"they are called {named!r}")
    if named := next(filter(_ADDITIVE.search, map(_words, names)), None):
        return Reading("difference", f"they are called {named!r}")
    for name in [*(column.name for column in limits), markup.plain(chart.title or "")]:
        if names_a_ratio(re.sub(r"(?i)(ratio|risk)s\b", r"\1", name)):
            return Reading("ratio", f"of the words {name!r}")
    lines = {at for line in chart.reference_lines for at in (line.x, line.y)} & {0, 1}
    if len(lines) == 1:
        return Reading("ratio" if 1 in lines else "difference", "of the reference line")
    if chart.se and names_a_logarithm(_words(chart.se)):
        return Reading("ratio", f"{chart.se!r} is the standard error of a logarithm")
    return _by_values(values)


def names_a_difference(label: str) -> bool:
    """A logarithm is one too: no effect is at 0."""
    return names_a_logarithm(_words(label)) or bool(_DIFFERENCE.search(_words(label)))


def _by_values(values: Floats) -> Reading:
    """Of estimates, and their limits if there are any. None is negative."""
    if ((values[0] == 0) & np.isfinite(values).all(axis=0)).any():
        return Reading("difference", "one of them is zero")
    known = values[:, (np.isfinite(values) & (values > 0)).all(axis=0)]
    if not known.size:
        return Reading(None)
    typical = float(np.median(known[0]))
    if len(known) < 3:
        # A standard error is on the scale of its estimate, unless that is a ratio near 1.
        is_near_one = 0.6 <= typical <= 1 / 0.6
        return Reading(None) if is_near_one else Reading("difference", "", is_assumed=True)
    scale = symmetric_as(known)
    is_about_one = known[1].min() < 1 < known[2].max() or 0.1 <= typical <= 10
    if scale == "logarithms":
        reason = "their intervals are symmetric only as logarithms"
        return Reading("ratio", reason) if is_about_one else Reading(None)
    if scale == "plain":
        return Reading("difference", "their intervals are symmetric only as they are")
    return Reading(None) if is_about_one else Reading("difference", "they are far from 1")


def _words(label: str) -> str:
    return re.sub(r"[_.]+|(?<=[a-z]{2})(?=[A-Z])", " ", label)


def _has_unit(label: str) -> bool:
    unit = split_unit(label)[1]
    return bool(unit and not _NO_UNIT.search(unit))
