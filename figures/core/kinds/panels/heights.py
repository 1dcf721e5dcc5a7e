"""Shares a page's height among the rows of panels."""

from dataclasses import dataclass

import numpy as np

from figures.core.arrays import Floats


@dataclass(frozen=True)
class Need:
    rows: range
    wanted: float
    least: float
    """Below this it would suffer, so other rows give way first."""


def natural_total(needs: list[Need], row_count: int, between: float) -> float:
    return float(_satisfying(needs, [need.wanted for need in needs], row_count, between).sum())


def row_heights(needs: list[Need], row_count: int, between: float, total: float) -> list[float]:
    """Heights that add up to `total`. A panel that spans rows also has the room `between` them."""
    wanted = _satisfying(needs, [need.wanted for need in needs], row_count, between)
    least = np.minimum(
        _satisfying(needs, [need.least for need in needs], row_count, between), wanted
    )
    slack = wanted - least
    if total < least.sum():
        heights = least * total / least.sum()
    elif slack.sum() > 1e-6:
        heights = least + slack * (total - least.sum()) / slack.sum()
    else:
        heights = wanted * total / wanted.sum()
    return list(heights.tolist())


def _satisfying(needs: list[Need], amounts: list[float], row_count: int, between: float) -> Floats:
    heights = np.ones(row_count)
    for need, amount in sorted(zip(needs, amounts, strict=True), key=lambda x: len(x[0].rows)):
        spanned = heights[need.rows.start : need.rows.stop]
        spanned += max(0, amount - between * (len(spanned) - 1) - spanned.sum()) / len(spanned)
    return heights
