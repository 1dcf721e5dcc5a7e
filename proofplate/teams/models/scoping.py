"""The base of every row that belongs to a team."""

from operator import attrgetter
from typing import Any, ClassVar, Self, TypeVar
from uuid import UUID, uuid4

from django.core.exceptions import ValidationError
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from proofplate.teams.models.people import Role, Team, User
from proofplate.web.errors import not_found

Row = TypeVar("Row", bound="TeamScoped", covariant=True)


class TeamQuerySet(models.QuerySet[Row]):
    def of_team(self, team: Team) -> Self:
        return self.filter(**{self.model.team_path: team})

    def visible_to(self, user: User, role: Role = Role.VIEWER) -> Self:
        return self.filter(**{f"{self.model.team_path}__in": user.teams(role)})

    def find(self, user: User, pk: UUID | str) -> Row:
        """The row, in any of the user's teams. Another team's is refused as if it were absent."""
        try:
            row = self.visible_to(user).get(pk=pk)
        except (self.model.DoesNotExist, ValidationError):
            raise not_found() from None
        row.require_available()
        return row


class TeamScoped(models.Model):
    """A row that reaches its team through `team_path`, such as "figure__team"."""

    id = models.UUIDField(primary_key=True, default=uuid4, editable=False)
    created_at = models.DateTimeField(_("created"), default=timezone.now, editable=False)

    team_path: ClassVar[str] = "team"
    # What the audit log can be filtered by, and the attribute that holds each id,
    # such as {"position": "position_id", "document": "position.document_id"}.
    audit_links: ClassVar[dict[str, str]] = {}

    objects = TeamQuerySet.as_manager()

    class Meta:
        abstract = True

    @property
    def owning_team(self) -> Team:
        team: Team = attrgetter(self.team_path.replace("__", "."))(self)
        return team

    @property
    def audit_log_url(self) -> str | None:
        """The page of the entries that concern this row, if the log can be filtered by it."""
        if kind := self.audit_kind():
            return reverse("teams:audit", args=[self.owning_team.pk], query={kind: self.pk})
        return None

    @classmethod
    def audit_kind(cls) -> str | None:
        """The name under which entries link to a row of this model, such as "document"."""
        return next((kind for kind, path in cls.audit_links.items() if path == "pk"), None)

    def require_available(self) -> None:
        """Refuse, while the row is part of a change that is not whole yet."""

    def audit_content(self) -> Any:
        """JSON of what must never change in this row. `verifyaudit` checks it against the log."""
        return None


class TeamOwned(TeamScoped):
    """A row that names its team itself."""

    team = models.ForeignKey(Team, models.CASCADE, related_name="+", verbose_name=_("team"))

    class Meta:
        abstract = True
