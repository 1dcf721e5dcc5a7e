"""Adding to the chain, and the hashes that hold it together."""

import hashlib
import json
from datetime import UTC
from decimal import Decimal
from operator import attrgetter
from typing import Any

from django.core.serializers.json import DjangoJSONEncoder
from django.db import connection
from django.db.transaction import TransactionManagementError

from proofplate.long_work import forbid_hand_over
from proofplate.teams.actions import AuditAction
from proofplate.teams.models import AuditEntry, AuditHead, AuditLink, Team, TeamScoped, User


def audit(
    actor: User | None,
    action: AuditAction,
    target: TeamScoped | Team,
    *,
    before: Any = None,
    after: Any = None,
    vouched: str | None = None,
) -> AuditEntry:
    """Record a change, in the transaction that makes it. No actor means the operator.

    `vouched` is the target's `content_hash`, where that is too slow to work out under the lock.
    """
    if not connection.in_atomic_block:
        raise TransactionManagementError("audit() belongs in the transaction of its change.")
    forbid_hand_over()
    team = target if isinstance(target, Team) else target.owning_team
    head = lock_team(team)
    key = actor.acting_key if actor else None
    entry = AuditEntry(
        team=team,
        sequence=head.sequence + 1,
        actor_id=str(actor.pk) if actor else "",
        actor_name=actor.username if actor else "",
        api_key_id=str(key.pk) if key else "",
        api_key_name=key.name if key else "",
        action=action.value,
        target_type=target._meta.label_lower,
        target_id=str(target.pk),
        target_name=str(target)[:200],
        before=_plain(before),
        after=_plain(after),
        content_hash=content_hash(target) if vouched is None else vouched,
        previous_hash=head.hash,
    )
    related = _related_ids(target)
    entry.hash = entry_hash(entry, related)
    entry.save(force_insert=True)
    AuditLink.objects.bulk_create(
        AuditLink(entry=entry, kind=kind, value=value) for kind, value in related.items()
    )
    head.sequence, head.hash = entry.sequence, entry.hash
    head.save()
    return entry


def lock_team(team: Team) -> AuditHead:
    """Make the team's other audited changes wait until this transaction ends."""
    return AuditHead.objects.select_for_update().get_or_create(team=team)[0]


def entry_hash(entry: AuditEntry, related: dict[str, str]) -> str:
    """Format 1. Logs in use depend on every detail, so a change needs a new format number."""
    return _digest(
        {
            "format": entry.format,
            "id": entry.pk,
            "team": entry.team_id,
            "sequence": entry.sequence,
            "at": entry.created_at.astimezone(UTC).isoformat(timespec="microseconds"),
            "actor": [entry.actor_id, entry.actor_name],
            "apiKey": [entry.api_key_id, entry.api_key_name],
            "action": entry.action,
            "target": [entry.target_type, entry.target_id, entry.target_name],
            "related": related,
            "before": entry.before,
            "after": entry.after,
            "content": entry.content_hash,
            "previous": entry.previous_hash,
        }
    )


def content_hash(target: TeamScoped | Team) -> str:
    content = None if isinstance(target, Team) else target.audit_content()
    return "" if content is None else _digest(content)


def _related_ids(target: TeamScoped | Team) -> dict[str, str]:
    paths = {} if isinstance(target, Team) else target.audit_links
    ids = {kind: attrgetter(path)(target) for kind, path in paths.items()}
    return {kind: str(value) for kind, value in ids.items() if value is not None}


def _digest(value: Any) -> str:
    text = json.dumps(_plain(value), sort_keys=True, separators=(",", ":"))
    return hashlib.sha256(text.encode()).hexdigest()


def _plain(value: Any) -> Any:
    """`value` as it will come back from either database."""
    text = json.dumps(value, cls=DjangoJSONEncoder, allow_nan=False)
    return json.loads(text, parse_float=_number)


def _number(text: str) -> int | float:
    # PostgreSQL returns 1e20 as a whole number, and -0.0 without its sign.
    return int(Decimal(text)) if float(text).is_integer() else float(text)
