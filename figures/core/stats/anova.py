"""Tests of several groups at once.

Neither scipy nor statsmodels has a mixed design or a correction for sphericity. One linear
hypothesis on the cells' means serves every design, and needs no matrix of a row for each value.
"""

from collections.abc import Sequence

import numpy as np

from figures.core.arrays import Floats
from figures.core.stats import Undefined
from figures.core.stats.comparing import Comparison, is_constant

Effect = tuple[int, ...]
"""The factors that it is of."""


def anova(
    cells: Sequence[Floats], levels: Sequence[int], repeated: Sequence[bool]
) -> dict[Effect, Comparison]:
    """Type III tests of one or two factors, with the Greenhouse-Geisser correction.

    The last factor runs fastest through `cells`. Along a repeated factor, the cells hold the same
    subjects in the same order.
    """
    from scipy.linalg import helmert
    from scipy.special import fdtrc

    factors = range(len(levels))
    between, within = ([f for f in factors if repeated[f] == kind] for kind in (False, True))
    places = np.arange(len(cells)).reshape(levels).transpose(between + within)
    places = places.reshape(-1, int(np.prod([levels[f] for f in within])))
    scaled = _scaled(cells)
    groups = [np.column_stack([scaled[at] for at in own]) for own in places]
    sizes, means = np.array([len(x) for x in groups]), np.array([x.mean(axis=0) for x in groups])
    residuals = np.concatenate([own - mean for own, mean in zip(groups, means, strict=True)])
    scatter = residuals.T @ residuals

    def contrasts(effect: Effect, among: list[int]) -> Floats:
        product: Floats = np.ones((1, 1))
        for factor in among:
            basis = helmert(levels[factor], full=True)
            product = np.kron(product, basis[1:] if factor in effect else basis[:1])
        return product

    found = {}
    for effect in [(0,), (1,), (0, 1)] if len(levels) == 2 else [(0,)]:
        rows, columns = contrasts(effect, between), contrasts(effect, within)
        seen, error = rows @ means @ columns.T, columns @ scatter @ columns.T
        explained = np.trace(seen.T @ np.linalg.solve((rows / sizes) @ rows.T, seen))
        unexplained = np.trace(error)
        if unexplained <= np.trace(scatter) * 1e-13:
            raise Undefined("the subjects all change by the same amount, or all have one mean")
        above, below = seen.size, (sizes.sum() - len(sizes)) * len(columns)
        f = explained / above / (unexplained / below)
        epsilon = unexplained**2 / (len(columns) * (error**2).sum()) if len(columns) > 1 else 1
        details = {"f": f, "df_effect": above * epsilon, "df_error": below * epsilon}
        details["partial_eta_squared"] = explained / (explained + unexplained)
        how = ["type III sums of squares"] * (len(levels) == 2 and bool(between))
        if len(columns) > 1:
            details["epsilon"] = epsilon
            how.append("Greenhouse-Geisser correction")
        p = float(fdtrc(above * epsilon, below * epsilon, f))
        found[effect] = Comparison(
            p, _name(repeated), sizes.tolist(), details, False, ", ".join(how)
        )
    return found


def _name(repeated: Sequence[bool]) -> str:
    kind = "repeated-measures " if all(repeated) else "mixed " * any(repeated)
    return f"{'two' if repeated[1:] else 'one'}-way {kind}ANOVA"


def welch_anova(samples: Sequence[Floats]) -> Comparison:
    from statsmodels.stats.oneway import anova_oneway

    if any(is_constant(each, each) for each in samples):
        raise Undefined("the values of one group do not vary")
    test = anova_oneway(_scaled(samples), use_var="unequal")
    details = {"f": test.statistic, "df_effect": test.df_num, "df_error": test.df_denom}
    sizes = [len(each) for each in samples]
    return Comparison(float(test.pvalue), "Welch's ANOVA", sizes, details, is_two_sided=False)


def kruskal(samples: Sequence[Floats]) -> Comparison:
    from scipy import stats

    if not np.ptp(np.concatenate(samples)):
        raise Undefined("all of the values are the same")
    test, sizes = stats.kruskal(*samples), [len(each) for each in samples]
    details = {"h": test.statistic, "df": len(samples) - 1}
    how = "χ² approximation corrected for ties"
    return Comparison(float(test.pvalue), "Kruskal-Wallis test", sizes, details, False, how)


def _scaled(samples: Sequence[Floats]) -> list[Floats]:
    """Powers of very large or small values would overflow."""
    if all(is_constant(each, each) for each in samples):
        raise Undefined("the values do not vary within any group")
    unit = max(np.ptp(each) for each in samples)
    return [(each - samples[0][0]) / unit for each in samples]
