"""What the loop needs of a generator, a critic and a reviser."""

from dataclasses import dataclass
from typing import ClassVar, Protocol

from refinement.core.reflection.records import Candidate, Critique, Round


class Unreadable(Exception):
    """A critic's reply held no critique. The loop asks once for a repair."""

    def __init__(self, reply: str) -> None:
        self.reply = reply


class Generator(Protocol):
    is_paid: ClassVar[bool]

    def generate(self, task: str) -> Candidate: ...


class Critic(Protocol):
    is_paid: ClassVar[bool]

    def critique(self, task: str, round_: Round) -> Critique: ...


class Reviser(Protocol):
    is_paid: ClassVar[bool]

    def revise(self, task: str, round_: Round) -> Candidate: ...


@dataclass(frozen=True)
class Draft:
    """The generator for a text that is already written."""

    text: str
    is_paid: ClassVar[bool] = False

    def generate(self, task: str) -> Candidate:
        return Candidate(text=self.text)
