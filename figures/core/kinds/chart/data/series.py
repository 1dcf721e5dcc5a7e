"""The rows that share a colour and an entry in the legend."""

from dataclasses import dataclass

from figures.core.arrays import Rows
from figures.core.graphics.text import markup
from figures.core.tables import Column
from figures.core.tables.cells import folded, number_text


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
    is_category: bool = False
    """`group` is the column of `x`, which only gives each category its own colour."""

    @property
    def beside_category(self) -> str:
        """Its name where the category's is said too."""
        return "" if self.is_category else self.name

    def mention(self, preposition: str) -> str:
        """Words for a note, such as " of 'Oat'"; none for a lone series that has no name."""
        return f" {preposition} {markup.plain(self.name)!r}" if self.name else ""


def is_called(name: str, wanted: object) -> bool:
    """Whether a request means this category or series: 2, 2.0 and "2" are one name."""
    text = number_text(float(wanted)) if isinstance(wanted, int | float) else str(wanted)
    return folded(markup.plain(name)) in {folded(text), folded(markup.plain(text))}
