"""A reviser that needs no model. It only takes whole sentences out, so it invents nothing."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

from refinement.core.reflection.checks import (
    Check,
    ForbiddenWords,
    MaxCharacters,
    MaxWords,
    RequiredWords,
)
from refinement.core.reflection.records import Candidate, Round
from refinement.core.reflection.words import mentions, sentences


@dataclass(frozen=True)
class Trimmer:
    """Drops sentences that hold a forbidden word, and then the last ones until the text fits.

    It keeps one sentence at least, and the only mention of a required word.
    """

    checks: Sequence[Check]
    is_paid: ClassVar[bool] = False

    def revise(self, task: str, round_: Round) -> Candidate:
        kept = sentences(round_.candidate.text)
        for index in reversed(range(len(kept))):
            if self._fails(ForbiddenWords, kept[index]):
                kept = self._without(kept, index)
        for index in reversed(range(len(kept))):
            if not self._fails((MaxWords, MaxCharacters), "".join(kept).strip()):
                break
            kept = self._without(kept, index)
        return Candidate(text="".join(kept).strip())

    def _fails(self, kinds: type[Check] | tuple[type[Check], ...], text: str) -> bool:
        return any(check.fault(text) for check in self.checks if isinstance(check, kinds))

    def _without(self, kept: list[str], index: int) -> list[str]:
        rest = kept[:index] + kept[index + 1 :]
        gap = kept[index][len(kept[index].rstrip()) :]
        if index and "\n" in gap and not rest[index - 1].endswith("\n"):
            rest[index - 1] = rest[index - 1].rstrip() + gap  # It ended a paragraph.
        required = [check.phrases for check in self.checks if isinstance(check, RequiredWords)]
        at_stake = [one for phrases in required for one in phrases if mentions(kept[index], one)]
        return rest if rest and all(mentions("".join(rest), one) for one in at_stake) else kept
