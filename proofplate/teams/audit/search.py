"""Reading the audit log."""

import json
from collections.abc import Mapping
from datetime import datetime
from uuid import UUID

from django.apps import apps
from django.db.models import Q, QuerySet

from proofplate.teams.access import require_role
from proofplate.teams.models import AuditEntry, Role, Team, TeamScoped, User
from proofplate.web.search import narrowed


def linked_models() -> dict[str, type[TeamScoped]]:
    """What the log can be filtered by, such as {"document": Document}."""
    models = [model for model in apps.get_models() if issubclass(model, TeamScoped)]
    return {kind: model for model in models if (kind := model.audit_kind())}


def link_kinds() -> list[str]:
    return sorted(linked_models())


def search_log(
    reader: User,
    team: Team,
    *,
    actor: str | None = None,
    action: str | None = None,
    since: datetime | None = None,
    until: datetime | None = None,
    text: str | None = None,
    related: Mapping[str, UUID | None] | None = None,
) -> QuerySet[AuditEntry]:
    """Entries, newest first. `actor` is a username or an id; `until` is not included."""
    require_role(reader, team, Role.AUDITOR)
    sought = " ".join(filter(None, [text, actor, action]))
    entries = narrowed(AuditEntry.objects.of_team(team), sought, AuditEntry.indexed_text)
    if actor:
        entries = entries.filter(Q(actor_name__iexact=actor) | Q(actor_id=actor))
    if action:
        entries = entries.filter(action=action)
    if since:
        entries = entries.filter(created_at__gte=since)
    if until:
        entries = entries.filter(created_at__lt=until)
    if text:
        entries = entries.filter(_mentions(text))
    for kind, value in (related or {}).items():
        if value:
            entries = entries.filter(links__kind=kind, links__value=str(value))
    return entries.order_by("-sequence").prefetch_related("links")


def _mentions(text: str) -> Q:
    in_json = json.dumps(text, ensure_ascii=False)[1:-1]
    return (
        Q(target_name__mentions=text)
        | Q(target_id=text)
        | Q(actor_name__mentions=text)
        | Q(action__mentions=text)
        | Q(before__mentions=in_json)
        | Q(after__mentions=in_json)
    )
