"""The models that a session will call, and the most that it can cost."""

from dataclasses import dataclass
from typing import Any

from proofplate.errors import Refusal
from proofplate.providers.protocols import Abilities, ModelRole
from proofplate.providers.services import generator_for
from proofplate.providers.services.roles import Assignment
from proofplate.teams.models import Team, User
from refinement.core import loop
from refinement.services.runs import model_in, provider_in


@dataclass(frozen=True)
class Lineup:
    generator: Assignment
    judge: Assignment
    writer: Assignment | None
    """Without one, rules write the checklist and the rewrites."""
    abilities: Abilities

    @property
    def is_practice(self) -> bool:
        return self.generator.source.is_practice or self.judge.source.is_practice

    @property
    def for_the_loop(self) -> dict[str, Any]:
        return {
            "abilities": self.abilities,
            "has_writer": self.writer is not None,
            "writer_plans": self.writer is not None and not self.writer.source.is_practice,
        }

    def most_calls(self, settings: loop.RunSettings) -> dict[ModelRole, int]:
        """They do not depend on the prompt."""
        return loop.most_calls(loop.start("a picture", settings, **self.for_the_loop))


def lineup_of(actor: User, team: Team, provider: str = "") -> Lineup:
    """Refuses as `no_provider` unless there is a generator and a judge."""
    generator = generator_for(actor, team, provider=provider_in(ModelRole.GENERATOR, provider))
    return Lineup(
        model_in(ModelRole.GENERATOR, team, provider),
        model_in(ModelRole.JUDGE, team, provider),
        _writer_if_any(team, provider),
        generator.abilities,
    )


def _writer_if_any(team: Team, provider: str) -> Assignment | None:
    try:
        return model_in(ModelRole.WRITER, team, provider)
    except Refusal:
        return None
