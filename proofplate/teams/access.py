"""The role check that every service starts with."""

from django.utils.translation import gettext as _

from proofplate.errors import Refusal
from proofplate.teams.models import Role, Team, User
from proofplate.web.errors import not_found


def role_in(actor: User, team: Team) -> Role | None:
    if actor.is_instance_admin:
        return Role.ADMIN
    if not actor.is_active or (actor.acting_key and actor.acting_key.team_id != team.pk):
        return None
    role = actor.memberships.filter(team=team).values_list("role", flat=True).first()
    return Role(role) if role else None


def has_role(actor: User, team: Team, needed: Role) -> bool:
    held = role_in(actor, team)
    return held is not None and held.includes(needed)


def require_role(actor: User, team: Team, needed: Role) -> None:
    """Refuse an outsider as `not_found`, and a member without the role as `forbidden`."""
    held = role_in(actor, team)
    if held is None:
        raise not_found()
    if not held.includes(needed):
        raise Refusal(
            _("This needs the %(needed)s role, and yours is %(held)s.")
            % {"needed": needed.label.lower(), "held": held.label.lower()},
            code="forbidden",
            suggestion=_("An admin of the team can change your role."),
        )
