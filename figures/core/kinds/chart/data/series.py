"""The rows that share a colour and an entry in the legend."""

from dataclasses import dataclass

from figures.core.arrays import Rows
from figures.core.graphics.text import markup
from figures.core.tables import Column


@dataclass(frozen=True)
class Series:
    index: int
    name: str
    y: Column | None
    rows: Rows
    gaps: Rows
    """Rows that lack only their y."""
    rank: tuple[int, int] = (0, 0)
    """The places of its group and of its y among all, of which a facet may lack some."""

    def mention(self, preposition: str) -> str:
        """Words for a note, such as " of 'Oat'"; none for a lone series that has no name."""
        return f" {preposition} {markup.plain(self.name)!r}" if self.name else ""
