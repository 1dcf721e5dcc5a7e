from django.db import models
from django.utils.translation import gettext_lazy as _

from proofplate.teams.models import TeamOwned


class FeedbackPreset(TeamOwned):
    name = models.CharField(_("name"), max_length=80)
    feedback = models.TextField(_("feedback"))
    deleted_at = models.DateTimeField(null=True, blank=True)

    def __str__(self) -> str:
        return self.name


class UpdateTemplate(TeamOwned):
    """A team's own wording of the request for a new prompt. Empty means the default."""

    text = models.TextField(blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["team"], name="one_update_template")]

    def __str__(self) -> str:
        return "Update template"
