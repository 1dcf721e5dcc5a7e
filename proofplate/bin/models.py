from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from proofplate.teams.models import TeamOwned


class Erasure(TeamOwned):
    """An order to erase something, and how far it has got. It holds ids, and no content."""

    kind = models.CharField(max_length=32)
    subject_id = models.UUIDField(db_index=True)
    # The ids to start from, by model. All else follows from them.
    seeds = models.JSONField()
    # The ids of the things that stay, although they hold the same file, by kind.
    copies = models.JSONField(default=dict)
    # Files whose rows are gone, and whose bytes may not be yet.
    paths = models.JSONField(default=list)
    finished_at = models.DateTimeField(null=True)

    class Meta:
        verbose_name = _("erasure")
        verbose_name_plural = _("erasures")

    def __str__(self) -> str:
        return f"{self.kind}/{self.subject_id}"

    def get_absolute_url(self) -> str:
        return reverse("bin:erasure", args=[self.pk])
