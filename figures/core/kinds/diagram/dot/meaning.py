"""What DOT's attributes mean for the drawing. Those that are not used are listed."""

import re
from dataclasses import replace
from typing import cast

from figures.core.graphics.color import Color
from figures.core.kinds.diagram.dot.colors import read_color
from figures.core.kinds.diagram.dot.labels import read_label, read_record
from figures.core.kinds.diagram.dot.syntax import Attributes, Dot, Link, Scope, Value
from figures.core.kinds.diagram.graph import (
    Direction,
    Edge,
    Graph,
    Group,
    Head,
    Node,
    Rank,
    Routing,
    Style,
)
from figures.core.kinds.diagram.labels import Stack
from figures.core.kinds.diagram.scanner import Scanner
from figures.core.kinds.diagram.shape_names import SHAPES
from figures.core.tables.caveats import Caveat

ENGINES = ("dot", "neato", "fdp", "sfdp", "circo", "twopi")
FILLED = Color(0.9, 0.9, 0.9)
_ROUTINGS: dict[str, Routing] = {
    "ortho": "elbows",
    **dict.fromkeys(("true", "spline", "curved"), "curves"),
    **dict.fromkeys(("false", "line"), "lines"),
}
_HEADS: dict[str, Head] = {
    **dict.fromkeys(("normal", "vee", "open"), "arrow"),
    **dict.fromkeys(("empty", "onormal"), "open"),
    "inv": "inverted",
    "crow": "crow",
    "dot": "circle",
    "odot": "ring",
    "tee": "bar",
    "diamond": "diamond",
    **dict.fromkeys(("odiamond", "ediamond"), "open-diamond"),
    "box": "box",
}
_HEAD = re.compile(rf"(?:none)*(?:[lr]|half)?({'|'.join(_HEADS)}|none)(?:\1|none)*")
# We draw some values of these, so a note has to say which value was left out.
_KNOWN_BY_NAME = re.compile("^(?:shape|style|layout)$|color")


def read_dot(scanner: Scanner) -> Graph:
    return _Meaning(Dot(scanner)).graph


def _without_repeats(dot: Dot) -> list[Link]:
    """In a strict graph, an edge that is written again only adds to the first's attributes."""
    merged: dict[object, Link] = {}
    for link in dot.edges:
        ends = (link.source, link.target)
        key = ends if dot.is_directed else frozenset(ends)
        merged[key] = link._replace(attributes=merged.get(key, link).attributes | link.attributes)
    return list(merged.values())


class _Attributes:
    """Hands out a thing's attributes, and lists as left out those that nobody asked for."""

    def __init__(self, attributes: Attributes, scanner: Scanner, **names: str) -> None:
        self.left, self.scanner, self.names = dict(attributes), scanner, names
        self.styles = set(re.findall(r"[a-z]+", self.peek("style")))

    def peek(self, name: str) -> str:
        return self.left[name].text.strip().lower() if name in self.left else ""

    def text(self, name: str) -> str:
        return self.left.pop(name, Value("", 0)).text.strip()

    def accept(self, *names: str) -> None:
        """These have had their effect, and are not to be listed."""
        for name in names:
            self.left.pop(name, None)

    def choice(self, name: str, *known: str) -> str:
        return self.text(name).lower() if self.peek(name) in {"", *known} else ""

    def number(self, name: str, default: float, most: float) -> float:
        is_number = re.fullmatch(r"\d*\.?\d+|\d+\.", self.peek(name))
        return min(float(self.text(name)), most) if is_number else default

    def label(self, name: str) -> Stack:
        return read_label(self.left.pop(name, None), self.names, self.scanner)

    def color(self, name: str) -> Color | None:
        first, *others = re.split("[:;]", self.peek(name))
        color = read_color(first, self.peek("colorscheme")) if first else None
        if color and not others:
            del self.left[name]
        return color

    def head(self, name: str) -> Head | None:
        """A head says what an edge means, so one that we cannot draw is refused."""
        written = self.left.pop(name, Value("", 0))
        # `none` before a shape leaves a gap, `l` and `r` draw half of it, and a repeat doubles it.
        found = _HEAD.fullmatch(written.text.strip().lower() or "normal")
        if found is None:
            raise self.scanner.refusal(
                f"the arrowhead `{written.text[:40]}` cannot be drawn",
                f"Use one of {', '.join(_HEADS)} or none.",
                written.line,
            )
        if found[0] not in {"none", *_HEADS}:
            self.scanner.skip(f"the finer points of `{name}={found[0]}`", written.line)
        return _HEADS.get(found[1])

    def style(self) -> Style:
        styles = self.styles
        if styles <= {"filled", "rounded", "solid", "dashed", "dotted", "bold", "invis"}:
            self.accept("style")
        stroke, fill = self.color("color"), self.color("fillcolor")
        return Style(
            fill=(fill or stroke or FILLED) if "filled" in styles else None,
            stroke=self.color("pencolor") or stroke,
            ink=self.color("fontcolor"),
            dash="dashed" if "dashed" in styles else "dotted" if "dotted" in styles else None,
            heavy=self.number("penwidth", 1, 99) >= 2 or "bold" in styles,
            hidden=bool(styles & {"invis", "invisible"}),
        )

    def finish(self) -> None:
        for name, value in self.left.items():
            if name in {"image", "shapefile"} and value.text:
                raise self.scanner.refusal(
                    f"`{name}` names a file, and a diagram reads none",
                    "Take it out, or set the picture beside the diagram as a panel.",
                    value.line,
                )
            if value.text and name not in {"colorscheme", "compound"}:
                shown = f"{name}={value.text}" if _KNOWN_BY_NAME.search(name) else name
                self.scanner.skip(f"`{shown}`", value.line)


class _Meaning:
    def __init__(self, dot: Dot) -> None:
        self.dot, self.scanner, self.graph = dot, dot.scanner, Graph()
        self.owners: dict[str, str] = {}
        self._read_root()
        for scope in dot.subgraphs.values():
            self._read_subgraph(scope)
        for name, attributes in dot.nodes.items():
            self.graph.put(self._node(name, attributes))
        for edge in _without_repeats(dot) if dot.is_strict else dot.edges:
            self.graph.link(self._edge(*edge))
        if dot.has_fields_as_ends:
            text = "Links to a part of a box are drawn to the whole box"
            self.graph.caveats.append(Caveat("replaced", text))

    def _read_root(self) -> None:
        graph, root = self.graph, self.dot.root
        own = _Attributes(root.attributes, self.scanner, G=root.name)
        direction = own.choice("rankdir", "tb", "bt", "lr", "rl") or "tb"
        graph.direction = cast(Direction, direction.upper())
        graph.title = own.label("label")
        graph.engine = own.choice("layout", *ENGINES) or "dot"
        graph.routing = _ROUTINGS.get(own.choice("splines", *_ROUTINGS), "auto")
        own.finish()

    def _read_subgraph(self, scope: Scope) -> None:
        inherited = self.dot.root.attributes
        attributes = {
            name: value
            for name, value in scope.attributes.items()
            if value is not inherited.get(name) or name in {"style", "color", "fillcolor"}
        }
        own = _Attributes(attributes, self.scanner, G=scope.name)
        if kind := own.choice("rank", "same", "min", "max", "source", "sink"):
            self.graph.ranks.append(Rank(kind, tuple(scope.members)))
        if own.choice("cluster", "true") or scope.name.lower().startswith("cluster"):
            outer = (self._group_id(each.name) for each in scope.outwards()[1:-1])
            parent = next((name for name in outer if name in self.graph.groups), None)
            name, paper, style = self._group_id(scope.name), own.color("bgcolor"), own.style()
            style = replace(style, fill=style.fill or paper)
            self.graph.put_group(Group(name, own.label("label"), parent, style))
            for member in scope.members:
                if self.owners.get(member) == parent:
                    self.owners[member] = name
        elif own.peek("label"):
            self.graph.notes.append(
                f"The label on line {own.left.pop('label').line} is not drawn, as in Graphviz. "
                "To show it, start its subgraph's name with `cluster`."
            )
        own.finish()

    def _group_id(self, name: str) -> str:
        return f"subgraph {name}" if name in self.dot.nodes else name

    def _node(self, name: str, attributes: Attributes) -> Node:
        own = _Attributes(attributes, self.scanner, N=name, G=self.dot.root.name)
        written = own.choice("shape", *SHAPES)
        shape = SHAPES.get(written, "box" if own.peek("shape") else "ellipse")
        if written.endswith("record") and not own.left["label"].is_html:
            across = self.graph.direction in {"TB", "BT"}
            label = read_record(own.left.pop("label"), own.names, self.scanner, across=across)
        else:
            label = own.label("label")
        label = Stack() if shape == "point" else label
        if beside := own.label("xlabel"):
            label = Stack((label, beside)) if label else beside
        style = own.style()
        is_tiny = re.fullmatch(r"0?\.0\d*|0\.?", own.peek("width"))
        if not label and (shape == "text" or is_tiny):
            shape, style = "point", replace(style, hidden=True)
            own.accept("width", "height")
        if shape == "text" and (label.ruled or style.fill):
            shape = "box"
        if shape == "box" and "rounded" in own.styles:
            shape = "rounded"
        # A second ring marks a final state.
        if shape in {"circle", "ellipse"} and own.choice("peripheries", "2"):
            shape = "double-circle"
        node = Node(name, label, shape, style, self.owners.get(name), own.text("group"))
        own.finish()
        return node

    def _edge(self, source: str, target: str, attributes: Attributes, line: int) -> Edge:
        whole = f"{source}{'->' if self.dot.is_directed else '--'}{target}"
        own = _Attributes(attributes, self.scanner, T=source, H=target, E=whole)
        way = own.choice("dir", "forward", "back", "both", "none")
        way = way or ("forward" if self.dot.is_directed else "none")
        head = own.head("arrowhead") if way in {"forward", "both"} else None
        tail = own.head("arrowtail") if way in {"back", "both"} else None
        own.accept("arrowhead", "arrowtail")
        edge = Edge(
            self._end(source, own.text("ltail"), target),
            self._end(target, own.text("lhead"), source),
            Stack((*own.label("label").parts, *own.label("xlabel").parts)),
            head,
            tail,
            own.style(),
            length=int(own.number("minlen", 1, 10)),
            weight=int(own.number("weight", 1, 1000)),
            ranks=own.text("constraint").lower() not in {"false", "no", "0"},
            head_label=own.label("headlabel"),
            tail_label=own.label("taillabel"),
            line=line,
        )
        own.finish()
        if edge.style.hidden:
            return replace(edge, label=Stack(), head_label=Stack(), tail_label=Stack())
        return edge

    def _end(self, node: str, cluster: str, other: str) -> str:
        """`lhead` and `ltail` move an end to the frame of a cluster that holds only that end."""
        group = self._group_id(cluster)
        is_valid = group in self.graph.around(node) and group not in self.graph.around(other)
        return group if is_valid else node
