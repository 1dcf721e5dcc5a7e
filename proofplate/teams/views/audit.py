import json
from typing import Any

from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from proofplate.teams.audit.search import search_log
from proofplate.teams.forms import AuditFilterForm
from proofplate.teams.models import AuditEntry, AuditHead, Role
from proofplate.teams.pages import TeamRequest, team_page
from proofplate.web.paging import asked_page

ENTRIES_PER_PAGE = 50


@require_safe
@team_page(Role.AUDITOR)
def log(request: TeamRequest) -> HttpResponse:
    form = AuditFilterForm(request.GET)
    entries = (
        search_log(request.user, request.team, **form.filters())
        if form.is_valid()
        else AuditEntry.objects.order_by("sequence").none()
    )
    page = asked_page(request, entries, ENTRIES_PER_PAGE)
    context = {
        "form": form,
        "page": page,
        "rows": [(entry, _changes(entry)) for entry in page],
        "head": AuditHead.objects.filter(team=request.team).first(),
    }
    return render(request, "teams/audit.html", context)


def _changes(entry: AuditEntry) -> list[tuple[str, str, str]]:
    """Each recorded value's name, with what it was and what it became."""
    before, after = _as_text(entry.before), _as_text(entry.after)
    return [(name, before.get(name, ""), after.get(name, "")) for name in before | after]


def _as_text(state: Any) -> dict[str, str]:
    values = state if isinstance(state, dict) else {"": state}
    return {
        name: value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
        for name, value in values.items()
        if value is not None
    }
