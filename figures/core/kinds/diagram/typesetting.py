"""A label set in lines and cells: measured once, then written at any size."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache

from figures.core.graphics.geometry import Box
from figures.core.graphics.text.typeset import Anchor, Block, Label, Run, TextStyle, typeset
from figures.core.kinds.diagram.curves import Point
from figures.core.kinds.diagram.labels import BULLET, DASH, Paragraph, Stack

EM = 10.0
"""The type size at which everything is measured and laid out."""
PAD_X, PAD_Y = 5.5, 4.5
_INDENTS = {"": 0.0, BULLET: 7.0, DASH: 15.5}
MARK_GAP = 3.2
PARAGRAPH_GAP = 3.4


@dataclass(frozen=True)
class Lines:
    block: Block
    align: Anchor


@dataclass(frozen=True)
class Passage:
    """Lines, and the room that they have."""

    lines: Lines
    box: Box


@dataclass(frozen=True)
class Rule:
    """The line between two cells."""

    start: Point
    end: Point


@dataclass(frozen=True)
class Setting:
    """A paragraph's lines, or parts that stand in a column or, with `across`, in a row."""

    width: float = 0
    height: float = 0
    lines: Lines | None = None
    parts: tuple["Setting", ...] = ()
    across: bool = False
    ruled: bool = False
    padded: bool = False

    def placed(self, box: Box) -> Iterator[Passage | Rule]:
        if self.padded:
            box = Box(box.left + PAD_X, box.top + PAD_Y, box.right - PAD_X, box.bottom - PAD_Y)
        if self.lines:
            yield Passage(self.lines, box)
        lengths = [part.width if self.across else part.height for part in self.parts]
        spare = (box.width if self.across else box.height) - sum(lengths)
        at = box.left if self.across else box.top
        if self.ruled or self.across:
            gap, extra = 0.0, spare / max(len(lengths), 1)
        else:
            gap, extra = PARAGRAPH_GAP, 0.0
            at += (spare - gap * (len(lengths) - 1)) / 2
        for place, (part, length) in enumerate(zip(self.parts, lengths, strict=True)):
            end = at + length + extra
            if self.across:
                cell = replace(box, left=at, right=end)
            else:
                cell = replace(box, top=at, bottom=end)
            if self.ruled and place:
                far_end = (at, box.bottom) if self.across else (box.right, at)
                yield Rule((cell.left, cell.top), far_end)
            yield from part.placed(cell)
            at = end + gap


class Setter:
    """Sets labels at the size `EM`, and remembers them, since a fit tries many widths."""

    def __init__(self, style: TextStyle) -> None:
        # Scripts are measured at full size, which is what they have in the smallest legal type.
        self.style = replace(style, size=EM, smallest=EM)
        self._whole: dict[tuple[str, bool], Block] = {}
        self._wrapped: dict[tuple[str, bool, float], Block] = {}

    def set(self, label: Stack | Paragraph, wrap: float) -> Setting:
        if isinstance(label, Paragraph):
            return self._paragraph(label, wrap)
        share = max(wrap / len(label.parts), 6 * EM) if label.across and label.parts else wrap
        parts = [self.set(part, min(share, wrap)) for part in label.parts]
        if label.ruled or label.across:
            parts = [part if part.ruled else _padded(part) for part in parts]
        parts = parts if label.across else _in_columns(parts)
        widths, heights = [p.width for p in parts] or [0], [p.height for p in parts] or [0]
        if label.across:
            return Setting(sum(widths), max(heights), None, tuple(parts), True, label.ruled)
        gaps = 0 if label.ruled else PARAGRAPH_GAP * (len(heights) - 1)
        return Setting(max(widths), sum(heights) + gaps, None, tuple(parts), False, label.ruled)

    def _paragraph(self, paragraph: Paragraph, wrap: float) -> Setting:
        indent = _INDENTS[paragraph.mark]
        blocks = [
            self._line(text, paragraph.bold, wrap - indent) for text in paragraph.text.split("\n")
        ]
        block = Block([line for each in blocks for line in each.lines], blocks[0].style)
        words = Setting(block.width, block.height, Lines(block, paragraph.align))
        if not paragraph.mark:
            return words
        bullet = Lines(self._line(paragraph.mark, False, wrap), "start")
        return _Item(block.width + indent, block.height, bullet, (words,))

    def _line(self, text: str, bold: bool, wrap: float) -> Block:
        style = replace(self.style, bold=bold)
        if (text, bold) not in self._whole:
            self._whole[text, bold] = typeset(text, style)
        if self._whole[text, bold].width <= wrap:
            return self._whole[text, bold]
        if (text, bold, wrap) not in self._wrapped:
            self._wrapped[text, bold, wrap] = typeset(text, style, wrap, whole_quantities=True)
        return self._wrapped[text, bold, wrap]


class _Item(Setting):
    """Its lines are the bullet, and its one part hangs beside that."""

    def placed(self, box: Box) -> Iterator[Passage | Rule]:
        assert self.lines
        mark, left = self.lines.block, box.left + self.width - self.parts[0].width
        bullet = Box(left - MARK_GAP - mark.width, box.top, left, box.top + mark.height)
        yield Passage(self.lines, bullet)
        yield from self.parts[0].placed(replace(box, left=left))


def _padded(setting: Setting) -> Setting:
    size = setting.width + 2 * PAD_X, setting.height + 2 * PAD_Y
    return Setting(*size, parts=(setting,), padded=True)


def _in_columns(rows: list[Setting]) -> list[Setting]:
    """Rows with equally many cells share the widths of their columns."""

    @cache
    def widths_of(cells: int) -> list[float]:
        alike = [each.parts for each in rows if each.across and len(each.parts) == cells]
        return [max(cell.width for cell in column) for column in zip(*alike, strict=True)]

    def aligned(row: Setting) -> Setting:
        widths = widths_of(len(row.parts))
        cells = tuple(replace(c, width=w) for c, w in zip(row.parts, widths, strict=True))
        return replace(row, parts=cells, width=sum(widths))

    return [aligned(row) if row.across else row for row in rows]


def as_label(lines: Lines, box: Box, style: TextStyle, role: str, *, turned: bool) -> Label:
    """The lines at the size of `style`, in a box on the page."""

    def resized(run: Run) -> Run:
        size = style.script_size if run.rise else style.size
        rise = run.rise * style.size / EM
        return replace(run, size=size, rise=rise, width=run.width * size / run.size)

    runs = [[resized(run) for run in line] for line in lines.block.lines]
    block = Block(runs, replace(style, bold=lines.block.style.bold))
    x, y = box.center
    if turned:
        return Label(block, role, x - block.height / 2, y, "middle", angle=90)
    x = {"start": box.left, "middle": x, "end": box.right}[lines.align]
    return Label(block, role, x, y - block.height / 2, lines.align)
