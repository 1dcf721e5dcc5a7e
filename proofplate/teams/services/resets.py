"""Links that let someone choose a new password."""

from django.contrib.auth.tokens import PasswordResetTokenGenerator
from django.urls import reverse
from django.utils.http import urlsafe_base64_encode
from django.utils.translation import gettext as _

from proofplate.errors import Refusal
from proofplate.teams.access import require_role
from proofplate.teams.actions import TeamAction
from proofplate.teams.audit.accounts import audit_account
from proofplate.teams.models import Membership, Role, User


class ResetTokens(PasswordResetTokenGenerator):
    """A link that an admin kept must not outlast their role, or open more than it did at first."""

    def _make_hash_value(self, user: User, timestamp: int) -> str:
        teams = sorted(user.memberships.values_list("team_id", flat=True))
        admins = Membership.objects.filter(team__in=teams, role=Role.ADMIN, user__is_active=True)
        rights = [user.is_active, user.is_superuser, teams]
        rights.append(sorted(admins.values_list("pk", flat=True)))
        return f"{super()._make_hash_value(user, timestamp)}{rights}"


def reset_path(user: User) -> str:
    account = urlsafe_base64_encode(str(user.pk).encode())
    return reverse("password_reset_confirm", args=[account, ResetTokens().make_token(user)])


def reset_for_member(actor: User, member: Membership, *, by_email: bool) -> str:
    """The path of a link. One that the admin gets to see must give them nothing they lack."""
    require_role(actor, member.team, Role.ADMIN)
    user = member.user
    if not (user.is_active and user.has_usable_password()):
        problem = _("%(name)s does not sign in with a password, or is switched off.")
        raise Refusal(problem % {"name": user}, code="conflict")
    # Made before the check, so that rights gained in between spoil it.
    path = reset_path(user)
    if not by_email and (user.is_superuser or user.memberships.exclude(pk=member.pk).exists()):
        raise Refusal(
            _("%(name)s has rights outside this team, which a link would open too.")
            % {"name": user},
            code="conflict",
            suggestion=_("The admin of this instance can set a new password."),
        )
    audit_account(actor, TeamAction.RESET_LINK_MADE, user, after={"byEmail": by_email})
    return path
