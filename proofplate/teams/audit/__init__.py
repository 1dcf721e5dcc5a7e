"""The audit log: a hash chain for each team. Read `chain` first."""

from proofplate.teams.actions import AuditAction
from proofplate.teams.audit.chain import audit

__all__ = ["AuditAction", "audit"]
