"""The margins that bring the axes of neighbouring charts into line."""

from collections.abc import Sequence

from figures.core.graphics.geometry import Box

Margins = tuple[float, float, float, float]
MOST_GIVEN_UP = 0.22
"""The share of its cell that a chart gives up on one side. Past it, blank paper looks worse."""
TOLERANCE = 0.3
"""In points."""


def margins_of(cell: Box, frame: Box) -> Margins:
    """Left, top, right and bottom. `frame` is measured from the cell's own corner."""
    return frame.left, frame.top, cell.width - frame.right, cell.height - frame.bottom


def aligned(charts: Sequence[tuple[Box, Margins]]) -> list[Margins]:
    """On each side, a chart takes the widest margin among those whose cells share that edge."""

    def widest(cell: Box, own: Margins, side: int) -> float:
        reach = own[side] + MOST_GIVEN_UP * (cell.height if side % 2 else cell.width)
        return max(
            margins[side]
            for other, margins in charts
            if abs(other.edges[side] - cell.edges[side]) < TOLERANCE and margins[side] <= reach
        )

    return [
        (widest(cell, own, 0), widest(cell, own, 1), widest(cell, own, 2), widest(cell, own, 3))
        for cell, own in charts
    ]


def agree(first: Margins, second: Margins) -> bool:
    return all(abs(a - b) <= TOLERANCE for a, b in zip(first, second, strict=True))
