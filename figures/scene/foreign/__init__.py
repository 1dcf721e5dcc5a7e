"""Reads an SVG that was made elsewhere into a Scene, in points at the size that it states.

Nothing outside the file is ever opened. What a Scene cannot hold is drawn as nearly as it can be,
and named in `Scene.unread`.
"""

from figures.scene.foreign.reader import read_foreign_svg

__all__ = ["read_foreign_svg"]
