"""The number at the end of each bar, or within each part of a stack."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from figures.core.arrays import Floats
from figures.core.graphics.axes.numerals import MINUS
from figures.core.graphics.color import Color, ink_for
from figures.core.graphics.geometry import Box
from figures.core.graphics.page import Page
from figures.core.graphics.text.prose import number
from figures.core.graphics.text.typeset import Anchor, Label, typeset
from figures.core.kinds.chart.cuts import bar_corners
from figures.core.kinds.chart.drawing.placed import PlacedFrame
from figures.core.kinds.chart.drawing.point_labels import beside

ROLE = "bar-label"
_GAP = 1.8


def bar_labels(placed: PlacedFrame, page: Page) -> list[Label]:
    """A part of a stack that is too small for its number goes without."""
    frame, how = placed.frame, placed.frame.value_labels
    bars = [layer for layer in frame.layers if layer.role == "bar"]
    if not (how and bars):
        return []
    up = int(not frame.x.from_zero)
    bases, ends = (np.concatenate(x)[:, up] for x in zip(*map(bar_corners, bars), strict=True))
    values = np.nan_to_num(ends, neginf=0) if how == "ends" else ends - bases
    are_shares = how == "percentages"
    texts = [text + "%" * are_shares for text in _written(values, may_extend=not are_shares)]
    blocks = [typeset(text, page.text(small=True)) for text in texts]
    starts, tips = (np.concatenate([placed.marks[x][at::5] for x in bars]) for at in (0, 2))
    boxes = [Box.around(np.array(x)).clamped(placed.box) for x in zip(starts, tips, strict=True)]
    if how != "ends":
        return [
            Label(block, ROLE, *box.center, "middle", "middle")
            for block, box in zip(blocks, boxes, strict=True)
            if block.width + 1 <= box.width and block.height + 1 <= box.height
        ]
    others = [x for layer, x in placed.marks.items() if layer.role in {"error-bar", "points"}]
    marks = np.concatenate([np.empty((0, 2)), *others]).clip(*np.reshape(placed.box.edges, (2, 2)))
    pitch = np.diff(np.unique([box.center[0] for box in boxes])).min(initial=np.inf)
    stands = bool(up) and max(block.width for block in blocks) + 1 > pitch
    axis = (placed.x, placed.y)[up]
    rising = int(np.sign(np.diff(axis.place(np.array([-np.inf, np.inf])))[0]))
    labels = []
    for block, box, value in zip(blocks, boxes, values, strict=True):
        way, (low, high) = (
            rising * (-1 if value < axis.scale.axis.origin else 1),
            box.edges[1 - up :: 2],
        )
        own = marks[(marks[:, 1 - up] >= low) & (marks[:, 1 - up] <= high), up]
        tip = (
            max(np.multiply(box.edges[up::2], way).max(), (own * way + 1).max(initial=-np.inf))
            * way
        )
        x, y = (box.center[0], tip) if up else (tip, box.center[1])
        if stands:
            anchor: Anchor = "start" if way < 0 else "end"
            labels.append(Label(block, ROLE, x, y + way * _GAP, anchor, "middle", 90))
        else:
            labels.append(beside(block, ROLE, x, y, (0, way) if up else (way, 0), _GAP))
    return labels


def legible(label: Label, fills: Sequence[tuple[Floats, Color]]) -> Label:
    """In the ink that reads on the bar that it lies on, if any. `fills` has each layer's places."""
    middle = np.array(label.box.center)
    for places, fill in fills:
        corners = np.sort([places[0::5], places[2::5]], axis=0)
        if ((corners[0] <= middle) & (middle <= corners[1])).all(axis=1).any():
            style = replace(label.block.style, color=ink_for(fill))
            return replace(label, block=replace(label.block, style=style))
    return label


def _written(values: Floats, *, may_extend: bool) -> list[str]:
    """With the same decimals: three digits of the largest, or four if that is all there are."""
    largest = float(np.abs(values).max())
    if largest and not 1e-3 <= largest < 1e9:
        return [number(value) for value in values]
    usual = max(0, 2 - math.floor(math.log10(largest or 1)))
    exact = (
        x for x in range(usual + 1 + may_extend) if np.allclose(values.round(x), values, 1e-9, 0)
    )
    decimals, comma = next(exact, usual), "," * (largest >= 1e4)
    return [
        number(value, 2)  # A small value keeps two digits.
        if abs(value) < 10 ** (1 - decimals) and not math.isclose(round(value, decimals), value)
        else f"{value:z{comma}.{decimals}f}".replace("-", MINUS)
        for value in values.tolist()
    ]
