"""Reads a flowchart's statements into a Graph."""

import re
from collections import defaultdict
from dataclasses import replace
from itertools import product
from typing import cast

from figures.core.kinds.diagram.graph import Direction, Graph, Group, Node
from figures.core.kinds.diagram.labels import Stack
from figures.core.kinds.diagram.mermaid.styles import Css, read_css, styled
from figures.core.kinds.diagram.mermaid.syntax import (
    NAME,
    read_data,
    read_label,
    read_link,
    read_shape,
)
from figures.core.kinds.diagram.scanner import Scanner
from figures.core.kinds.diagram.shape_names import SHAPES
from proofplate import limits

MOST_CLASSES = 30
_DIRECTIONS = {"TD": "TB", "BR": "TB", "V": "TB", "^": "BT", ">": "LR", "<": "RL"}
_HEADER = re.compile(
    r"(?:flowchart(?:-elk|-v2)?|graph)\b(?![ \t]*[-=\[({&])[ \t]*"
    r"(?:(TB|TD|BT|BR|LR|RL|v)\b|([<>^]))?",
    re.IGNORECASE,
)
_GAP = re.compile(r"(?:[\s;]|%%(?!\{)[^\n]*)*+")
_DIRECTIVE = re.compile(r"%%\{.*?\}%%", re.DOTALL)
_STATEMENT_END = re.compile(r"[ \t]*+(?:[;\n]|\Z|(?=%%|end\b))")
_END = re.compile(r"end(?=[ \t]*+(?:[;\n]|%%|\Z))")
_DIRECTION = re.compile(r"direction[ \t]+(TB|TD|BT|LR|RL)\b")
_SUBGRAPH = re.compile(r'subgraph\b(?![-\[(])[ \t]*+("[^"]*+"|(?:[^\[\n;%]|%(?!%))*+)')
_STYLING = re.compile(
    r"(classDef|class|style|linkStyle)[ \t]++(?![-=&\[({])((?:,[ \t]*|[^\s;])++)[ \t]*"
    r"((?:[^\n;%]|%(?!%)|;(?=[ \t]*[a-z-]++:(?!:)))*+)"
)
_UNSEEN = re.compile(
    r'(click)[ \t]++(?![-=&\[({])(?:"[^"]*"|[^\n;])*+'
    r"|(accDescr)\s*\{[^}]*\}|(acc(?:Title|Descr))\s*:.*"
)
_NODE = re.compile(rf'\s*+(?:({NAME})|"([^"\n]++)")')
_OF_EDGES = {"animate", "animation", "curve"}
_CLASS = re.compile(r"[ \t]*:::((?:\w|-(?![->.]))++)")
_AND = re.compile(r"[ \t]*+&")


def read_flowchart(scanner: Scanner) -> Graph:
    return _Flowchart(scanner).read()


def pass_gap(scanner: Scanner) -> None:
    """Go on to the next statement, past comments and directives."""
    while scanner.take(_GAP) and scanner.text.startswith("%%{", scanner.at):
        scanner.skip("the theme and settings of a %%{ }%% directive")
        if not scanner.take(_DIRECTIVE):
            raise scanner.refusal("a `%%{` has no `}%%`")


def _direction(written: str) -> Direction:
    return cast(Direction, _DIRECTIONS.get(written.upper(), written.upper()))


class _Flowchart:
    def __init__(self, scanner: Scanner) -> None:
        self.scanner, self.graph = scanner, Graph()
        self.open: list[tuple[str, int, list[str]]] = []
        """Each subgraph that has not ended: its id, its line, and the names met within it."""
        self.owners: dict[str, str] = {}
        self.shaped: set[str] = set()
        self.edge_ids: dict[str, int] = {}
        self.classes: dict[str, dict[str, None]] = defaultdict(dict)
        self.rules: dict[tuple[str, str], Css] = defaultdict(dict)
        self.rule_lines: dict[tuple[str, str], int] = {}

    def read(self) -> Graph:
        scanner = self.scanner
        if header := scanner.take(_HEADER):
            self.graph.direction = _direction(header[1] or header[2] or "TB")
        pass_gap(scanner)
        while not scanner.is_done:
            self._statement()
            if not scanner.take(_STATEMENT_END):
                raise scanner.refusal(
                    f"`{scanner.text[scanner.at :].split(maxsplit=1)[0][:20]}` was not expected",
                    'A link is written `-->`, and a node with several words A["like this"].',
                )
            pass_gap(scanner)
        if self.open:
            raise scanner.refusal("this subgraph has no `end`", line=self.open[-1][1])
        self._settle_groups()
        self._apply_styles()
        return self.graph

    def _statement(self) -> None:
        scanner, graph, line = self.scanner, self.graph, self.scanner.line
        if found := scanner.take(_SUBGRAPH):
            self._begin(found[1].strip(), line)
        elif self.open and scanner.take(_END):
            name, _, met = self.open.pop()
            # As in Mermaid, a node belongs to the first subgraph to end that mentions it.
            self.owners |= {each: name for each in met if each not in self.owners}
        elif scanner.take(_END):
            raise scanner.refusal("this `end` ends no subgraph")
        elif (found := scanner.take(_DIRECTION)) and self.open:
            graph.put_group(replace(graph.groups[self.open[-1][0]], direction=_direction(found[1])))
        elif found:
            graph.direction = _direction(found[1])
        elif found := scanner.take(_STYLING):
            self._style(found[1], re.split(r",\s*", found[2]), found[3], line)
        elif found := scanner.take(_UNSEEN):
            scanner.skip(f"`{found[1] or found[2] or found[3]}`", line)
        else:
            self._chain()

    def _style(self, kind: str, names: list[str], text: str, line: int) -> None:
        classes = dict.fromkeys(re.findall(r"[\w-]+", text) if kind == "class" else ())
        css = read_css(text, self.scanner, line)
        for name in names:
            self._classify(name, *classes)
            self.rules[kind, name] |= css
            self.rule_lines.setdefault((kind, name), line)

    def _classify(self, name: str, *classes: str) -> None:
        self.classes[name] |= dict.fromkeys(classes)
        if len(self.classes[name]) > MOST_CLASSES:
            raise self.scanner.refusal(f"`{name[:40]}` has more than {MOST_CLASSES} classes")

    def _begin(self, written: str, line: int) -> None:
        limits.NESTING_DEPTH.enforce(len(self.open) + 1, "The diagram", field="diagram.source")
        titled = read_shape(self.scanner)
        label = titled[1] if titled else read_label(written, self.scanner, line)
        name = written.strip('"').strip() or f"subgraph {len(self.graph.groups) + 1}"
        # Words alone are a title and no id, so two subgraphs may have the same.
        if name in self.graph.groups and not titled and " " in name:
            name = f"{name} {len(self.graph.groups) + 1}"
        if found := self.scanner.take(_CLASS):
            self._classify(name, found[1])
        parent = self.open[-1][0] if self.open else None
        if name not in self.graph.groups:
            self.graph.put_group(Group(name, label, parent))
        self.open.append((name, line, []))

    def _chain(self) -> None:
        sources = self._nodes()
        while link := read_link(self.scanner):
            edge, edge_id = link
            targets = self._nodes()
            if edge_id:
                self.edge_ids[edge_id] = len(self.graph.edges)
            for source, target in product(sources, targets):
                self.graph.link(replace(edge, source=source, target=target))
            sources = targets

    def _nodes(self) -> list[str]:
        names = [self._node()]
        while self.scanner.take(_AND):
            names.append(self._node())
        return names

    def _node(self) -> str:
        scanner, line = self.scanner, self.scanner.line
        if not (found := scanner.take(_NODE)):
            raise scanner.refusal("a node's name was expected", 'Write a node as A["label"].')
        name = found[1] or found[2]
        node = self.graph.nodes.get(name) or Node(name, read_label(name, scanner, line))
        if shaped := read_shape(scanner):
            if name in self.shaped and shaped[1].plain != node.label.plain:
                self.graph.notes.append(
                    f"Line {line} gives `{name}` a second label, which replaces "
                    f"“{node.label.plain[:60]}”, as in Mermaid."
                )
            node = replace(node, shape=shaped[0], label=shaped[1])
            self.shaped.add(name)
        data = read_data(scanner)
        while found := scanner.take(_CLASS):
            self._classify(name, found[1])
        if data and (name in self.edge_ids or data.keys() <= _OF_EDGES):
            scanner.skip("an edge's animation or curve")
            return name
        self.graph.put(self._with_data(node, data))
        if self.open:
            self.open[-1][2].append(name)
        return name

    def _with_data(self, node: Node, data: dict[str, str]) -> Node:
        scanner = self.scanner
        for key, value in data.items():
            if key == "img":
                raise scanner.refusal("a node is a picture, and a diagram is drawn from text alone")
            if key == "label":
                node = replace(node, label=read_label(value, scanner, scanner.line))
            elif key == "shape" and value in SHAPES:
                node = replace(node, shape=SHAPES[value])
            else:
                instead = ", drawn as a box" if key == "shape" else ""
                scanner.skip(f"`{key}: {value}`{instead}")
        is_unworded = node.shape == "point" and "label" not in data and node.id not in self.shaped
        return replace(node, label=Stack()) if is_unworded else node

    def _settle_groups(self) -> None:
        graph = self.graph
        for name in [name for name in graph.groups if name in graph.nodes]:
            if self.owners.get(name) == name:
                self._rename_group(name, f"subgraph {name}")
                continue
            del graph.nodes[name]
            owner = self.owners.get(name)
            if owner and graph.groups[name].parent is None and name not in self._outwards(owner):
                graph.put_group(replace(graph.groups[name], parent=owner))
        for name, node in graph.nodes.items():
            graph.nodes[name] = replace(node, group=self.owners.get(name))

    def _outwards(self, name: str | None) -> list[str]:
        return [name, *self._outwards(self.graph.groups[name].parent)] if name else []

    def _rename_group(self, old: str, new: str) -> None:
        """A subgraph holds a node of its own name, and links then mean the node."""
        self.owners = {name: new if owner == old else owner for name, owner in self.owners.items()}
        groups = [replace(g, id=new) if g.id == old else g for g in self.graph.groups.values()]
        self.graph.groups = {g.id: replace(g, parent=new) if g.parent == old else g for g in groups}

    def _apply_styles(self) -> None:
        graph, scanner, rules = self.graph, self.scanner, self.rules

        def of(name: str, *first: tuple[str, str]) -> Css:
            keys = [*first, *(("classDef", each) for each in self.classes[name]), ("style", name)]
            return {key: value for each in keys for key, value in rules.get(each, {}).items()}

        graph.nodes = {k: styled(n, of(k, ("classDef", "default"))) for k, n in graph.nodes.items()}
        graph.groups = {k: styled(g, of(k)) for k, g in graph.groups.items()}
        names = {index: name for name, index in self.edge_ids.items()}
        for index, edge in enumerate(graph.edges):
            css = of(names.get(index, ""), ("linkStyle", "default"), ("linkStyle", str(index)))
            graph.edges[index] = styled(edge, css)
        known = {*graph.nodes, *graph.groups, *self.edge_ids}
        links = {"default", *map(str, range(len(graph.edges)))}
        for (kind, name), line in self.rule_lines.items():
            if kind != "classDef" and name not in (links if kind == "linkStyle" else known):
                scanner.skip(f"`{kind} {name}`, which names nothing", line)
