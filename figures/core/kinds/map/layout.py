"""Shares the page among the title, the map, the graticule's labels, the keys and the credit."""

from dataclasses import dataclass

from figures.core.graphics.geometry import Box
from figures.core.graphics.text.typeset import Label, typeset
from figures.core.kinds.map.arrangement import Arrangement, Wanted, arrange, frame_size
from figures.core.kinds.map.degrees import write_latitude, write_longitude
from figures.core.kinds.map.framing import Framing, Scope
from figures.core.kinds.map.graticule import step_for
from figures.core.kinds.map.keys import Keys
from figures.core.kinds.map.sketch import Piece, extent, moved
from figures.core.kinds.map.theme import Theme
from figures.core.spec.map import Map
from proofplate.errors import Refusal

EDGE = 2
"""In points, all round the page."""
_USUAL_HEIGHT = 340
_LEAST_SIDE = 30


@dataclass(frozen=True)
class Layout:
    height: float
    arrangement: Arrangement
    gutters: Box
    """The frame, with the room for the graticule's labels."""
    keys: list[Piece]
    texts: list[Piece]


@dataclass(frozen=True)
class _Split:
    """One way to share the room between the keys and the frame."""

    keys: list[Piece]
    is_beside: bool
    width: float
    height: float
    """The most that is left for the frame."""


def lay_out(
    framing: Framing, keys: Keys, options: Map, wanted: Wanted, credit: str, *, has_graticule: bool
) -> Layout:
    theme, page, scope = keys.theme, keys.theme.page, framing.main
    whole = page.width - 2 * EDGE
    title = typeset(options.title, page.text(bold=True), whole) if options.title else None
    small_print = typeset(credit, theme.small)
    if small_print.width > whole:
        small_print = typeset(credit.replace(". ", "\n"), theme.small, whole)
    left, above, right, below = _gutters(scope, theme) if has_graticule else (0, 0, 0, 0)
    if scope.is_fixed and len(keys.content.places):
        # There is no margin inside such a frame, so a marker at its edge hangs over.
        overhang = keys.sizing.largest + theme.hairline - EDGE
        left, above, right, below = (max(side, overhang) for side in (left, above, right, below))
    top = EDGE + (title.height + theme.gap * 1.5 if title else 0) + above
    foot = below + theme.gap * 1.5 + small_print.height + EDGE

    split = _best_split(scope, keys, options, whole - left - right, top + foot)
    block = extent(split.keys) if split.keys else Box(0, 0, 0, 0)
    aside = block.right + theme.gap * 3 if split.keys and split.is_beside else 0
    under = block.bottom + theme.gap * 2 if split.keys and not split.is_beside else 0
    clearance = keys.sizing.largest + theme.small.size * (1.5 if keys.content.labels else 0.3)
    space = Box(0, 0, split.width, split.height)
    arrangement = arrange(framing, keys.content, space, wanted, clearance, theme)

    size = arrangement.view.frame
    tall = max(size.height, block.bottom - below if aside else 0)
    needed = top + tall + under + foot
    height = page.height or needed
    x, y = EDGE + left + (split.width - size.width) / 2, top + max(height - needed, 0) / 2
    arrangement = arrangement.moved(round(x, 2), round(y, 2))
    frame = arrangement.view.frame
    if aside:
        placed = moved(
            split.keys, frame.right + right + theme.gap * 3, y + max(tall - block.bottom, 0) / 2
        )
    else:
        middle = min(max(frame.center[0] - block.right / 2, EDGE), page.width - EDGE - block.right)
        placed = moved(split.keys, middle, frame.bottom + below + theme.gap * 2)

    end = max(frame.right, EDGE + small_print.width)
    last_line = y + tall + under + below + theme.gap * 1.5
    texts: list[Piece] = [Label(small_print, "credit", end, last_line, "end")]
    if title:
        middle = min(
            max(frame.center[0], EDGE + title.width / 2), page.width - EDGE - title.width / 2
        )
        texts.append(Label(title, "title", middle, y - top + EDGE, "middle"))
    gutters = Box(
        0.5, y - max(above, 1.5), frame.right + right + EDGE - 0.5, frame.bottom + below + 1
    )
    return Layout(height, arrangement, gutters, placed, texts)


def _best_split(scope: Scope, keys: Keys, options: Map, width: float, used: float) -> _Split:
    theme, page = keys.theme, keys.theme.page
    spare = (page.height or page.max_height) - used
    is_tall = scope.bounds.height > scope.bounds.width * 1.8
    usual = min(width * (1.5 if is_tall else 1.1), _USUAL_HEIGHT) * page.stretch
    most = spare if page.height else min(spare, usual)
    if options.legend == "none" or not (keys.content.color or keys.content.size):
        return _workable([_Split([], False, width, most)])[0]

    below = keys.below(page.width - 2 * EDGE)
    beside = keys.beside(max(width * 0.24, page.font_size * 6), most)
    splits = {
        "bottom": _Split(
            below, False, width, min(most, spare - extent(below).bottom - theme.gap * 2)
        ),
        "right": _Split(beside, True, width - extent(beside).right - theme.gap * 3, most),
    }
    if options.legend != "auto":
        return _workable([splits[options.legend]])[0]
    if extent(beside).bottom > spare:
        del splits["right"]
    # Keys at the side cost no height, so they win unless they make the map much smaller.
    favour = 1 if page.height else 1.12
    return max(
        _workable(list(splits.values())),
        key=lambda split: frame_size(scope, split.width, split.height)[1] * favour**split.is_beside,
    )


def _workable(splits: list[_Split]) -> list[_Split]:
    if roomy := [split for split in splits if min(split.width, split.height) >= _LEAST_SIDE]:
        return roomy
    raise Refusal(
        "The title and the keys leave no room for the map at this size.",
        field="map",
        suggestion="Make the figure larger, shorten its text, or leave map.legend out.",
    )


def _gutters(scope: Scope, theme: Theme) -> tuple[float, float, float, float]:
    """Left, above, right and below."""
    line = theme.small.size + theme.gap
    if scope.projection.rim is not None:
        side = typeset(write_longitude(-120), theme.small).width + theme.gap
        return side, line, side, line
    degrees = max(scope.bounds.height, scope.bounds.width * 0.3) / 111_000
    step = step_for(degrees, 6)
    sample = write_latitude(80 + (step if step < 1 else 0))
    return typeset(sample, theme.small).width + theme.gap, 0, 0, line
