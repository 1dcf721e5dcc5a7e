"""What came of holding one statement against a figure."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from figures.core.captions.agreement.text import Edit


@dataclass(frozen=True)
class Verdict:
    outcome: Literal["agrees", "wrong", "absent", "unrelated", "unconfirmed"]
    """`absent` is wrong because the figure has no such thing, though another panel may."""
    truth: str = ""
    """What the figure has instead."""
    edits: Sequence[Edit] = ()
    """Empty if nothing says which of the figure's numbers was meant."""

    @property
    def is_wrong(self) -> bool:
        return self.outcome in {"wrong", "absent"}


AGREES, UNRELATED = Verdict("agrees"), Verdict("unrelated")
UNCONFIRMED = Verdict("unconfirmed")
"""It is given as a result of the figure, which neither bears it out nor contradicts it."""


def wrong(truth: str, *edits: Edit) -> Verdict:
    return Verdict("wrong", truth, edits)
