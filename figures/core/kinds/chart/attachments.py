"""What stands outside a frame, in line with its axes. All text is markup."""

from dataclasses import dataclass
from typing import Literal

from figures.core.arrays import Floats, Mask, Rows
from figures.core.graphics.axes.title import Title

Side = Literal["rows", "columns"]


@dataclass(frozen=True, eq=False)
class Tree:
    """A dendrogram: above the columns, or to the right of the rows."""

    side: Side
    places: Floats
    """For each link, the four corners' places among the categories."""
    heights: Floats


@dataclass(frozen=True, eq=False)
class Strip:
    """The group of each row or column, as a colour, with a key."""

    side: Side
    title: str
    names: list[str]
    groups: Rows
    """For each category, its group's place in `names`."""


@dataclass(frozen=True, eq=False)
class DifferenceAxis:
    """A second scale on the right, like y but for where its zero is."""

    title: Title
    zero: float


@dataclass(frozen=True, eq=False)
class Memberships:
    """Under each bar, the sets that it is the intersection of; and over it, its count."""

    names: list[str]
    sizes: Floats
    members: Mask
    """By bar, then by set."""
    counts: Floats


Attachment = Tree | Strip | DifferenceAxis | Memberships
