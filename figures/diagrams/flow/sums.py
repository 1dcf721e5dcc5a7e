"""One piece of arithmetic, and how it is told."""

from collections.abc import Sequence
from dataclasses import dataclass

from figures.diagrams.flow.reading import Stated
from figures.qa.check import quoted


@dataclass(frozen=True)
class Sum:
    whole: Sequence[Stated]
    parts: Sequence[Stated]
    nodes: Sequence[str]
    exact: bool = True
    """Otherwise the parts may come to less than the whole."""
    is_certain: bool = True
    """Otherwise the labels leave it open whether the counts have to agree."""

    @property
    def holds(self) -> bool:
        return total(self.parts) == total(self.whole) or (
            not self.exact and total(self.parts) < total(self.whole)
        )

    @property
    def brief(self) -> str:
        whole, parts = (
            " + ".join(f"{each.number:,}" for each in side) for side in (self.whole, self.parts)
        )
        return f"{whole} {'=' if total(self.whole) == total(self.parts) else '≥'} {parts}"

    @property
    def complaint(self) -> str:
        difference = total(self.parts) - total(self.whole)
        gap = f"{abs(difference):,} {'more' if difference > 0 else 'fewer'}"
        return f"{_told(self.whole)}, but {_told(self.parts)}: {gap}."


def total(counts: Sequence[Stated]) -> int:
    return sum(each.number for each in counts)


def _told(counts: Sequence[Stated]) -> str:
    names = quoted(each.name or "n" for each in counts)
    if len(counts) == 1:
        return f"{names} is {total(counts):,}"
    return (
        f"{names} come to {' + '.join(f'{each.number:,}' for each in counts)} = {total(counts):,}"
    )
