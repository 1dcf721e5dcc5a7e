"""Two-sided tests, written a second time. Each gives the least and the most that P can be."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from figures.core.arrays import Floats
from figures.core.kinds.chart.fidelity.formulas import Cohort

Bounds = tuple[float, float]

_MOST_STEPS = 6e7
_DRAWS, _LEVELS = 20_000, 128


def welch(first: Floats, second: Floats) -> Bounds:
    return of_t(*welch_t(first, second))


def student(first: Floats, second: Floats) -> Bounds:
    unit, m, n = max(np.ptp(first), np.ptp(second)), len(first), len(second)
    squares = sum((((each - each.mean()) / unit) ** 2).sum() for each in (first, second))
    error = math.sqrt(squares / (m + n - 2) * (m + n) / (m * n))
    return of_t((first.mean() - second.mean()) / unit / error, m + n - 2)


def welch_t(first: Floats, second: Floats) -> tuple[float, float]:
    """With its degrees of freedom."""
    unit = max(np.ptp(first), np.ptp(second))
    sizes = np.array([len(first), len(second)])
    variances = np.array([(each / unit).var(ddof=1) for each in (first, second)]) / sizes
    degrees = variances.sum() ** 2 / (variances**2 / (sizes - 1)).sum()
    return (first.mean() - second.mean()) / unit / math.sqrt(variances.sum()), degrees


def paired_t(first: Floats, second: Floats) -> Bounds:
    changes = (first - second) / np.ptp(first - second)
    return of_t(changes.mean() / changes.std(ddof=1) * math.sqrt(len(changes)), len(changes) - 1)


def mann_whitney(first: Floats, second: Floats) -> Bounds:
    few, many = sorted((first, second), key=len)
    _, codes, ties = np.unique(np.append(few, many), return_inverse=True, return_counts=True)
    # Doubled, so that the mean rank of a tie is whole.
    ranks, k, n = 2 * ties.cumsum() - ties + 1, len(few), len(codes)
    seen = int(ranks[codes[:k]].sum())
    if k * (1 - ties.max() / n) >= 20 and (ties.max() > 1 or len(many) >= 50):
        variance = k * (n - k) / 3 * (n + 1 - (ties**3.0 - ties).sum() / (n * (n - 1)))
        p = min(1, math.erfc((abs(seen - k * (n + 1)) - 1) / math.sqrt(2 * variance)))
        return p, p
    if 2 * (n * k) ** 2 > _MOST_STEPS:
        return _by_sampling(ranks, ties, k, seen)
    ways = np.zeros((k + 1, 2 * n * k + 1))
    ways[0, 0] = 1
    for rank in ranks.repeat(ties).tolist():
        ways[1:, rank:] += ways[:-1, :-rank].copy()
    p = min(1, 2 * min(ways[k, : seen + 1].sum(), ways[k, seen:].sum()) / ways[k].sum())
    return p, p


def _by_sampling(ranks: np.ndarray, ties: np.ndarray, k: int, seen: int) -> Bounds:
    """Where counting every split is too slow: random splits of neighbouring ranks, with margins."""
    starts = np.unique(ranks * _LEVELS // ranks[-1], return_index=True)[1]
    sizes = np.add.reduceat(ties, starts)
    draws = np.random.default_rng(0).multivariate_hypergeometric(sizes, k, _DRAWS)
    least, most = draws @ ranks[starts], draws @ np.maximum.reduceat(ranks, starts)
    low = min((most <= seen).mean(), (least >= seen).mean())
    high = min((least <= seen).mean(), (most >= seen).mean())
    margin = 5 * math.sqrt((high + 5 / _DRAWS) / _DRAWS)
    return max(0, 2 * (low - margin)), min(1, 2 * (high + margin))


def wilcoxon(first: Floats, second: Floats) -> Bounds:
    digits = 12 - math.ceil(math.log10(max(np.abs(first).max(), np.abs(second).max())))
    changes = np.rint((first - second) * 10.0**digits)
    changes = changes[changes != 0]
    _, codes, ties = np.unique(np.abs(changes), return_inverse=True, return_counts=True)
    ranks = (2 * ties.cumsum() - ties + 1)[codes]
    seen = int(min(ranks[changes > 0].sum(), ranks[changes < 0].sum()))
    if len(ranks) >= 50:
        gap = max(0, ranks.sum() / 2 - seen - 1)
        p = math.erfc(gap / math.sqrt((ranks**2.0).sum() / 2))
        return p, p
    ways = np.eye(1, ranks.sum() + 1)[0]
    for rank in ranks.tolist():
        ways[rank:] += ways[:-rank].copy()
    p = min(1, 2 * ways[: seen + 1].sum() / ways.sum())
    return p, p


def fisher(table: Floats) -> Bounds:
    """The chance of every table with these totals that is no likelier than this one."""
    from scipy.special import gammaln

    (a, b), (c, d) = table.astype(int).tolist()
    # Further than this from the mean, the chances are too small to print.
    middle, reach = (a + b) * (a + c) // (a + b + c + d) - a, 10 * math.isqrt(a + b) + 50
    steps = np.arange(max(-min(a, d), middle - reach), min(b, c, middle + reach) + 1)
    moves = np.append(0, steps)
    logs = -sum(gammaln(each + 1) for each in (a + moves, b - moves, c - moves, d + moves))
    chances = np.exp(logs - np.max(logs))
    p = float(chances[1:][chances[1:] <= chances[0] * (1 + 1e-7)].sum() / chances[1:].sum())
    return p, p


def chi_squared(table: Floats) -> Bounds:
    from scipy.special import chdtrc

    table = table[table.any(axis=1)][:, table.any(axis=0)]
    expected = np.outer(table.sum(axis=1), table.sum(axis=0)) / table.sum()
    degrees = (table.shape[0] - 1) * (table.shape[1] - 1)
    p = float(chdtrc(degrees, ((table - expected) ** 2 / expected).sum()))
    return p, p


def logrank(cohorts: Sequence[Cohort]) -> Bounds:
    from scipy.special import chdtrc

    times = np.unique(np.concatenate([each.times[each.had_event] for each in cohorts]))
    risks = np.array([each.at_risk(times) for each in cohorts])
    events = np.array([each.events_at(times) for each in cohorts])
    risk, died = risks.sum(axis=0), events.sum(axis=0)
    excess = (events - died * risks / risk).sum(axis=1)
    weights = died * (risk - died) / (risk**2 * np.maximum(risk - 1, 1))
    covariance = np.diag(risks @ (weights * risk)) - (risks * weights) @ risks.T
    variances, directions = np.linalg.eigh(covariance)
    kept = variances > 1e-9 * max(1, covariance.max())
    p = float(chdtrc(kept.sum(), ((excess @ directions)[kept] ** 2 / variances[kept]).sum()))
    return p, p


def holm(family: Sequence[float]) -> list[float]:
    steps = [(p, p * (len(family) - rank)) for rank, p in enumerate(sorted(family))]
    return [min(1, max(scaled for other, scaled in steps if other <= p)) for p in family]


def of_t(statistic: float, degrees: float) -> Bounds:
    from scipy.special import stdtr

    p = 2 * float(stdtr(degrees, -abs(statistic)))
    return p, p


OF_TWO_SAMPLES: dict[str, Callable[[Floats, Floats], Bounds]] = {
    "welch": welch,
    "student": student,
    "paired_t": paired_t,
    "wilcoxon": wilcoxon,
    "mann_whitney": mann_whitney,
}
