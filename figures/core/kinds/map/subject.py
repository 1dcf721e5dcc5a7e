"""A drawn map, as the gate sees it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from figures.core.captions.shown import Shown
from figures.core.graphics.axes.title import Title
from figures.core.graphics.text.prose import Draft
from figures.core.kinds.map.caption import draft_map, shown_by
from figures.core.kinds.map.content import Content
from figures.core.kinds.map.ground import Ground
from figures.core.kinds.map.readback import read_grounds
from figures.core.kinds.map.shading import Shading
from figures.core.kinds.map.sizing import Sizing
from figures.core.qa.subject import Subject
from figures.core.scene.model import Element
from figures.core.spec.map import Map
from figures.core.spec.normalised import Patch
from figures.core.tables import Table


@dataclass(frozen=True)
class MapSubject(Subject):
    kind = "map"

    content: Content
    meant: list[Ground]
    """What the main frame and each inset are to show. Where they stand is read from the file."""
    shading: Shading
    sizing: Sizing
    table: Table

    @property
    def options(self) -> Map:
        return self.spec.map or Map()

    @cached_property
    def grounds(self) -> list[Ground]:
        """Those of `meant`, in the frames that the SVG has. Raises Unreadable."""
        return read_grounds(self.scene, self.meant)

    @cached_property
    def marks(self) -> list[Element]:
        """Regions are left out, since labels belong on them."""
        return [each for each in self.scene.elements if each.role in {"points", "region-dot"}]

    @property
    def titles(self) -> dict[str, Title]:
        measures = {"value": self.content.color, "size": self.content.size}
        return {name: measure.title for name, measure in measures.items() if measure}

    @property
    def labels(self) -> dict[str, tuple[str, str]]:
        keys = {f"{name}-label": (f"map.{name}Label", t.text) for name, t in self.titles.items()}
        return keys | {"title": ("map.title", self.options.title or "")}

    @property
    def meant_texts(self) -> list[str]:
        names = [swatch.name for swatch in self.shading.swatches]
        return [*super().meant_texts, *names, *self.content.labels.values()]

    @property
    def units(self) -> list[str]:
        return [title.unit for title in self.titles.values() if title.unit]

    @property
    def choices(self) -> Patch:
        return {f"map.{name}Label": title.text for name, title in self.titles.items()}

    def draft(self) -> Draft:
        return draft_map(self)

    def shown(self, most: int | None = None) -> list[Shown]:
        return [shown_by(self, most)]

    def more_room(self, crowded: Sequence[Element]) -> Patch:
        in_keys = any(each.role.startswith(("legend-", "value-", "size-")) for each in crowded)
        if in_keys and self.options.legend != "auto":
            return {"map.legend": "auto"}
        return super().more_room(crowded)
