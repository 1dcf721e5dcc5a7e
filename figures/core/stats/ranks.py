"""The distribution of a rank sum over every way of splitting the values, with or without ties.

scipy's exact test allows no ties, and its permutation test draws at random beyond tiny groups.
"""

import numpy as np
from numpy.typing import NDArray

from figures.core.arrays import Floats

Integers = NDArray[np.int64]

FEWEST_FOR_NORMAL = 20
"""Values that the smaller group can expect outside the largest tie."""
_MOST_PICKED = 120
"""Where under 20 are expected, the chance of more is below 1e-50."""
_MOST_STEPS = 1e8


def is_near_normal(ties: Integers, smaller: int) -> bool:
    """A large group is of no help if nearly all of the values are the same."""
    return bool(smaller * (1 - ties.max() / ties.sum()) >= FEWEST_FOR_NORMAL)


def rank_sum_p(ties: Integers, own: Integers) -> tuple[float, bool]:
    """Twice the smaller tail, and whether the ranks had to be rounded to keep it quick.

    For each distinct value in rising order, `ties` counts it in both groups and `own` in the
    smaller one.
    """
    from scipy.stats import hypergeom

    # Doubled, so that the mean rank of a tie is whole. The largest tie scores nothing, so that
    # only the other values have to be dealt out.
    ranks = 2 * ties.cumsum() - ties
    others = np.arange(len(ties)) != ties.argmax()
    scores, counts = (ranks - ranks[ties.argmax()])[others], ties[others]
    picks = int(min(own.sum(), counts.sum(), _MOST_PICKED))
    least = int(scores[0])
    step = finest = int(np.gcd.reduce(scores - least)) or 1
    while True:
        levels = (scores - least + step // 2) // step
        sizes = np.bincount(levels, counts).astype(np.int64)
        width = int(levels.repeat(counts)[-picks:].sum()) + 1
        if float(sizes.clip(max=picks).sum()) * picks * width <= _MOST_STEPS:
            break
        step *= 2

    picked = np.arange(picks + 1)
    how_many = hypergeom(ties.sum(), counts.sum(), own.sum())
    chances = _sums(sizes, picks, width) * how_many.pmf(picked)[:, None]
    totals = least * picked[:, None] + step * np.arange(width)
    seen = own[others] @ (least + step * levels)
    tail = min(chances[totals <= seen].sum(), chances[totals >= seen].sum()) + how_many.sf(picks)
    return min(1.0, 2 * float(tail)), step > finest


def signed_rank_p(ranks: Floats, smaller_sum: float) -> float:
    """Twice the lower tail, over every way of giving the ranks their signs."""
    chances = np.ones(1)
    for rank in (2 * ranks).astype(int).tolist():
        chances = (np.pad(chances, (0, rank)) + np.pad(chances, (rank, 0))) / 2
    return min(1.0, 2 * float(chances[: int(2 * smaller_sum) + 1].sum()))


def _sums(sizes: Integers, picks: int, width: int) -> Floats:
    """The chance of each sum (column) of so many values (row), of `sizes[k]` values that are k."""
    chances = np.zeros((picks + 1, width))
    chances[0, 0] = 1
    for level in np.flatnonzero(sizes).tolist():
        before, ways = chances[:, : level * picks + 1].copy(), 1.0
        for taken in range(1, min(sizes[level], picks) + 1):
            # Each pick is weighed down alike, or the counts of ways would overflow.
            ways *= (sizes[level] - taken + 1) / taken * picks / sizes.sum()
            target = chances[taken:, taken * level :][:, : before.shape[1]]
            target += ways * before[:-taken, : target.shape[1]]
    chances /= chances.sum(axis=1, keepdims=True)
    return chances
