from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _


class DeletedTeam(models.Model):
    """All that is left of a team: who deleted it and when, and where its audit log ended."""

    team_id = models.UUIDField(_("team"))
    team_created_at = models.DateTimeField(_("created"))
    deleted_at = models.DateTimeField(_("deleted"), default=timezone.now)
    # Empty for the operator.
    deleted_by = models.CharField(_("deleted by"), max_length=150, blank=True)
    audit_head = models.CharField(max_length=90)
    files_removed = models.BooleanField(default=False)

    class Meta:
        verbose_name = _("deleted team")
        verbose_name_plural = _("deleted teams")

    def __str__(self) -> str:
        return str(self.team_id)
