"""What came of checking one statement against a figure."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from figures.core.captions.agreement.text import Edit


@dataclass(frozen=True)
class Verdict:
    outcome: Literal["agrees", "wrong", "unchecked", "setting"]
    truth: str = ""
    """What the figure has instead."""
    edits: Sequence[Edit] = ()
    """Empty if nothing says which of the figure's numbers was meant."""


AGREES = Verdict("agrees")
UNCHECKED = Verdict("unchecked")
"""It is a result, which the figure neither bears out nor contradicts."""
SETTING = Verdict("setting")
"""It is a detail of the methods, of which the figure knows nothing."""


def wrong(truth: str, *edits: Edit) -> Verdict:
    return Verdict("wrong", truth, edits)
