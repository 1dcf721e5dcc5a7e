"""The layouts worth trying, from the most faithful: narrower lines, a turn, a fold, less air."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

from figures.core.kinds.diagram import graphviz
from figures.core.kinds.diagram.graph import Direction, Graph
from figures.core.kinds.diagram.layout.grid import lay_out_grid
from figures.core.kinds.diagram.layout.layered import Options, lay_out
from figures.core.kinds.diagram.layout.placement import Placement, Texts
from figures.core.kinds.diagram.layout.structure import folded
from figures.core.kinds.diagram.shapes import COMPACT
from figures.core.kinds.diagram.typesetting import EM, Setter, Setting
from proofplate.errors import Refusal

# A cost is the share of the type size that is worth giving up to avoid something.
WRAPS = {20 * EM: 0.0, 14 * EM: 0.02, 10 * EM: 0.07, 7 * EM: 0.16, 4.5 * EM: 0.35}
"""The widest that a line of text may be, and its cost."""
TURN_COST, FOLD_COST = 0.15, 0.2
COMFORTABLE_COLUMN = 12 * EM
TIGHTER = (0.75, 0.6)
"""The spacings to try when nothing fits at the usual one."""
TURNED: dict[Direction, Direction] = {"TB": "LR", "BT": "LR", "LR": "TB", "RL": "TB"}
INSTRUCTIONS = 8 * 10**9
"""For Graphviz, in each degree of haste: a few seconds' work."""
FEW_WRAPS = (20 * EM, 10 * EM)
"""All that a large diagram is tried with."""


@dataclass(frozen=True)
class Room:
    """In points."""

    width: float
    height: float
    largest: float
    smallest: float
    """The type sizes to choose between."""

    def size_for(self, placement: Placement) -> float:
        bounds = placement.bounds
        size = EM * min(self.width / bounds.width, self.height / bounds.height) + 1e-6
        if size < self.smallest:
            return max(math.floor(size * 100) / 100, 0.01)
        return min(max(math.floor(size * 2) / 2, self.smallest), self.largest)


@dataclass(frozen=True)
class Trial:
    placement: Placement
    size: float
    cost: float = 0
    note: str | None = None
    is_grid: bool = False
    unplaced: int = 0
    """Once it is finished, how many labels found no clear place."""

    @property
    def merit(self) -> float:
        return self.size * (1 - self.cost)


class Search:
    def __init__(self, graph: Graph, setter: Setter, room: Room, *, keeps_direction: bool) -> None:
        self.graph, self.setter, self.room = graph, setter, room
        self.keeps_direction = keeps_direction
        self.trials: list[Trial] = []
        self._texts: dict[float, Texts] = {}

    def run(self, spacing: float) -> list[Trial]:
        graph = self.graph
        if any(node.cell for node in graph.nodes.values()):
            return list(self._grids(graph))
        for haste in (1, 2) if graph.is_large else (0, 1, 2):
            budget = graphviz.Budget(INSTRUCTIONS)
            self._layers(spacing, haste, budget)
            self._folds()
            tighter = TIGHTER[:1] if graph.is_large else TIGHTER
            # A repair that asked for more air is not undone.
            for tight in tighter if spacing == 1 else ():
                best = max((trial.size for trial in self.trials), default=0)
                if self.room.smallest * TIGHTER[0] <= best < self.room.smallest:
                    self._layers(tight, haste, budget)
            if self.trials:
                return self.trials
        raise Refusal(
            "The diagram is too tangled to lay out in the time allowed.",
            code="limit_exceeded",
            field=graph.field_name,
            suggestion="Split it, or leave out some of its longest edges.",
        )

    def preference(self, trial: Trial) -> tuple[bool, bool, float]:
        """Greater is better: legal type, then the direction that was asked for, then merit."""
        is_legal = trial.size >= self.room.smallest
        return is_legal, is_legal and self.keeps_direction and not trial.note, trial.merit

    def _could_win(self, cost: float, note: str | None) -> bool:
        """Whether a layout would be preferred to all so far, if it took the largest type."""
        at_best = True, self.keeps_direction and not note, self.room.largest * (1 - cost)
        return all(self.preference(trial) < at_best for trial in self.trials)

    def _ways(self) -> Iterator[tuple[Options, str | None]]:
        graph = self.graph
        own = {group.direction for group in graph.groups.values()} - {None}
        yield Options(graph.direction), None
        if own - {graph.direction}:
            note = "Subgraphs follow the diagram's direction instead of their own, to fit the page."
            yield Options(graph.direction, turns_groups=True), note
        if graph.engine == "dot":
            turned = TURNED[graph.direction]
            note = f"The diagram was turned from {graph.direction} to {turned}, to fit the page."
            yield Options(turned), note
            if own - {turned}:
                yield Options(turned, turns_groups=True), note

    def _layers(self, spacing: float, haste: int, budget: graphviz.Budget) -> None:
        tried = set()
        for wrap in FEW_WRAPS if self.graph.is_large else WRAPS:
            for options, note in self._ways():
                cost = WRAPS[wrap] + TURN_COST * bool(note)
                if not self._could_win(cost, note):
                    continue
                texts = self._set(wrap)
                settings = (*texts.nodes.values(), *texts.titles.values(), *texts.edges.values())
                if (key := (options, *(each.width for each in settings))) in tried:
                    continue
                tried.add(key)
                try:
                    placement = lay_out(
                        self.graph, texts, replace(options, spacing=spacing, haste=haste), budget
                    )
                except graphviz.LayoutFailed:
                    continue
                self.trials.append(Trial(placement, self.room.size_for(placement), cost, note))

    def _folds(self) -> None:
        for columns in () if self.graph.is_large else range(2, 9):
            note = f"The chain was folded into {columns} columns, to fit the page."
            if self._could_win(FOLD_COST, note) and (graph := folded(self.graph, columns)):
                self.trials += (
                    replace(t, cost=t.cost + FOLD_COST, note=note) for t in self._grids(graph)
                )

    def _grids(self, graph: Graph) -> Iterator[Trial]:
        """A grid fills the width, so smaller type is wider columns."""
        room = self.room
        steps = int((room.largest - room.smallest) * 2)
        widths = [room.width * EM / (room.largest - step / 2) for step in range(steps + 1)]
        for width in [*widths, *(widths[-1] * more for more in (1.25, 1.5, 2, 3))]:
            placement, column = lay_out_grid(graph, self.setter, width)
            cramp = max(1 - column / COMFORTABLE_COLUMN, 0)
            size = room.size_for(placement)
            yield Trial(placement, size, min(cramp, 0.7), is_grid=True)
            if not cramp and size >= max(room.width * EM / width - 0.01, room.smallest):
                return

    def _set(self, wrap: float) -> Texts:
        graph, setter = self.graph, self.setter
        if wrap not in self._texts:
            self._texts[wrap] = Texts(
                {name: self._set_node(name, wrap) for name in graph.nodes},
                {k: setter.set(g.label.in_bold(), wrap * 1.5) for k, g in graph.groups.items()},
                {
                    (index, part): setter.set(label, max(wrap * 0.6, min(WRAPS)))
                    for index, edge in enumerate(graph.edges)
                    for part in ("label", "tail_label", "head_label")
                    if (label := getattr(edge, part)) and not edge.style.hidden
                },
            )
        return self._texts[wrap]

    def _set_node(self, name: str, wrap: float) -> Setting:
        node = self.graph.nodes[name]
        if node.shape in COMPACT:
            whole = self.setter.set(node.label, math.inf)
            wrap = min(wrap, max(round(math.sqrt(whole.width * whole.height) * 2.1), 7 * EM))
        return self.setter.set(node.label, wrap)
