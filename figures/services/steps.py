"""The background steps of a version. Each is filed under the version, so that one wait sees all."""

from figures.models import FigureSpec
from figures.services.actions import FigureAction
from proofplate.jobs.models import Queue, Status
from proofplate.jobs.steps import enqueue
from proofplate.teams.audit import audit
from proofplate.teams.models import User


def queue_render(actor: User, version: FigureSpec) -> None:
    _queue(actor, version, "render", Queue.FIGURES)


def queue_draft(actor: User, version: FigureSpec) -> None:
    _queue(actor, version, "draft", Queue.MODELS)


def queue_illustrate(actor: User, version: FigureSpec) -> None:
    _queue(actor, version, "illustrate", Queue.MODELS)


def mark_failed(actor: User, version: FigureSpec, error: dict[str, str | None]) -> None:
    version.status, version.error = Status.FAILED, error
    version.save(update_fields=["status", "error"])
    audit(actor, FigureAction.FIGURE_FAILED, version, after={"error": error["message"]})


def _queue(actor: User, version: FigureSpec, handler: str, queue: Queue) -> None:
    on_failure = "figures.tasks.note_failure"
    enqueue(actor, f"figures.tasks.{handler}", version, queue=queue, on_failure=on_failure)
