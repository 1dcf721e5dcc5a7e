from django.db import models
from django.utils import timezone

from proofplate.teams.models import ApiKey


class RememberedRequest(models.Model):
    """A POST that came with an Idempotency-Key, and its answer."""

    api_key = models.ForeignKey(ApiKey, models.CASCADE, "+")
    idempotency_key = models.CharField(max_length=255)
    fingerprint = models.CharField(max_length=64)
    created_at = models.DateTimeField(default=timezone.now, db_index=True)
    status = models.PositiveSmallIntegerField()
    # Text, because jsonb would reorder the keys.
    body = models.TextField(blank=True)
    location = models.TextField(blank=True)
    subject_id = models.UUIDField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["api_key", "idempotency_key"], name="answered_once")
        ]

    def __str__(self) -> str:
        return self.idempotency_key
