"""Which rows are a team's. A new model is found through its link to a team."""

from typing import Any

from django.apps import apps
from django.db import models

from proofplate.backups.rows import Table, tables_of
from proofplate.teams.models import Team, TeamScoped


def path_to_team(table: Table) -> str | None:
    """The lookup that every row of `table` has to its team, such as "entry__team"."""
    if issubclass(table, TeamScoped):
        return table.team_path
    for field in table._meta.concrete_fields:
        parent = field.related_model
        if isinstance(parent, type) and parent is not table and not field.null:
            if parent is Team:
                return field.name
            if onward := path_to_team(parent):
                return f"{field.name}__{onward}"
    return None


def rows_of(team: Team) -> list[models.QuerySet[Any]]:
    """All of them, each table before those through which it reaches the team."""
    paths = {table: path for table in tables_of(apps) if (path := path_to_team(table))}
    farthest_first = sorted(paths, key=lambda table: -paths[table].count("__"))
    owned = [table._base_manager.filter(**{paths[table]: team}) for table in farthest_first]
    return [*owned, Team.objects.filter(pk=team.pk)]
