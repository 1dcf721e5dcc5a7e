"""Judges a named statistic that the figure does not print, from the values that it plots."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from figures.core.captions.agreement.claim import Claim
from figures.core.captions.agreement.conversions import axis_unit, ratio
from figures.core.captions.agreement.reading import COUNTED, MOST_STATEMENTS, Reader
from figures.core.captions.agreement.record import Part, names_in
from figures.core.captions.agreement.text import NUMBER, Span, numeral, telling_words
from figures.core.captions.agreement.verdicts import AGREES, UNCONFIRMED, Verdict, wrong
from figures.core.graphics.text.prose import number, readable

_MOST_GROUPS = 200
_NAMES = {
    "mean": r"(?i:mean|average)",
    "median": "(?i:median)",
    "sd": r"SD|s\.d\.|(?i:standard deviation)",
    "sem": r"SEM|s\.e\.m\.",
    "iqr": "IQR|(?i:interquartile range)",
    "range": "(?i:range[ds]?|ranging)",
    "cv": "CV|(?i:coefficient of variation)",
    "r": r"(?:r|rho|ρ)(?= ?=)",
    "auc": "AUC|AUROC",
}
_STATED = re.compile(
    rf"(?<![\w.])(?:{'|'.join(f'(?P<{x}>{y})' for x, y in _NAMES.items())})(?!\w)"
    rf"(?P<gap>(?: [^\W\d]+){{0,4}}?)[,:]? ?[=(\[]? ?(?P<value>{NUMBER})(?!th|-[a-z]|\.\d)"
    rf"(?:(?: ?[–-] ?| to )(?P<end>{NUMBER})| ?± ?(?P<spread>{NUMBER}))?"
    r"(?: ?(?!(?:in|and|for|at|vs|versus|with|on)\b)(?P<unit>%|[^\W\d_][^\s,;:()\[\]]*(?<!\.)))?"
)
_OTHER_MODEL = re.compile(
    r"(?i)\bpaired|adjust|mixed|shapiro|levene|normality|interaction|baseline"
)
_PLAIN = telling_words(
    "mean average median sem iqr interquartile range ranged ranging standard deviation "
    "distribution histogram overall"
)


def samples_of(subject: Any) -> dict[tuple[int, str | None], Any]:
    """The plotted values, by axis and group. None is all of the groups together."""
    sampling, plotted = subject.evidence.sampling, subject.evidence.plotted
    if subject.kind != "chart" or sampling.subject or not 0 < len(sampling.drawn) <= _MOST_GROUPS:
        return {}
    import numpy as np  # which the web process must start without

    whole = {**sampling.drawn, None: np.unique(np.concatenate(list(sampling.drawn.values())))}
    return {
        (axis, group and readable(group)): column.values[rows]
        for axis, name in enumerate([subject.spec.chart.x, subject.spec.chart.y])
        for column in plotted.columns
        if name in (column.name, [column.name]) and column.kind == "number"
        for group, rows in whole.items()
        if len(rows) > 1
    }


def judge_summaries(
    text: str, sentence: Span, part: Part, read: Sequence[Span]
) -> Iterator[tuple[Span, Verdict]]:
    """Of those outside `read`. One of another measure, or in another unit, gets no verdict."""
    if part.drafted.kind != "chart":
        return
    masked, mentions = Reader.of([part]).masked(text, *sentence)
    unit, known = "", part.subject_words | _PLAIN
    for found in list(_STATED.finditer(masked, *sentence))[:MOST_STATEMENTS]:
        kind = next(x for x in _NAMES if found[x])
        is_foreign = not telling_words(found["gap"]) <= known
        # In "median 35 years, range 18–65" the range is of what the median is of.
        unit = "?" if is_foreign else found["unit"] or unit
        if any(start <= found.start("value") < end for start, end in read) or unit == "?":
            continue
        is_pure = kind in {"cv", "r", "auc"}
        scales = {x: 1 if is_pure else _scale(part, x, unit) for x in (0, 1)}
        is_a_count = re.match(rf" (?:\w+ )?{COUNTED}", masked[found.end("value") :])
        if is_a_count or not any(scales.values()) or (kind == "range" and not found["end"]):
            continue
        groups = [
            (axis, group)
            for axis, group in part.samples
            if not mentions or names_in(group) & {*mentions.values()}
        ]
        readings = [
            [value * scale for value in reading]
            for axis, group in groups
            if (scale := scales[axis])
            for reading in _readings(kind, part, axis, group)
        ]
        said = [numeral(found, x) for x in ("value", "end", "spread") if found[x]]
        readings = [x for x in readings if len(x) == len(said)]
        words = telling_words(re.sub(rf"{NUMBER}|{COUNTED}", "", masked[sentence[0] :]))
        is_plain = words <= known and len(groups) == 1 and part.counts_observations
        if any(all(x.rounds(y) for x, y in zip(said, each, strict=True)) for each in readings):
            yield found.span(), AGREES
        elif readings and is_plain and not is_pure:
            truth = (" ± " if found["spread"] else " to ").join(map(number, readings[0]))
            yield found.span(), wrong(f"{truth} there")
        elif readings or not is_pure:
            yield found.span(), UNCONFIRMED


def is_far_off(claim: Claim, part: Part) -> bool:
    """Whether a P value or hazard ratio from elsewhere is unlike what two plotted groups give.

    The author's method is not known, so only a wide gap counts.
    """
    is_timed, said = part.chart.get("type") == "survival", claim.value.value
    groups = {x: y for (axis, x), y in part.samples.items() if x and axis != is_timed}
    if len(groups) != 2 or not part.counts_observations or _OTHER_MODEL.search(claim.sentence):
        return False
    if is_timed:
        rates = [
            x.value / (groups[x.group].sum() or 1)
            for x in part.named("events")
            if x.group in groups
        ]
        if claim.kind != "pooled" or len(rates) != 2 or min(said, *rates) <= 0:
            return False
        # Either group may be the reference.
        return not 0.5 < max(said, 1 / said) * min(rates) / max(rates) < 2
    is_plain = part.chart.get("type") in {"bar", "box", "violin"} and not part.tests
    if claim.kind != "p" or not is_plain or not all(x.std() for x in groups.values()):
        return False
    from scipy.stats import mannwhitneyu, ttest_ind

    found = [
        ttest_ind(*groups.values(), equal_var=False).pvalue,
        mannwhitneyu(*groups.values()).pvalue,
    ]
    if said <= 0.05 and claim.relation not in ">≥":
        return bool(min(found) > 0.2)
    return claim.relation not in "<≤" and said >= 0.05 and bool(max(found) < min(0.05, said / 5))


def _scale(part: Part, axis: int, unit: str) -> float | None:
    own = axis_unit(part, axis)
    if own and unit:
        return 1 if own == unit else ratio(own, unit)
    return 1 if not unit or (axis == 0 and part.chart.get("type") == "histogram") else None


def _readings(kind: str, part: Part, axis: int, group: str | None) -> list[list[float]]:
    """The numbers with which it could be stated."""
    import numpy as np

    values = part.samples[axis, group]
    mean, sd = values.mean(), values.std(ddof=1)
    sem = sd / len(values) ** 0.5
    match kind:
        case "mean":
            return [[mean], [mean, sd], [mean, sem]]
        case "median":
            return [[np.median(values)]]
        case "sd" | "sem":
            return [[sd if kind == "sd" else sem]]
        case "range":
            return [[values.min(), values.max()]]
        case "iqr":  # Programs differ in how they place a quartile.
            methods: Any = ("linear", "weibull", "hazen", "averaged_inverted_cdf")
            limits = [np.percentile(values, [25, 75], method=x).tolist() for x in methods]
            return limits + [[high - low] for low, high in limits]
        case "cv":
            return [[100 * sd / mean], [sd / mean]] if mean else []
    x = part.samples.get((0, group))
    if x is None or not (axis and sd and x.std()):
        return []
    if kind == "auc":
        order = np.lexsort((values, x))
        area = float(np.trapezoid(values[order], x[order]))
        is_roc = part.chart.get("type") == "line" and (x.min(), x.max()) == (0, 1)
        return [[area], [100 * area]] if is_roc else []
    from scipy.stats import rankdata

    return [[np.corrcoef(x, values)[0, 1]], [np.corrcoef(rankdata(x), rankdata(values))[0, 1]]]
