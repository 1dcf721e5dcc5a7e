"""Secrets that let someone in. Only their hashes are stored."""

from django.db import models
from django.utils.translation import gettext_lazy as _

from proofplate.teams.models.people import Role, User
from proofplate.teams.models.scoping import TeamOwned


class ApiKey(TeamOwned):
    user = models.ForeignKey(User, models.CASCADE, "api_keys", verbose_name=_("user"))
    name = models.CharField(_("name"), max_length=80)
    prefix = models.CharField(_("starts with"), max_length=16)
    secret_hash = models.CharField(max_length=64, unique=True)
    revoked_at = models.DateTimeField(_("revoked"), null=True, blank=True)
    last_used_at = models.DateTimeField(_("last used"), null=True, blank=True)

    class Meta:
        verbose_name = _("API key")
        verbose_name_plural = _("API keys")

    def __str__(self) -> str:
        return self.name


class Invitation(TeamOwned):
    role = models.CharField(_("role"), max_length=16, choices=Role)
    note = models.CharField(_("note"), max_length=80, blank=True)
    # If there is one, the link went to this address alone.
    email = models.EmailField(_("e-mail address"), blank=True)
    secret_hash = models.CharField(max_length=64, unique=True)
    invited_by = models.ForeignKey(User, models.CASCADE, "+", verbose_name=_("invited by"))
    expires_at = models.DateTimeField(_("expires"))
    accepted_at = models.DateTimeField(_("accepted"), null=True, blank=True)
    revoked_at = models.DateTimeField(_("revoked"), null=True, blank=True)

    class Meta:
        verbose_name = _("invitation")
        verbose_name_plural = _("invitations")

    def __str__(self) -> str:
        return self.note or self.email or f"Invitation for one {self.role}"


class SetupLink(models.Model):
    """The link that creates the first instance admin. Using it deletes it."""

    secret_hash = models.CharField(max_length=64, primary_key=True)

    def __str__(self) -> str:
        return "set-up link"
