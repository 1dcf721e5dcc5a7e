"""What tables call a Total, a Mean or an SD, and the statistics that each name may stand for."""

import re
from collections.abc import Callable

import numpy as np

from figures.core.arrays import Floats
from figures.core.tables.names import roles

Statistic = Callable[[Floats], object]

SD: list[Statistic] = [lambda v: v.std(ddof=1), np.std]
SEM: list[Statistic] = [lambda v: v.std(ddof=1) / len(v) ** 0.5, lambda v: v.std() / len(v) ** 0.5]
USUAL: list[Statistic] = [*SD, *SEM, len, np.median, np.mean, np.sum]
KINDS: dict[str, tuple[str, list[Statistic]]] = {
    "total": (
        r"(?:sub-? ?)?totals?|totale|totaal|sum|summe|suma|gesamt|итого|всего|合计|合計|总计|小计",
        [np.sum, np.mean],
    ),
    "mean": (roles.MEAN, [np.mean]),
    "median": (r"median", [np.median]),
    "spread": (
        rf"{roles.SD}|{roles.SEM}|%? ?(?:cv|rsd) ?%?|var(?:iance)?",
        [
            *SD,
            *SEM,
            lambda v: v.var(ddof=1),
            lambda v: v.std(ddof=1) / v.mean(),
            lambda v: 100 * v.std(ddof=1) / v.mean(),
        ],
    ),
    "extreme": (r"min(?:imum)?\.?|max(?:imum)?\.?|range", [np.min, np.max, np.ptp]),
    "count": (rf"{roles.N}|count", [len]),
    "test": (r"p(?:[- ]?val(?:ue)?)|t[- ]?test|95 ?% ?ci|iqr|geo(?:metric )?mean", []),
    "both": (rf"(?:{roles.MEAN}) ?(?:±|\+/?-|\() ?(?:{roles.SD}|{roles.SEM})\)?", []),
    "overall": (r"overall|all|both sexes", [np.sum, np.mean]),
}
LABEL = re.compile(
    "(?:"
    + "|".join(f"(?P<{kind}>{pattern})" for kind, (pattern, _) in KINDS.items())
    + r")(?: ?\([^()]*\))? ?[:=]?",
    re.IGNORECASE,
)
# "Grand total", "WT mean" and "Mean of controls" are believed only if their numbers agree.
QUALIFIED = re.compile(
    r"(?i)\b(?:(?P<total>(?:sub-?)?total)|(?P<mean>mean|average|avg)|(?P<spread>sd|sem|stdev)"
    r"|(?P<overall>all|overall|combined))\b"
)
_QUANTILE = re.compile(
    r"(?i)\d\d?(?:\.\d)? ?%(?: percentile)?|q[123]|(?:1st|3rd) qu(?:\.|artile)|mode|skew(?:ness)?"
    r"|kurtosis|unique|top|freq|(?:lower|upper) 95 ?% ci(?: of mean)?|coefficient of variation"
)


def is_summary_label(text: str) -> bool:
    return len(text) < 60 and bool(LABEL.fullmatch(text))


def is_statistic(text: str) -> bool:
    return is_summary_label(text) or bool(_QUANTILE.fullmatch(text))
