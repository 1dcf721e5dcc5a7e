from proofplate.teams.models import DeletedTeam, StorageQuota
from proofplate.teams.quota import quota_of
from tests.support.access import ADMINS, NO_TEAM_ROLE, Call, Route, admin_routes

DELETED = "admin:teams_deletedteam"


def of_team(**data):
    return lambda cast: Call(cast.team.pk, data=data)


def a_deleted_team(cast):
    return Call(
        DeletedTeam.objects.create(team_id=cast.team.pk, team_created_at=cast.team.created_at).pk
    )


NOT_THERE = dict.fromkeys(["owner", "auditor"], 404)

ROUTES = [
    Route("backups:data", ADMINS, of_team()),
    Route("backups:data", ADMINS, of_team(name="Seabird Lab"), "POST", 302),
    Route("backups:export", ADMINS, of_team(), "POST"),
    *admin_routes(StorageQuota, lambda cast: quota_of(cast.team)),
    Route(f"{DELETED}_changelist", NO_TEAM_ROLE),
    Route(f"{DELETED}_add", NO_TEAM_ROLE),
    *(
        Route(f"{DELETED}_{view}", NO_TEAM_ROLE, a_deleted_team, expect=NOT_THERE)
        for view in ("change", "history", "delete")
    ),
]
