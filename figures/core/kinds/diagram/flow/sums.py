"""One piece of arithmetic, and how it is told."""

from collections.abc import Sequence
from dataclasses import dataclass

from figures.core.kinds.diagram.flow.reading import Stated
from figures.core.kinds.diagram.graph import Relation
from figures.core.qa.check import quoted

USUAL_REPORTS = 3
"""For each study of a review. More is possible, but more often an exclusion is missing."""


@dataclass(frozen=True)
class Sum:
    whole: Sequence[Stated]
    parts: Sequence[Stated]
    nodes: Sequence[str]
    relation: Relation = "equal"
    is_certain: bool = True
    """Otherwise the labels leave it open whether the counts have to agree."""

    @property
    def excess(self) -> int:
        return total(self.parts) - total(self.whole)

    @property
    def holds(self) -> bool:
        if self.relation == "studies":
            return 0 <= -self.excess <= (USUAL_REPORTS - 1) * self.parts[-1].number
        return self.excess == 0 or self.relation == ("at_least" if self.excess > 0 else "at_most")

    @property
    def is_error(self) -> bool:
        """Whether it fails beyond doubt."""
        may_be_reports = self.relation == "studies" and self.excess < 0 and len(self.parts) > 1
        return not self.holds and self.is_certain and not (may_be_reports and self.parts[-1].number)

    @property
    def brief(self) -> str:
        whole, parts = (
            " + ".join(f"{each.number:,}" for each in side) for side in (self.whole, self.parts)
        )
        return f"{whole} {'≤' if self.excess > 0 else '≥' if self.excess else '='} {parts}"

    @property
    def complaint(self) -> str:
        gap = f"{self.excess:,} more"
        if self.excess < 0:
            gap = f"{-self.excess:,} {'is' if self.excess == -1 else 'are'} unaccounted for"
        advice = " If the included studies and their reports differ in number, give both."
        told = f"{_told(self.whole)}, but {_told(self.parts)}: {gap}."
        return told + advice * (self.relation == "studies")


def total(counts: Sequence[Stated]) -> int:
    return sum(each.number for each in counts)


def _told(counts: Sequence[Stated]) -> str:
    names = quoted(each.name or "n" for each in counts)
    if len(counts) == 1:
        return f"{names} is {total(counts):,}"
    return (
        f"{names} come to {' + '.join(f'{each.number:,}' for each in counts)} = {total(counts):,}"
    )
