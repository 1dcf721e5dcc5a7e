"""Reads an SVG that was made elsewhere into a Scene, in points at the size that it states.

Nothing outside the file is ever opened. What a Scene cannot hold is drawn as nearly as it can be,
and named in `Scene.unread`.

Our own SVGs have a plainer reader, `svg_reader`, since each attempt at a figure is read back: it
takes 4 ms for a chart where this one takes 9.
"""

from figures.core.scene.foreign.clips import SHAPED_CLIP
from figures.core.scene.foreign.painting import FINE_PATTERN, FLAT_GRADIENT
from figures.core.scene.foreign.reader import EFFECTS, read_foreign_svg

__all__ = ["APPEARANCE_ONLY", "SHAPED_CLIP", "read_foreign_svg"]

APPEARANCE_ONLY = frozenset({*EFFECTS.values(), FINE_PATTERN, FLAT_GRADIENT})
"""Unread features that change colours, but not what is drawn or where."""
