"""People, teams and what they hold. Read `people` first, and then `scoping`."""

from proofplate.teams.models.audit import AuditEntry, AuditHead, AuditLink
from proofplate.teams.models.credentials import ApiKey, Invitation, SetupLink
from proofplate.teams.models.deleted import DeletedTeam
from proofplate.teams.models.files import StorageQuota, StoredFile
from proofplate.teams.models.identities import Identity
from proofplate.teams.models.membership import Membership
from proofplate.teams.models.people import Role, Team, User
from proofplate.teams.models.scoping import TeamOwned, TeamQuerySet, TeamScoped

__all__ = [
    "ApiKey",
    "AuditEntry",
    "AuditHead",
    "AuditLink",
    "DeletedTeam",
    "Identity",
    "Invitation",
    "Membership",
    "Role",
    "SetupLink",
    "StorageQuota",
    "StoredFile",
    "Team",
    "TeamOwned",
    "TeamQuerySet",
    "TeamScoped",
    "User",
]
