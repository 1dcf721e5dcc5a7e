"""The audit log: a hash chain for each team. Read `chain` first."""

from proofplate.teams.actions import AuditAction
from proofplate.teams.audit.chain import audit
from proofplate.teams.audit.downloads import record_download

__all__ = ["AuditAction", "audit", "record_download"]
