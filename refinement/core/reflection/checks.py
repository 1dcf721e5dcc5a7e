"""Critics that need no model. A failed check has severity 1, so its text can never pass."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

from prompthistory.core.wording import gettext as _
from proofplate.errors import Refusal
from proofplate.json_input import parse_json
from refinement.core.reflection.records import Critique, Round
from refinement.core.reflection.words import count_words, mentions


@dataclass(frozen=True)
class Fault:
    issue: str
    share_met: float = 0
    """How much of the rule the text does meet, from 0 to below 1. It is the check's score."""


class Check(ABC):
    name: ClassVar[str]
    is_paid: ClassVar[bool] = False

    @property
    @abstractmethod
    def rule(self) -> str:
        """What it asks for, as an instruction to a writer."""

    @abstractmethod
    def fault(self, text: str) -> Fault | None: ...

    def critique(self, task: str, round_: Round) -> Critique:
        if (fault := self.fault(round_.candidate.text)) is None:
            return Critique(critic=self.name, score=1, severity=0)
        return Critique(critic=self.name, score=fault.share_met, severity=1, issues=(fault.issue,))


@dataclass(frozen=True)
class MaxWords(Check):
    limit: int
    name = "maxWords"

    @property
    def rule(self) -> str:
        return _("Use at most %d words.") % self.limit

    def fault(self, text: str) -> Fault | None:
        if (count := count_words(text)) <= self.limit:
            return None
        issue = _("It has %(count)d words, over the limit of %(limit)d.")
        return Fault(issue % {"count": count, "limit": self.limit}, self.limit / count)


@dataclass(frozen=True)
class MinWords(Check):
    limit: int
    name = "minWords"

    @property
    def rule(self) -> str:
        return _("Use at least %d words.") % self.limit

    def fault(self, text: str) -> Fault | None:
        if (count := count_words(text)) >= self.limit:
            return None
        issue = _("Its word count is %(count)d, under the minimum of %(limit)d.")
        return Fault(issue % {"count": count, "limit": self.limit}, count / self.limit)


@dataclass(frozen=True)
class MaxCharacters(Check):
    limit: int
    name = "maxCharacters"

    @property
    def rule(self) -> str:
        return _("Use at most %d characters, spaces included.") % self.limit

    def fault(self, text: str) -> Fault | None:
        if (count := len(text)) <= self.limit:
            return None
        issue = _("It has %(count)d characters, over the limit of %(limit)d.")
        return Fault(issue % {"count": count, "limit": self.limit}, self.limit / count)


@dataclass(frozen=True)
class RequiredWords(Check):
    phrases: tuple[str, ...]
    name = "requiredWords"

    @property
    def rule(self) -> str:
        return _("Include %s.") % _listed(self.phrases)

    def fault(self, text: str) -> Fault | None:
        if not (absent := tuple(one for one in self.phrases if not mentions(text, one))):
            return None
        return Fault(_("It lacks %s.") % _listed(absent), 1 - len(absent) / len(self.phrases))


@dataclass(frozen=True)
class ForbiddenWords(Check):
    phrases: tuple[str, ...]
    name = "forbiddenWords"

    @property
    def rule(self) -> str:
        return _("Do not use %s.") % _listed(self.phrases)

    def fault(self, text: str) -> Fault | None:
        if not (used := tuple(one for one in self.phrases if mentions(text, one))):
            return None
        return Fault(_("It uses %s.") % _listed(used), 1 - len(used) / len(self.phrases))


@dataclass(frozen=True)
class ValidJson(Check):
    name = "validJson"

    @property
    def rule(self) -> str:
        return _("Write valid JSON and nothing else, with no code fence.")

    def fault(self, text: str) -> Fault | None:
        try:
            parse_json(text, "It")
        except Refusal as refusal:
            return Fault(refusal.message)
        return None


def _listed(phrases: tuple[str, ...]) -> str:
    return ", ".join(f"“{phrase}”" for phrase in phrases)
