from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from prompthistory.models.documents import Document
from prompthistory.models.history import GeneratedImage, PromptPosition, PromptVersion
from proofplate.jobs.models import UNFINISHED, Status
from proofplate.teams.models import TeamOwned, TeamScoped


class ImageMode(models.TextChoices):
    REPLACE = "replace", _("Replace the picture")
    APPEND = "append", _("Add beside it")
    NONE = "none", _("Do not draw")


class Stage(models.TextChoices):
    WRITING = "writing", _("Rewriting the prompt…")
    DRAWING = "drawing", _("Drawing…")


class PromptJob(TeamOwned):
    """One request for background work: feedback, or a drawing, for one position or many."""

    document = models.ForeignKey(Document, models.CASCADE, "jobs", null=True, blank=True)
    # Empty when it only draws.
    feedback = models.TextField(blank=True)
    template = models.TextField(blank=True)
    mode = models.CharField(max_length=8, choices=ImageMode)
    seed = models.BigIntegerField(null=True, blank=True)
    # Of the person who asked, who will read any error.
    language = models.CharField(max_length=16)

    audit_links = {"document": "document_id"}

    def __str__(self) -> str:
        return self.feedback[:80] or self.mode

    def get_absolute_url(self) -> str:
        return reverse("prompthistory:job", args=[self.pk])

    @cached_property
    def progress(self) -> "Progress":
        return Progress.of(list(self.items.all()))


class JobItem(TeamScoped):
    job = models.ForeignKey(PromptJob, models.CASCADE, "items")
    position = models.ForeignKey(PromptPosition, models.CASCADE, "+")
    based_on = models.ForeignKey(PromptVersion, models.CASCADE, "+")
    status = models.CharField(max_length=16, choices=Status, default=Status.QUEUED)
    stage = models.CharField(max_length=8, choices=Stage)
    error = models.JSONField(null=True, blank=True)
    version = models.ForeignKey(PromptVersion, models.CASCADE, "+", null=True, blank=True)
    image = models.ForeignKey(GeneratedImage, models.CASCADE, "+", null=True, blank=True)

    team_path = "job__team"

    def __str__(self) -> str:
        return f"{self.stage}: {self.status}"

    @property
    def is_finished(self) -> bool:
        return self.status not in UNFINISHED

    @property
    def can_continue(self) -> bool:
        """Whether it stopped short, and its prompt is still as it left it.

        A prompt that has changed may have had this very feedback from another job.
        """
        was_stale = (self.error or {}).get("code") == "stale_version"
        return (
            self.status in (Status.FAILED, Status.CANCELLED)
            and not (was_stale or self.position.removed_at)
            and self.position.current_version_id == (self.version_id or self.based_on_id)
        )


def outcome(items: list[JobItem]) -> tuple[Status, dict[str, Any] | None]:
    """A job's status and error. It has failed if any of its items has."""
    statuses = {item.status for item in items}
    if statuses == {Status.QUEUED}:
        return Status.QUEUED, None
    if statuses & set(UNFINISHED):
        return Status.RUNNING, None
    if Status.CANCELLED in statuses:
        return Status.CANCELLED, None
    errors = [item.error for item in items if item.error]
    return (Status.FAILED, errors[0]) if errors else (Status.COMPLETE, None)


@dataclass(frozen=True)
class Progress:
    status: Status
    error: dict[str, Any] | None
    total: int
    complete: int
    left: int
    """How many items could be continued."""

    @classmethod
    def of(cls, items: list[JobItem]) -> Self:
        complete = sum(item.status == Status.COMPLETE for item in items)
        left = sum(item.can_continue for item in items)
        return cls(*outcome(items), len(items), complete, left)
