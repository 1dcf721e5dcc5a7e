"""Words that say what a forest plot's estimates are, as in "forest plot of odds ratios"."""

import re

from figures.core.kinds.chart.reading.logarithms import names_a_difference, read_effect
from figures.core.language.draft import Draft
from figures.core.spec.chart import Chart

_EFFECTS = (
    r"(?<=\bof )(?:the )?((?:adjusted )?(?:(?:log )?(?:(?:odds|hazard|risk|rate) ratio"
    r"|relative risk)|(?:(?:standardi[sz]ed |weighted )?mean|risk) difference|effect size))s?\b"
)
# yi and TE are what metafor and meta call it.
_ESTIMATE = re.compile(r"(?i)(?:point )?est(?:imate)?|effect(?: size)?|yi|te|es")
_LIMITS = {"lower": r"(?i)low|lcl|lci", "upper": r"(?i)high|upp|ucl|uci"}


def read_effects(draft: Draft) -> None:
    """They name a column that is called only `estimate`, unless its values contradict them."""
    numbers = [column for column in draft.columns if column.kind == "number"]
    estimates = [column for column in numbers if _ESTIMATE.fullmatch(column.label)]
    said = [match for match, is_negated in draft.find(_EFFECTS) if not is_negated]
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
    is_either = match[1].casefold().endswith("size")
    effect = "difference" if names_a_difference(match[1]) else "ratio"
    if not (is_either or reading.is_assumed or reading.effect in {None, effect}):
        return
    draft.take(match)
    if not is_either:
        draft.set("effect", effect)
    key = "yLabel" if estimate in draft.drawn("y") else "xLabel"
    draft.set(key, draft.get(key) or match[1].capitalize())
