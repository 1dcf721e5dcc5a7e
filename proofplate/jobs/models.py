from datetime import datetime, timedelta

from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from proofplate.teams.models import ApiKey, TeamOwned, User


class Queue(models.TextChoices):
    """Each has a cluster of its own, so that quick work never waits behind slow."""

    FIGURES = "figures", _("Figures")
    MODELS = "models", _("Models")


class Status(models.TextChoices):
    QUEUED = "queued", _("Queued")
    RUNNING = "running", _("Running")
    COMPLETE = "complete", _("Complete")
    CANCELLED = "cancelled", _("Cancelled")
    FAILED = "failed", _("Failed")


UNFINISHED = (Status.QUEUED, Status.RUNNING)


def a_lease_from_now() -> datetime:
    return timezone.now() + timedelta(seconds=settings.STEP_LEASE_SECONDS)


class Step(TeamOwned):
    queue = models.CharField(_("queue"), max_length=16, choices=Queue)
    # Dotted names. Rows outlive an upgrade, so a function that moves must leave its old name.
    handler = models.CharField(_("handler"), max_length=200)
    on_failure = models.CharField(max_length=200, blank=True)
    subject_id = models.UUIDField(_("subject"), db_index=True)
    arguments = models.JSONField(default=dict, blank=True)
    actor = models.ForeignKey(User, models.PROTECT, "+", verbose_name=_("actor"))
    api_key = models.ForeignKey(ApiKey, models.SET_NULL, "+", null=True, blank=True)

    status = models.CharField(_("status"), max_length=16, choices=Status, default=Status.QUEUED)
    stage = models.CharField(_("stage"), max_length=200, blank=True)
    error = models.JSONField(_("error"), null=True, blank=True)
    attempts = models.PositiveSmallIntegerField(_("attempts"), default=0)
    max_attempts = models.PositiveSmallIntegerField()

    # Raised by every claim. A worker that holds an older one can change nothing.
    token = models.PositiveIntegerField(default=0)
    cluster = models.CharField(max_length=100, blank=True)
    lease_expires_at = models.DateTimeField(null=True, blank=True)
    queued_at = models.DateTimeField(default=timezone.now)
    # When a worker may take it. A step that was not enqueued is left to its maker for a while.
    due_at = models.DateTimeField(default=a_lease_from_now)
    started_at = models.DateTimeField(_("started"), null=True, blank=True)
    finished_at = models.DateTimeField(_("finished"), null=True, blank=True)

    class Meta:
        verbose_name = _("step")
        verbose_name_plural = _("steps")
        indexes = [
            models.Index(fields=["status", "queue", "queued_at"]),
            models.Index(fields=["cluster", "finished_at"]),
            models.Index(fields=["team", "queue", "started_at"], name="steps_by_turn"),
        ]

    def __str__(self) -> str:
        return self.handler

    @property
    def is_finished(self) -> bool:
        return self.status not in UNFINISHED


class SharedSetup(models.Model):
    """One row, against which each host checks that it has the others' secret key and files."""

    key_fingerprint = models.CharField(max_length=64)
    storage_mark = models.CharField(max_length=64, blank=True)

    def __str__(self) -> str:
        return "shared set-up"
