"""Words that say what a forest plot's estimates are, as in "forest plot of odds ratios"."""

import re

from figures.core.kinds.chart.reading.logarithms import names_a_difference, read_effect
from figures.core.language.draft import Draft
from figures.core.spec.chart import Chart

_RATIOS = (
    r"(?<=\bof )(?:the )?((?:adjusted )?(?:(?:odds|hazard|risk|rate) ratio|relative risk))s?\b"
)
_ESTIMATE = re.compile(r"(?i)(?:point )?est(?:imate)?|effect(?: size)?")
_LIMITS = {"lower": r"(?i)low|lcl|lci", "upper": r"(?i)high|upp|ucl|uci"}


def read_ratios(draft: Draft) -> None:
    """They name a column that is called only `estimate`, unless its values are logarithms."""
    numbers = [column for column in draft.columns if column.kind == "number"]
    estimates = [column for column in numbers if _ESTIMATE.fullmatch(column.label)]
    said = [match for match, is_negated in draft.find(_RATIOS) if not is_negated]
    if not draft.table or len(estimates) != 1 or len(said) != 1 or draft.get("effect"):
        return
    [estimate], [match] = estimates, said
    is_another = any(c.kind == "number" and c is not estimate for c in draft.drawn("x", "y"))
    if is_another or draft.column(match[1]) or names_a_difference(estimate.name):
        return
    limits = {
        key: column.name
        for key, words in _LIMITS.items()
        for column in numbers
        if re.search(words, column.name) and "follow" not in column.name.lower()
    }
    reading = read_effect(Chart.model_validate(limits), draft.table, estimate, None)
    if reading.effect == "difference" and not reading.is_assumed:
        return
    draft.take(match)
    draft.set("effect", "ratio")
    key = "yLabel" if estimate in draft.drawn("y") else "xLabel"
    draft.set(key, draft.get(key) or match[1].capitalize())
