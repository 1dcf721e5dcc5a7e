from django.db import models
from django.utils.translation import gettext_lazy as _

from proofplate.teams.models.people import Role, Team, User
from proofplate.teams.models.scoping import TeamScoped


class Membership(TeamScoped):
    team = models.ForeignKey(Team, models.CASCADE, "memberships", verbose_name=_("team"))
    user = models.ForeignKey(User, models.CASCADE, "memberships", verbose_name=_("user"))
    role = models.CharField(_("role"), max_length=16, choices=Role)

    class Meta:
        verbose_name = _("member")
        verbose_name_plural = _("members")
        constraints = [models.UniqueConstraint(fields=["team", "user"], name="one_role_per_team")]

    def __str__(self) -> str:
        return self.user.username
