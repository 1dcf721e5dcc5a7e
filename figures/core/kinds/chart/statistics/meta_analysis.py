"""Pools a forest plot's studies, each of them once, and says which it could not."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from figures.core.arrays import Floats, Rows
from figures.core.kinds.chart.data.source import Source
from figures.core.kinds.chart.reading.studies import Studies
from figures.core.kinds.chart.reading.summary_rows import pools_to
from figures.core.stats.pooling import METHODS, Pooled, pool
from figures.core.stats.symmetry import last_place
from proofplate.errors import Refusal
from proofplate.wording import listed, shortened

_YEAR = re.compile(r"(?i)\b(year|yr|date|pmid|doi)\b")
_LOPSIDED = 2
"""How many times longer one arm of an interval is than the other."""


def pooled(source: Source, studies: Studies, rows: Rows, group: str) -> tuple[Pooled, Floats]:
    """The pooling of these rows, which is recorded, and its estimate with limits."""
    assert source.chart.pool
    effects = studies.scaled[rows, 0]
    found = pool(effects, studies.errors[rows], random=source.chart.pool == "random")
    values = np.exp(found.with_limits) if studies.is_ratio else found.with_limits
    source.sampling.is_pooled_on_logarithms = studies.is_ratio
    method = METHODS[source.chart.pool] + ", on the logarithms" * studies.is_ratio
    method += f"; n = {len(rows)} estimates"
    source.record_tested(group, rows, len(effects))
    source.record_with_limits("pooled", group, values, method)
    if not studies.is_share:
        source.record("p", group, found.p, f"two-sided z test of no pooled effect; {method}")
    elif values[1] >= 0:
        source.disclose("assumed", "The proportions are pooled as they are, untransformed")
    else:
        raise Refusal(
            f"Pooled as they are, these proportions have a lower limit of {values[1]:.2g}, which "
            "no proportion can have.",
            field="chart.pool",
            suggestion="Give their logits with standard errors, or leave out chart.pool.",
        )
    source.record("q", group, found.q, "Cochran's Q")
    source.record("heterogeneity_p", group, found.heterogeneity_p, "chi-squared test of Q")
    source.record("i_squared", group, found.i_squared, "Higgins's I², in per cent")
    if source.chart.pool == "random":
        source.record("tau_squared", group, found.tau_squared, method)
    return found, values


def disclose_weights(source: Source, studies: Studies, rows: Rows, names: Sequence[str]) -> None:
    """Tell of the rows that have no standard error, or a doubtful one."""
    usable = studies.with_errors(rows)
    lacking = np.setdiff1d(rows, usable)
    is_open = np.isinf(studies.scaled[lacking]).any(axis=1)
    for among, what in ((~is_open, "that lack an interval"), (is_open, "with an open interval")):
        if among.any():
            text = f"Estimates {what} are not pooled. They are drawn, but not counted in n"
            source.disclose(
                "left_out", f"{text}: {_named(names, lacking[among])}", int(among.sum())
            )
    values = studies.values[usable]
    arms = np.sort(np.diff(studies.scaled[usable][:, [1, 0, 2]]), axis=1)
    rounding = last_place(values.T) / (values[:, 1] if studies.is_ratio else 1)
    if len(lopsided := usable[arms[:, 1] > _LOPSIDED * (arms[:, 0] + rounding)]):
        text = f"Intervals that are far from symmetric ({_named(names, lopsided)}) are weighed"
        source.disclose("assumed", f"{text} by their width, as the others are", len(lopsided))


def are_independent(
    source: Source, studies: Studies, groups: Sequence[Rows], names: Sequence[str], totals: Rows
) -> bool:
    """Whether the groups hold different studies, and so can be pooled with each other.

    `totals` are the table's own summary rows. A study that is entered twice is refused.
    """
    groups = [studies.with_errors(rows) for rows in groups]
    if len(groups) > 1 and any(_each_pools_to(studies, groups, row) for row in totals.tolist()):
        raise Refusal(
            "Each subgroup alone adds up to the table's own overall row, so they divide the same "
            "participants in different ways, and pooling them would count everyone again.",
            field="chart.pool",
            suggestion="Leave out chart.pool: the overall row is then drawn as a diamond.",
        )
    if source.subject or source.table.implied.get("studies") == "different":
        return True
    years = [c.categories().codes for c in source.table.columns if _YEAR.search(c.label)]
    keys = [[(names[row], *(year[row] for year in years)) for row in rows] for rows in groups]
    homes = Counter(key for group in keys for key in set(group))
    is_shared = sum(count for count in homes.values() if count > 1) * 2 >= max(homes.total(), 1)
    all_keys = [key for group in keys for key in group]
    families = zip(keys, groups, strict=True) if is_shared else [(all_keys, np.concatenate(groups))]
    for family, rows in families:
        _account_for_repeats(source, studies, dict(zip(rows.tolist(), family, strict=True)), names)
    if is_shared:
        text = "The subgroups share rows of the same name, so there is no overall estimate"
        source.disclose("left_out", text)
        source.notes.append("If those are different studies, tell them apart with chart.subject.")
    source.settled["studies"] = "shared" if is_shared else "different"
    return not is_shared


def _account_for_repeats(
    source: Source, studies: Studies, keys: dict[int, object], names: Sequence[str]
) -> None:
    entries = Counter((key, *studies.values[row]) for row, key in keys.items())
    for row, key in keys.items():
        if entries[key, *studies.values[row]] > 1:
            raise Refusal(
                f"{shortened(names[row])!r} is in the table more than once with the same estimate "
                "and interval, and pooling would count it each time.",
                field="chart.pool",
                suggestion="Keep one of its rows, or give different studies different names.",
            )
    counts = Counter(keys.values())
    if repeated := [row for row, key in keys.items() if counts[key] > 1]:
        text = f"Rows that share a name ({_named(names, np.array(repeated))}) are pooled"
        source.disclose("assumed", f"{text} as independent studies", len(repeated))


def _each_pools_to(studies: Studies, groups: Sequence[Rows], total: int) -> bool:
    effects, errors = studies.scaled[:, 0], studies.errors
    whole = np.concatenate(groups)
    parts = sum(pools_to(effects[x], errors[x], effects[total], errors[total]) for x in groups)
    return parts > 1 and not pools_to(effects[whole], errors[whole], effects[total], errors[total])


def _named(names: Sequence[str], rows: Rows) -> str:
    return listed(dict.fromkeys(shortened(names[row]) for row in rows))
