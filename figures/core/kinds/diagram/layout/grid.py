"""Lays out a diagram whose nodes have cells: a template, or a chain folded into rows."""

from figures.core.graphics.geometry import Box
from figures.core.kinds.diagram.curves import Point, through
from figures.core.kinds.diagram.graph import Cell, Edge, Graph
from figures.core.kinds.diagram.layout.placement import Placement, Texts
from figures.core.kinds.diagram.shapes import size_of
from figures.core.kinds.diagram.typesetting import EM, PAD_X, Setter

COLUMN_GAP, ROW_GAP, FORK_GAP = 14.0, 14.0, 22.0
PHASE_WIDTH, PHASE_GAP = 17.0, 6.0
WIDEST_COLUMN = 23 * EM


def lay_out_grid(graph: Graph, setter: Setter, width: float) -> tuple[Placement, float]:
    """At most `width` wide, unless a word is too long for its box; and the width of a column."""
    cells = {name: node.cell for name, node in graph.nodes.items() if node.cell}
    phases = {name: cell for name, cell in cells.items() if graph.nodes[name].is_phase}
    steps = {name: cell for name, cell in cells.items() if name not in phases}
    room = width - (PHASE_WIDTH + PHASE_GAP) * bool(phases) + COLUMN_GAP
    pitch = min(room / max(cell.right for cell in steps.values()), WIDEST_COLUMN + COLUMN_GAP)

    settings, sizes = {}, {}
    for name, cell in cells.items():
        node, wrap = graph.nodes[name], (cell.right - cell.left) * pitch - COLUMN_GAP - 2 * PAD_X
        settings[name] = setter.set(node.label, max(wrap, 6 * EM) if name in steps else 30 * EM)
        sizes[name] = size_of(node, settings[name])
    pitch = max(pitch, *((sizes[k][0] + COLUMN_GAP) / (c.right - c.left) for k, c in steps.items()))

    heights = dict.fromkeys(sorted({cell.row for cell in steps.values()}), 0.0)
    for name, cell in steps.items():
        heights[cell.row] = max(heights[cell.row], sizes[name][1])
    tallest = dict(heights)
    for name, cell in phases.items():
        rows = _rows(cell, heights)
        lack = sizes[name][0] - sum(heights[row] + ROW_GAP for row in rows) + ROW_GAP
        heights |= {row: heights[row] + max(lack, 0) / len(rows) for row in rows}
    tops = _tops(graph, steps, heights)

    placement = Placement(Texts(settings, {}, {}))
    for name, cell in steps.items():
        # Boxes side by side take one height, unless one would be mostly empty.
        is_short = sizes[name][1] < tallest[cell.row] / 2
        inset = (heights[cell.row] - (sizes[name][1] if is_short else tallest[cell.row])) / 2
        top, bottom = tops[cell.row] + inset, tops[cell.row] + heights[cell.row] - inset
        placement.boxes[name] = Box(cell.left * pitch, top, cell.right * pitch - COLUMN_GAP, bottom)
    for name, cell in phases.items():
        rows = _rows(cell, heights)
        top, bottom = tops[rows[0]], tops[rows[-1]] + heights[rows[-1]]
        placement.boxes[name] = Box(-PHASE_GAP - PHASE_WIDTH, top, -PHASE_GAP, bottom)
    for index, edge in enumerate(graph.edges):
        placement.routes[index] = through(_corners(edge, placement))
    return placement, pitch - COLUMN_GAP


def _rows(phase: Cell, heights: dict[int, float]) -> list[int]:
    return [row for row in heights if phase.row <= row <= (phase.last_row or 0)]


def _tops(graph: Graph, steps: dict[str, Cell], heights: dict[int, float]) -> dict[int, float]:
    gaps = dict.fromkeys(heights, PHASE_GAP)
    for edge in graph.edges:
        source, target = steps[edge.source], steps[edge.target]
        source, target = sorted((source, target), key=lambda cell: cell.row)
        forks = source.row < target.row and source.left != target.left and not edge.aside
        gaps[target.row] = max(
            gaps[target.row], FORK_GAP if forks else ROW_GAP * (source.row < target.row)
        )
    tops, y = {}, 0.0
    for row, height in heights.items():
        tops[row] = y + gaps[row]
        y = tops[row] + height
    return tops


def _corners(edge: Edge, placement: Placement) -> list[Point]:
    source, target = placement.boxes[edge.source], placement.boxes[edge.target]
    (x1, y1), (x2, y2) = source.center, target.center
    if abs(x1 - x2) < 0.01 or abs(y1 - y2) < 0.01:
        return [(x1, y1), (x2, y2)]
    if edge.aside:
        return [(x1, y1), (x1, y2), (x2, y2)]
    bar = target.top - FORK_GAP * 0.6
    return [(x1, y1), (x1, bar), (x2, bar), (x2, y2)]
