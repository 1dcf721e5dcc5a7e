"""Writes a laid-out diagram as SVG. `data-series` is a thing's place in the graph's list."""

from dataclasses import dataclass, replace

import numpy as np
from matplotlib.path import Path

from figures.core.graphics.color import WHITE, Color, ink_for
from figures.core.graphics.geometry import POINTS_PER_MM, Box
from figures.core.graphics.page import Page
from figures.core.graphics.svg.writer import Paint, SvgWriter, Tag
from figures.core.graphics.text.typeset import Block, Label, typeset
from figures.core.kinds.diagram import shapes
from figures.core.kinds.diagram.curves import as_path, avoiding, backwards
from figures.core.kinds.diagram.graph import Edge, Graph, Group, Node, Style
from figures.core.kinds.diagram.heads import HEADS, with_head
from figures.core.kinds.diagram.layout.candidates import Room
from figures.core.kinds.diagram.layout.fit import Fit, Size, fit
from figures.core.kinds.diagram.typesetting import EM, Passage, Setter, Setting, as_label
from figures.core.qa.checks.text_contrast import LEAST_RATIO
from figures.core.spec.normalised import Spec
from figures.core.spec.request import Dimensions

MARGIN = 3.0
MOST_GROWTH = 1.75
LEAST_HEIGHT = 15 * POINTS_PER_MM
_DASHES = {None: (), "dashed": (3.5, 2.5), "dotted": (1, 1.8)}


@dataclass(frozen=True)
class Drawn:
    svg: bytes
    needs: list[Size]
    """Pages, in points, that would hold it in the smallest legal type."""
    notes: list[str]


def draw_diagram(graph: Graph, spec: Spec, page: Page) -> Drawn:
    fixed = fixed_height(spec, page)

    def titled(size: float) -> tuple[Block, float, Room]:
        """The title in type of this size, the height that it takes, and the room left under it."""
        style = replace(page.text(bold=True), size=size)
        title = typeset(graph.title.markup, style, page.width - 2 * MARGIN)
        heading = title.height + size if graph.title else 0
        height = max((fixed or page.max_height) - 2 * MARGIN - heading, 1)
        smallest = min(page.journal.text_pt[0], size)
        return title, heading, Room(page.width - 2 * MARGIN, height, size, smallest)

    title, heading, room = titled(page.text().size)
    fitted = fit(
        graph,
        Setter(page.text()),
        room,
        spacing=spec.look.diagram.spacing,
        keeps_direction=bool(spec.diagram and spec.diagram.direction),
    )
    if _is_a_canvas(spec, page):
        size = titled(room.largest * MOST_GROWTH)[2].size_for(fitted.placement)
        if size > room.largest:
            fitted, (title, heading, _) = replace(fitted, size=size), titled(size)
    extra = 2 * MARGIN + heading
    used = fitted.placement.bounds.height * fitted.size / EM + extra
    height = fixed or max(used, LEAST_HEIGHT)
    top = max(height - used, 0) / 2 + MARGIN

    svg = SvgWriter(page.width, height, page.family, page.paper)
    if graph.title:
        svg.text(Label(title, "title", page.width / 2, top, "middle"))
    _Painter(svg, graph, fitted, spec, page, top + heading).paint()
    notes = list(fitted.notes)
    if fitted.placement.gaps:
        notes.append("A line is interrupted where it passes behind a label.")
    needs = [(across + 2 * MARGIN, down + extra) for across, down in fitted.needs]
    return Drawn(svg.finish(title=graph.title.plain, description=spec.caption), needs, notes)


def fixed_height(spec: Spec, page: Page) -> float | None:
    """A page that is 1200 pixels tall only because nobody asked for a size follows the drawing."""
    is_default = _is_as_tall(page, Dimensions()) and not (spec.dimensions or spec.height_mm)
    return None if is_default else page.height


def _is_a_canvas(spec: Spec, page: Page) -> bool:
    """A whole picture of a size in pixels, which the diagram may grow to fill. A panel is none."""
    is_free = not (spec.journal or spec.column or spec.look.font_size)
    return is_free and spec.dimensions is not None and _is_as_tall(page, spec.dimensions)


def _is_as_tall(page: Page, pixels: Dimensions) -> bool:
    return abs((page.height or 0) - pixels.height / pixels.dpi * 72) < 0.01


class _Painter:
    def __init__(
        self, svg: SvgWriter, graph: Graph, fitted: Fit, spec: Spec, page: Page, top: float
    ) -> None:
        self.svg, self.graph, self.page, self.placement = svg, graph, page, fitted.placement
        self.size, self.scale = fitted.size, fitted.size / EM
        self.plain_ink = spec.look.diagram.plain_ink
        bounds = self.placement.bounds
        self.origin = (
            np.array([page.width / 2, top]) - np.array([bounds.center[0], bounds.top]) * self.scale
        )
        self.paper = page.paper.over(WHITE)
        self.painted: list[tuple[Box, Color]] = []

    def paint(self) -> None:
        graph, placement = self.graph, self.placement
        groups = sorted(
            enumerate(graph.groups.values()), key=lambda g: len([*graph.around(g[1].id)])
        )
        with self.svg.group("groups"):
            for index, group in groups:
                if not group.style.hidden:
                    self._group(index, group)
        with self.svg.group("nodes"):
            for index, node in enumerate(graph.nodes.values()):
                if not node.style.hidden:
                    self._node(index, node)
        with self.svg.group("edge-labels"):
            for (index, part), box in sorted(placement.labels.items()):
                text, style = placement.texts.edges[index, part], graph.edges[index].style
                self._text(text, box, "edge-label", style, self._under(box))
        with self.svg.group("edges"):
            for index in sorted(placement.routes):
                self._edge(index, graph.edges[index])

    def _under(self, box: Box) -> Color:
        middle = Box.at(*box.center, 0)
        return next(
            (c for frame, c in reversed(self.painted) if frame.contains(middle)), self.paper
        )

    def _group(self, index: int, group: Group) -> None:
        frame, style = self.placement.boxes[group.id], group.style
        under = self._under(frame)
        fill = style.fill or self.page.ink.faded(0.04).over(under)
        paint = self._paint(style, fill, self.page.ink.faded(0.4).over(under))
        self._path(shapes.outline("frame", frame), paint, _role_for("group", style), index)
        self.painted.append((frame, fill.over(under)))
        title = self.placement.texts.titles[group.id]
        self._text(title, self.placement.titles[group.id], "group-label", style, fill.over(under))

    def _node(self, index: int, node: Node) -> None:
        box, text = self.placement.boxes[node.id], self.placement.texts.nodes[node.id]
        style, under, shape = node.style, self._under(box), node.shape
        fill, stroke = style.fill or self.paper, self.page.ink
        if shape == "point":
            shape, fill = ("stadium", fill) if node.label else (shape, style.fill or stroke)
        if shape == "text":
            fill, style = style.fill or under, replace(style, stroke=under.faded(0))
        paint = self._paint(style, fill, stroke)
        self._path(shapes.outline(shape, box), paint, _role_for("node", style), index)
        rule = replace(paint, fill=None, width=self.page.line_width)
        if detail := shapes.detail(shape, box):
            self._path(detail, rule, "node-detail", index)
        is_turned = node.is_phase
        area = box if is_turned else shapes.text_area(shape, box, text)
        self._text(text, area, "node-label", style, fill.over(under), rule, is_turned=is_turned)

    def _edge(self, index: int, edge: Edge) -> None:
        curve, style = self.placement.routes[index], edge.style
        paint, heads = self._paint(style, None, self.page.ink), []
        for head in (edge.head, edge.tail):
            if head:
                curve, path = with_head(curve, HEADS[head], is_heavy=style.heavy)
                heads.append((path, HEADS[head].is_solid))
            curve = backwards(curve)
        pieces = [curve]
        for gap in self.placement.gaps.get(index, []):
            pieces = [part for piece in pieces for part in avoiding(piece, gap.holds)]
        self._path(as_path(pieces), paint, _role_for("edge", style), index)
        hollow = Paint(stroke=paint.stroke, width=self.page.line_width, join="round")
        for path, is_solid in heads:
            self._path(path, Paint(fill=paint.stroke) if is_solid else hollow, "arrowhead", index)

    def _paint(self, style: Style, fill: Color | None, stroke: Color) -> Paint:
        width = self.page.line_width * (2 if style.heavy else 1)
        dash = [length * self.scale for length in _DASHES[style.dash]]
        return Paint(fill, style.stroke or stroke, width, dash)

    def _path(self, path: Path, paint: Paint, role: str, index: int | None) -> None:
        placed = Path(np.asarray(path.vertices) * self.scale + self.origin, path.codes)
        self.svg.path(placed, paint, Tag(role, index))

    def _text(
        self,
        text: Setting,
        area: Box,
        role: str,
        style: Style,
        under: Color,
        rule: Paint | None = None,
        *,
        is_turned: bool = False,
    ) -> None:
        ink = (style.ink or self.page.ink).over(under)
        if ink.contrast(under) < LEAST_RATIO and (self.plain_ink or not style.ink):
            ink = ink_for(under)
        base = self.page.text()
        look = replace(base, size=self.size, smallest=min(base.smallest, self.size), color=ink)
        for piece in text.placed(area):
            if isinstance(piece, Passage):
                box = Box.around(piece.box.corners * self.scale + self.origin)
                self.svg.text(as_label(piece.lines, box, look, role, turned=is_turned))
            else:
                line = Path([piece.start, piece.end], [Path.MOVETO, Path.LINETO])
                self._path(line, rule or self._paint(Style(), None, ink), "node-detail", None)


def _role_for(role: str, style: Style) -> str:
    """Lines of one role have one weight."""
    return f"heavy-{role}" if style.heavy else role
