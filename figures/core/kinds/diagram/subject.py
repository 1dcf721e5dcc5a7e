"""A drawn diagram, as the gate sees it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from figures.core.graphics.text.prose import Draft
from figures.core.kinds.diagram.caption import draft_diagram
from figures.core.kinds.diagram.draw import fixed_height
from figures.core.kinds.diagram.graph import Graph
from figures.core.kinds.diagram.picture import Picture
from figures.core.qa.subject import Subject
from figures.core.scene.model import Element
from figures.core.spec.normalised import Patch

MOST_SPACING = 2
LABEL_ROLES = ("title", "node-label", "edge-label", "group-label")


@dataclass(frozen=True)
class DiagramSubject(Subject):
    kind = "diagram"

    graph: Graph
    needs: list[tuple[float, float]]
    """Pages, in points, that would hold it in the smallest legal type."""

    @cached_property
    def picture(self) -> Picture:
        return Picture(self.scene, self.graph)

    @cached_property
    def marks(self) -> list[Element]:
        return [*self.picture.nodes.values(), *self.picture.edges.values()]

    @property
    def may_grow(self) -> bool:
        return fixed_height(self.spec, self.page) is None

    @property
    def labels(self) -> dict[str, tuple[str, str]]:
        """Every word was typed as a label; `meant_texts` has them one by one."""
        return dict.fromkeys(LABEL_ROLES, (self.graph.field_name, ""))

    @property
    def meant_texts(self) -> list[str]:
        return [label.markup for label in self.graph.labels() if label]

    @property
    def caption_labels(self) -> list[str]:
        return self.meant_texts

    def draft(self) -> Draft:
        return draft_diagram(self)

    def respelled(self, corrections: dict[str, str]) -> Patch:
        spellings = self.spec.look.diagram.spellings | corrections
        return {"look.diagram.spellings": spellings} if corrections else {}

    def more_room(self, crowded: Sequence[Element]) -> Patch:
        spacing = round(self.spec.look.diagram.spacing * 1.4, 2)
        is_too_small = self.picture.size < self.page.journal.text_pt[0] - 0.01
        # A large diagram has time for one layout, not for one at each attempt.
        if is_too_small or self.graph.is_large or spacing > MOST_SPACING:
            return {}
        return {"look.diagram.spacing": spacing}
