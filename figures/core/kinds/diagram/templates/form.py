"""Builds a template's boxes, and the sums that their counts have to satisfy."""

from itertools import pairwise

from figures.core.graphics.color import Color
from figures.core.kinds.diagram.flow.reading import counts_in
from figures.core.kinds.diagram.graph import Balance, Cell, Edge, Graph, Node, Relation, Style, Term
from figures.core.kinds.diagram.labels import BULLET, DASH, Paragraph, Stack
from figures.core.kinds.diagram.templates.counts import Count

Line = tuple[str, Count | None]
"""A line without a count is left out."""
Terms = tuple[Term, ...]
"""The line's count, or none if it was left out."""

PHASE = Color(0.85, 0.91, 0.97)
HEADING = Color(0.92, 0.92, 0.92)


class Form:
    def __init__(self, field: str) -> None:
        self.balances: list[Balance] = []
        self.graph = Graph(field, balances=self.balances)

    def box(
        self, name: str, cell: Cell, *lines: Line, lead: str = "", nested: int = 0
    ) -> list[Terms]:
        """The terms of each line. With no count at all, there is no box.

        The lines after a `lead` or after the first `nested` are a list, as are any line's reasons.
        """
        paragraphs = [Paragraph(lead, "start")] if lead else []

        def write(text: str, number: int, mark: str) -> Terms:
            text = f"{' '.join(text.split())} (n = {number:,})"
            paragraphs.append(Paragraph(text, "start", mark=mark))
            return ((name, len(counts_in(Stack(tuple(paragraphs)).plain)) - 1),)

        terms: list[Terms] = []
        for place, (text, count) in enumerate(lines):
            mark = BULLET if lead or 0 < nested <= place else ""
            terms.append(write(text, count.total, mark) if count else ())
            if count and count.reasons:
                reasons = [write(*reason, DASH if mark else BULLET) for reason in count.reasons]
                self.balance(terms[-1], sum(reasons, ()))
        if any(terms):
            parts = paragraphs if paragraphs[1:] else [Paragraph(paragraphs[0].text)]
            self.graph.put(Node(name, Stack(tuple(parts)), cell=cell))
        return terms

    def heading(self, text: str, cell: Cell) -> None:
        style = Style(fill=HEADING if cell.last_row is None else PHASE)
        label = Stack((Paragraph(text, bold=True),))
        self.graph.put(Node(text, label, "rounded", style, cell=cell))

    def phase(self, text: str, first: int, last: int) -> None:
        cells = [node.cell for node in self.graph.nodes.values() if not node.is_phase]
        if any(cell and first <= cell.row <= last for cell in cells):
            self.heading(text, Cell(first, 0, 0, last_row=last))

    def chain(self, *names: str, aside: bool = False) -> None:
        """Links those of the boxes that exist, each to the next."""
        present = [name for name in names if name in self.graph.nodes]
        for source, target in pairwise(present):
            self.graph.link(Edge(source, target, aside=aside and target == names[-1]))

    def balance(self, whole: Terms, parts: Terms, relation: Relation = "equal") -> None:
        if whole and parts:
            self.balances.append(Balance(whole, parts, relation))
