from datetime import date, datetime
from typing import Self
from uuid import UUID

from proofplate.api.pagination import ListQuery
from proofplate.api.shapes import Moment
from proofplate.providers import models
from proofplate.providers.protocols import ModelRole
from proofplate.providers.services.budget import budget_of
from proofplate.providers.services.roles import assignments
from proofplate.schema import Schema
from proofplate.teams.models import Team


class ChosenModel(Schema):
    provider: str
    account: str
    model: str | None
    """Null where the server chooses."""
    practice: bool


class CallBudget(Schema):
    limit: int
    used: int
    renews_on: date


class ProviderSetup(Schema):
    """A role is null until it is set up."""

    generator: ChosenModel | None
    judge: ChosenModel | None
    writer: ChosenModel | None
    budget: CallBudget

    @classmethod
    def of(cls, team: Team) -> Self:
        budget = budget_of(team)
        filled = {
            role: ChosenModel(
                provider=chosen.source.service.name,
                account=chosen.source.name,
                model=chosen.model or None,
                practice=chosen.source.is_practice,
            )
            for role, chosen in assignments(team).items()
        }
        return cls(
            generator=filled.get(ModelRole.GENERATOR),
            judge=filled.get(ModelRole.JUDGE),
            writer=filled.get(ModelRole.WRITER),
            budget=CallBudget(limit=budget.limit, used=budget.used, renews_on=budget.renews_on),
        )


class CallQuery(ListQuery):
    actor: str | None = None
    """A username."""
    role: ModelRole | None = None
    outcome: models.Outcome | None = None
    subject: UUID | None = None
    """The id of what the calls were for, such as a position."""
    since: Moment | None = None
    until: Moment | None = None


class ProviderCall(Schema):
    id: UUID
    at: datetime
    actor: str
    role: ModelRole | None
    """Null for a test of an account."""
    provider: str
    account: str
    model: str | None
    practice: bool
    subject: UUID | None
    attempt: int
    outcome: models.Outcome
    """`sent` while it runs, and for good if its worker died."""
    error: str | None
    input_tokens: int | None
    output_tokens: int | None
    seconds: float | None

    @classmethod
    def of(cls, row: models.ProviderCall) -> Self:
        return cls(
            id=row.pk,
            at=row.created_at,
            actor=row.actor_name,
            role=row.role or None,
            provider=row.service,
            account=row.account_name,
            model=row.model or None,
            practice=row.is_practice,
            subject=row.subject_id,
            attempt=row.attempt,
            outcome=row.outcome,
            error=row.error or None,
            input_tokens=row.input_tokens,
            output_tokens=row.output_tokens,
            seconds=row.seconds,
        )
