"""DOT's grammar: statements become nodes, edges and subgraphs, each with its attributes."""

import re
from dataclasses import dataclass, field
from itertools import pairwise, product
from typing import NamedTuple

from figures.core.kinds.diagram.scanner import Scanner
from proofplate import limits

_GAP = re.compile(r"(?:\s|//[^\n]*|/\*.*?\*/|#[^\n]*)*+", re.DOTALL)
_WORD = re.compile(r"-?(?:\.\d++|\d++(?:\.\d*+)?)(?!\w)|[\w\x80-\U0010ffff]++")
# R's DiagrammeR takes single quotes for double ones, and much DOT is written for it.
_STRING = re.compile(r""""((?:[^"\\]|\\.)*+)"|'((?:[^'\\]|\\.)*+)'""", re.DOTALL)
_COMPASS = re.compile("[ns][ew]?|[ewc_]")
_ANGLE = re.compile("[<>]")
_KEYWORD = re.compile(r"(?:strict|digraph|subgraph|graph|node|edge)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Value:
    text: str
    line: int
    is_html: bool = False


Attributes = dict[str, Value]


class Link(NamedTuple):
    source: str
    target: str
    attributes: Attributes
    line: int


@dataclass(eq=False)
class Scope:
    """The graph, or a subgraph."""

    name: str
    parent: "Scope | None" = None
    defaults: dict[str, Attributes] = field(
        default_factory=lambda: {"graph": {}, "node": {}, "edge": {}}
    )
    members: dict[str, None] = field(default_factory=dict)

    @property
    def attributes(self) -> Attributes:
        return self.defaults["graph"]

    def outwards(self) -> list["Scope"]:
        return [self, *self.parent.outwards()] if self.parent else [self]


class Dot:
    def __init__(self, scanner: Scanner) -> None:
        self.scanner = scanner
        self.nodes: dict[str, Attributes] = {}
        self.edges: list[Link] = []
        self.subgraphs: dict[str, Scope] = {}
        self.has_fields_as_ends = False
        self.is_strict = self._keyword("strict") is not None
        self.is_directed = self._keyword("graph", "digraph") == "digraph"
        self.root = Scope("" if self._sees("{") else self._value().text)
        self._expect("{")
        self._body(self.root)
        self._takes(";")
        if not scanner.is_done:
            raise scanner.refusal("text follows the graph's last `}`", "Give one graph at a time.")

    def _body(self, scope: Scope) -> None:
        line = self.scanner.line
        while not self._takes("}"):
            if self.scanner.is_done:
                raise self.scanner.refusal("a `{` has no `}`", line=line)
            if not self._takes(";"):
                self._statement(scope)

    def _statement(self, scope: Scope) -> None:
        if kind := self._keyword("graph", "node", "edge"):
            scope.defaults[kind] |= self._attributes()
            return
        start = self.scanner.at
        if not self._sees("{") and (name := self._value()) and self._takes("="):
            scope.attributes[name.text] = self._value()
            return
        self.scanner.at, line = start, self.scanner.line
        ends = [self._end(scope)]
        while self._takes("->" if self.is_directed else "--"):
            ends.append(self._end(scope))
        if self._sees("->") or self._sees("--"):
            raise self.scanner.refusal("a `digraph` links with `->`, and a `graph` with `--`")
        attributes = self._attributes()
        for name_of_node in ends[0] if len(ends) == 1 else []:
            self.nodes[name_of_node] |= attributes
        for sources, targets in pairwise(ends):
            for source, target in product(sources, targets):
                self.edges.append(Link(source, target, scope.defaults["edge"] | attributes, line))
                limits.DIAGRAM_EDGES.enforce(len(self.edges), "The diagram", field="diagram.source")

    def _end(self, scope: Scope) -> list[str]:
        """The nodes of a subgraph, or of a list such as `a, b:port`."""
        if self._keyword("subgraph") or self._sees("{"):
            return list(self._subgraph(scope).members)
        names: list[str] = []
        while not names or self._takes(","):
            name = self._value()
            self.nodes.setdefault(
                name.text, {"label": Value("\\N", name.line)} | scope.defaults["node"]
            )
            limits.DIAGRAM_NODES.enforce(len(self.nodes), "The diagram", field="diagram.source")
            for holder in scope.outwards():
                holder.members[name.text] = None
            while self._takes(":") and (port := self._value()):
                self.has_fields_as_ends |= not _COMPASS.fullmatch(port.text)
                self.scanner.skip("ports: an edge meets its node's outline", name.line)
            names.append(name.text)
        return names

    def _subgraph(self, outer: Scope) -> Scope:
        limits.NESTING_DEPTH.enforce(len(outer.outwards()), "The diagram", field="diagram.source")
        name = f"%{len(self.subgraphs)}" if self._sees("{") else self._value().text
        defaults = {kind: dict(attributes) for kind, attributes in outer.defaults.items()}
        for own in ("label", "rank", "cluster"):
            defaults["graph"].pop(own, None)
        # A name means the same subgraph only within the same parent.
        if (
            name in self.subgraphs
            and self._sees("{")
            and self.subgraphs[name] not in outer.outwards()
        ):
            twins = (each for each in self.subgraphs.values() if each.parent is outer)
            name = next(
                (x.name for x in twins if x.name.partition(" %")[0] == name),
                f"{name} %{len(self.subgraphs)}",
            )
        scope = self.subgraphs.setdefault(name, Scope(name, outer, defaults))
        if any(scope is holder for holder in outer.outwards()):
            raise self.scanner.refusal("a subgraph holds another of its own name")
        if self._takes("{"):
            self._body(scope)
        return scope

    def _attributes(self) -> Attributes:
        attributes = {}
        while self._takes("["):
            while not self._takes("]"):
                name = self._value()
                attributes[name.text] = (
                    self._value() if self._takes("=") else Value("true", name.line)
                )
                if not self._takes(","):
                    self._takes(";")
        return attributes

    def _value(self) -> Value:
        scanner = self.scanner
        is_html, line = self._sees("<"), scanner.line
        if is_html:
            return Value(self._html(), line, is_html=True)
        if word := scanner.take(_WORD):
            return Value(word[0], line)
        parts: list[str] = []
        while not parts or self._takes("+"):
            scanner.take(_GAP)
            if not (string := scanner.take(_STRING)):
                found = scanner.text[scanner.at : scanner.at + 1] or "the end"
                problem = "a quote is not closed" if found == '"' else f"`{found}` was not expected"
                raise scanner.refusal(problem, "A name with spaces or signs goes in double quotes.")
            parts.append(
                re.sub(r"\\(.)", _unescaped, string[1] or string[2] or "", flags=re.DOTALL)
            )
        return Value("".join(parts), line)

    def _html(self) -> str:
        scanner, depth = self.scanner, 0
        for angle in _ANGLE.finditer(scanner.text, scanner.at):
            depth += 1 if angle[0] == "<" else -1
            if not depth:
                text, scanner.at = scanner.text[scanner.at + 1 : angle.start()], angle.end()
                return text
        raise scanner.refusal("a `<` has no `>`", "Within an HTML label, write `<` as &lt;.")

    def _keyword(self, *wanted: str) -> str | None:
        self.scanner.take(_GAP)
        found = _KEYWORD.match(self.scanner.text, self.scanner.at)
        if not (found and found[0].lower() in wanted):
            return None
        self.scanner.at = found.end()
        return found[0].lower()

    def _sees(self, mark: str) -> bool:
        self.scanner.take(_GAP)
        return self.scanner.text.startswith(mark, self.scanner.at)

    def _takes(self, mark: str) -> bool:
        if is_there := self._sees(mark):
            self.scanner.at += len(mark)
            self.scanner.take(_GAP)
        return is_there

    def _expect(self, mark: str) -> None:
        if not self._takes(mark):
            raise self.scanner.refusal(f"`{mark}` was expected")


def _unescaped(escape: re.Match[str]) -> str:
    return {'"': '"', "\n": ""}.get(escape[1], escape[0])
