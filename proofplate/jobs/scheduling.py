"""Whose step is next. Teams take turns, so that one team's backlog does not starve another's."""

from datetime import UTC, datetime
from uuid import UUID

from django.db.models import QuerySet
from django.utils import timezone

from proofplate.jobs.models import Status, Step

NEVER = datetime.min.replace(tzinfo=UTC)


def due_steps(queue: str) -> QuerySet[Step]:
    return Step.objects.filter(status=Status.QUEUED, queue=queue, due_at__lte=timezone.now())


def next_in_turn(queue: str) -> UUID | None:
    """The oldest step of the team that has fewest running, and of those was served longest ago."""
    due = due_steps(queue).order_by("queued_at")
    teams = list(due.order_by().values_list("team", flat=True).distinct())
    if len(teams) > 1:
        running = Step.objects.filter(status=Status.RUNNING, queue=queue)
        busy = list(running.values_list("team", flat=True))
        fewest = min(map(busy.count, teams))
        served = {team: _last_served(team, queue) for team in teams if busy.count(team) == fewest}
        longest_ago = min(served.values())
        due = due.filter(team__in=[team for team, at in served.items() if at == longest_ago])
    return due.values_list("pk", flat=True).first()


def _last_served(team: UUID, queue: str) -> datetime:
    started = Step.objects.filter(team=team, queue=queue, started_at__isnull=False)
    return started.order_by("started_at").values_list("started_at", flat=True).last() or NEVER
