"""Walks a stranger's SVG in painting order."""

from dataclasses import replace
from itertools import groupby

import numpy as np
from matplotlib.path import Path

from figures.core.arrays import Floats
from figures.core.graphics.geometry import Box
from figures.core.scene import syntax
from figures.core.scene.foreign import lettering, outlines, painting
from figures.core.scene.foreign.clips import clipped
from figures.core.scene.foreign.css import Declarations
from figures.core.scene.foreign.document import Document, Node, Unread, link_of, name_of
from figures.core.scene.foreign.images import read_image
from figures.core.scene.foreign.style import Style, fitting, shift, view_box
from figures.core.scene.foreign.text import read_text
from figures.core.scene.model import Element, OutlinedText, Scene, Shape
from figures.core.scene.syntax import POINTS_PER_PIXEL
from proofplate import limits
from proofplate.errors import Refusal

SIDE_POINTS = (1, 100_000)
EFFECTS = {"filter": "a filter", "mask": "a mask", "mix-blend-mode": "a blend mode"}
_SIDES = ("width", "height")
_TEXT_ELSEWHERE = {"foreignObject": "text set in HTML", "flowRoot": "Inkscape's flowed text"}
_DRAWN = syntax.SHAPES | {"svg", "g", "a", "switch", "use", "text", "image", *_TEXT_ELSEWHERE}


def read_foreign_svg(content: bytes) -> Scene:
    """Refuses a file that is damaged, or that would cost too much to read."""
    try:
        with np.errstate(all="ignore"):
            return _Reader(Document(content)).read()
    except RecursionError:
        raise Refusal("The SVG is nested too deeply.", code="limit_exceeded") from None


class _Reader:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.elements: list[Element] = []
        self.outlined: list[OutlinedText] = []
        self._open: list[Node] = []
        self._glyphs: list[lettering.Glyph] | None = None
        self._origin: Floats | None = None
        self._paths: dict[Node, Path | None] = {}

    def read(self) -> Scene:
        own = self.document.sheets.properties(self.document.root)
        view, size = view_box(own), _stated_size(own)
        style = Style(shift(0, 0, (POINTS_PER_PIXEL,) * 2), size or (300, 150))
        if view and size:
            style = style.moved(fitting(view, Box(0, 0, *size), own))
            style = replace(style, viewport=(view.width, view.height))
        self.visit(self.document.root, style)
        if size:
            page = Box(0, 0, size[0] * POINTS_PER_PIXEL, size[1] * POINTS_PER_PIXEL)
        else:
            ink = Box.union([Box(0, 0, 0, 0), *(element.box for element in self.elements)])
            page = Box(0, 0, ink.right, ink.bottom)
        if not all(SIDE_POINTS[0] <= side <= SIDE_POINTS[1] for side in (page.width, page.height)):
            raise Refusal(
                "The SVG has no usable size.", suggestion="Give it a width, a height and a viewBox."
            )
        return Scene(page, self.elements, list(self.document.unread), self.outlined)

    def visit(self, node: Node, outer: Style, used_by: Declarations | None = None) -> None:
        self.document.spend("elements")
        name = name_of(node)
        if name not in _DRAWN and not (name == "symbol" and used_by is not None):
            return
        if node in self._open:
            raise Refusal("The SVG is damaged: an element holds a copy of itself.")
        self._open.append(node)
        limits.NESTING_DEPTH.enforce(len(self._open), "The SVG")
        try:
            own = self.document.sheets.properties(node)
            if own.get("display") != "none":
                sized = {key: value for key, value in (used_by or {}).items() if key in _SIDES}
                own |= sized if name in {"svg", "symbol"} else {}
                self._draw(node, own, self._styled(node, own, outer))
        except Unread as feature:
            self.document.note(str(feature))
        except (ValueError, ArithmeticError):
            self.document.note(f"a damaged <{name}>")
        finally:
            self._open.pop()

    def _styled(self, node: Node, own: Declarations, outer: Style) -> Style:
        style = outer.within(own)
        for effect, feature in EFFECTS.items():
            if own.get(effect, "none") not in {"none", "normal", ""}:
                self.document.note(feature)
        if own.get("clip-path", "").startswith("url("):
            return clipped(
                self.document, own["clip-path"], style, lambda: self._extent(node, own, style)
            )
        return style

    def _extent(self, node: Node, own: Declarations, style: Style) -> Box:
        name = "rect" if name_of(node) == "image" else name_of(node)
        if name not in syntax.SHAPES or (path := outlines.outline(name, own, style)) is None:
            raise Unread("a clip path that is measured against a group")
        return outlines.bounds(path)

    def _draw(self, node: Node, own: Declarations, style: Style) -> None:
        if self._glyphs is None and (kind := lettering.kind_of(node, own)):
            self._draw_lettering(kind, node, own, style)
            return
        match name := name_of(node):
            case "svg" | "symbol" if node is not self.document.root:
                self._children(node, _in_viewport(own, style))
            case "svg" | "g" | "a":
                self._children(node, style)
            case "switch":
                for child in [child for child in node if _is_chosen(child)][:1]:
                    self.visit(child, style)
            case "use":
                if (target := self.document.target(link_of(node) or "#")) is not None:
                    style = style.moved(shift(*style.pair(own, "x", "y")))
                    self._origin = style.matrix
                    self.visit(target, style, own)
            case "text":
                self.elements += filter(None, [read_text(self.document, node, own, style)])
            case "image":
                self.elements += filter(None, [read_image(self.document, node, own, style)])
            case "foreignObject" | "flowRoot":
                if "".join(node.itertext()).strip():
                    raise Unread(_TEXT_ELSEWHERE[name])
            case _:
                self._shape(node, own, style)

    def _draw_lettering(self, kind: str, node: Node, own: Declarations, style: Style) -> None:
        self._glyphs, self._origin = [], None
        try:
            self._draw(node, own, replace(style, role=lettering.ROLE))
            self.outlined += lettering.outlined_texts(kind, node, style, self._glyphs)
        finally:
            self._glyphs = None

    def _children(self, node: Node, style: Style) -> None:
        for stamp, group in groupby(node, self._stamp):
            children = list(group)
            if not (stamp and len(children) > 1 and self._stamped(children, style)):
                for child in children:
                    self.visit(child, style)

    def _stamp(self, node: Node) -> Declarations | None:
        """What copies of one marker have in common: all but their place."""
        if self._glyphs is not None or name_of(node) != "use":
            return None
        own = self.document.sheets.properties(node)
        return {name: value for name, value in own.items() if name not in {"x", "y"}}

    def _stamped(self, uses: list[Node], outer: Style) -> bool:
        """Read the markers of a scatter plot as one shape with copies, if they are that simple."""
        try:
            target = self.document.target(link_of(uses[0]))
            if target is None or name_of(target) not in syntax.SHAPES:
                return False
            own, drawn = (self.document.sheets.properties(node) for node in (uses[0], target))
            style = outer.within(own)
            if "clip-path" in own | drawn or not painting.is_plain(style.within(drawn)):
                return False
            places = [[float(use.get(axis, 0)) for axis in "xy"] for use in uses]
            copies = outlines.placed(style.matrix, places)
        except ValueError:
            return False
        self.document.spend("elements", len(uses))
        count = len(self.elements)
        self.visit(uses[0], outer)
        if len(self.elements) > count and isinstance(shape := self.elements[-1], Shape):
            self.document.spend("points", len(shape.path) * len(uses) // 4)
            path = outlines.moved(shape.path, shift(*-copies[0]))
            self.elements[-1] = replace(shape, path=path, copies=copies)
        return True

    def _shape(self, node: Node, own: Declarations, style: Style) -> None:
        if node not in self._paths:
            self.document.spend("points", len(own.get("d", own.get("points", ""))) // 20)
            self._paths[node] = outlines.outline(name_of(node), own, style)
        path = self._paths[node]
        if path is None or not style.is_visible or not style.scale:
            return
        self.document.spend("points", len(path))
        if name_of(node) == "line":
            style = style.within({"fill": "none"})
        painting.draw_pattern(self.document, path, style, self.visit)
        if shape := painting.painted(self.document, path, own, style):
            self.elements.append(shape)
            if self._glyphs is not None:
                self._glyphs.append((shape, style.matrix if self._origin is None else self._origin))
        painting.draw_markers(self.document, path, style, self.visit)


def _stated_size(own: Declarations) -> tuple[float, float] | None:
    """In pixels. A side that is missing, or a percentage, follows from the viewBox."""
    try:
        width, height = Style(syntax.IDENTITY, (0, 0)).pair(own, *_SIDES).tolist()
    except ValueError:
        width = height = 0
    if view := view_box(own):
        width = width or height * view.width / view.height or view.width
        height = height or width * view.height / view.width
    return (width, height) if width and height else None


def _in_viewport(own: Declarations, style: Style) -> Style:
    corner = style.pair(own, "x", "y")
    port = Box(*corner, *(corner + style.pair(own, *_SIDES, "100%")))
    if own.get("overflow") not in {"visible", "auto"}:
        style = style.clipped(Box.around(outlines.placed(style.matrix, port.corners)))
    view = view_box(own) or Box(0, 0, port.width, port.height)
    return replace(style.moved(fitting(view, port, own)), viewport=(view.width, view.height))


def _is_chosen(node: Node) -> bool:
    """Whether a `<switch>` may take this branch. What we cannot draw usually has a fallback."""
    is_english = "en" in node.get("systemLanguage", "en")
    is_drawn = name_of(node) in _DRAWN - set(_TEXT_ELSEWHERE)
    return is_drawn and is_english and not node.get("requiredExtensions")
