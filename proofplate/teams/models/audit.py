import json
from typing import Any

from django.db import models
from django.utils.translation import gettext_lazy as _

from proofplate.teams.actions import describe_action
from proofplate.teams.models.people import Team
from proofplate.teams.models.scoping import TeamOwned


class SearchableJson(json.JSONEncoder):
    """SQLite keeps JSON as written, and a search would not find a word behind escapes."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.ensure_ascii = False


class AuditEntry(TeamOwned):
    """One link of a team's chain. People and things are named as text, so it outlives them."""

    format = models.PositiveSmallIntegerField(_("format"), default=1)
    sequence = models.PositiveBigIntegerField(_("number"))
    actor_id = models.CharField(_("actor id"), max_length=36, blank=True)
    actor_name = models.CharField(_("actor"), max_length=150, blank=True)
    api_key_id = models.CharField(_("API key id"), max_length=36, blank=True)
    api_key_name = models.CharField(_("API key"), max_length=80, blank=True)
    action = models.CharField(_("action"), max_length=64)
    target_type = models.CharField(_("target type"), max_length=100)
    target_id = models.CharField(_("target id"), max_length=36)
    target_name = models.CharField(_("target"), max_length=200)
    before = models.JSONField(_("before"), null=True, blank=True, encoder=SearchableJson)
    after = models.JSONField(_("after"), null=True, blank=True, encoder=SearchableJson)
    content_hash = models.CharField(_("content hash"), max_length=64, blank=True)
    previous_hash = models.CharField(_("previous hash"), max_length=64, blank=True)
    hash = models.CharField(_("hash"), max_length=64)

    indexed_text = (
        "actor_id",
        "actor_name",
        "action",
        "target_id",
        "target_name",
        "before",
        "after",
    )

    class Meta:
        verbose_name = _("audit entry")
        verbose_name_plural = _("audit entries")
        constraints = [models.UniqueConstraint(fields=["team", "sequence"], name="one_chain")]
        indexes = [
            models.Index(fields=["team", "created_at"]),
            models.Index(fields=["created_at", "id"]),
            models.Index(fields=["target_id"]),
        ]

    def __str__(self) -> str:
        return f"{self.sequence}: {self.action}"

    @property
    def action_label(self) -> str:
        return describe_action(self.action)

    @property
    def related(self) -> dict[str, str]:
        return {link.kind: link.value for link in self.links.all()}


class AuditLink(models.Model):
    """The id of something that an entry concerns, such as its document or figure."""

    entry = models.ForeignKey(AuditEntry, models.CASCADE, "links")
    kind = models.CharField(max_length=32)
    value = models.CharField(max_length=36, db_index=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["entry", "kind"], name="one_link_per_kind")]

    def __str__(self) -> str:
        return f"{self.kind} {self.value}"


class AuditHead(models.Model):
    """The end of a team's chain, and the row that is locked to add to it."""

    team = models.OneToOneField(Team, models.CASCADE, primary_key=True, related_name="+")
    sequence = models.PositiveBigIntegerField(default=0)
    hash = models.CharField(max_length=64, blank=True)

    def __str__(self) -> str:
        return f"{self.sequence}:{self.hash}"
