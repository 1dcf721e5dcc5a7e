"""Whether estimates lie in the middle of their intervals as they are, or as logarithms."""

from typing import Literal

import numpy as np

from figures.core.arrays import Floats

_CLEARLY = 3
"""The logarithm of how many times likelier one reading must be: about twenty."""
_ROUNDING = (1 / 12 + 1 / 24) ** 0.5
"""How far rounding moves an estimate from the middle of its limits, in last places."""
_SLACK = 0.01
"""Of an interval's width: few methods give limits that are exactly symmetric."""


def symmetric_as(values: Floats) -> Literal["plain", "logarithms"] | None:
    """Of positive estimates, lower limits and upper limits; None if rounding hides which."""
    middle, lower, upper = values
    noise = np.maximum(last_place(values) * _ROUNDING, (upper - lower) * _SLACK)
    centers = lower / 2 + upper / 2, np.sqrt(lower) * np.sqrt(upper)
    plain, logged = (float((((center - middle) / noise) ** 2).sum()) for center in centers)
    # Where neither fits well, the misfit of the better one is the measure of the noise.
    lead = (plain - logged) / 2 / max(1, min(plain, logged) / len(middle))
    return None if abs(lead) < _CLEARLY else "logarithms" if lead > 0 else "plain"


def last_place(values: Floats) -> Floats:
    """For each column, the place of its finest digit: 0.01 for 1, 0.98 and 1.02."""
    places = np.full(values.shape[1], 1e-12)
    for decimals in range(11, -1, -1):
        is_round = np.isclose(values.round(decimals), values, rtol=1e-12, atol=0).all(axis=0)
        places[is_round] = 10.0**-decimals
    return places
