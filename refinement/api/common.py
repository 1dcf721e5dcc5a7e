"""The JSON that sessions and reflections share."""

from datetime import datetime
from typing import Any
from uuid import UUID

from proofplate.api.shapes import Named, WorkStatus
from proofplate.schema import Schema
from refinement.models import LoopRun


class RunError(Schema):
    code: str
    message: str
    field: str | None
    suggestion: str | None


class RunSummary(Schema):
    id: UUID
    url: str | None
    """Null from a command."""
    status: WorkStatus
    error: RunError | None
    author: Named
    created_at: datetime
    finished_at: datetime | None


def summary_of(run: LoopRun, url: str | None) -> dict[str, Any]:
    return {
        "id": run.pk,
        "url": url,
        "status": run.status,
        "error": run.error,
        "author": Named(id=run.author_id, name=run.author_name),
        "created_at": run.created_at,
        "finished_at": run.finished_at,
    }
