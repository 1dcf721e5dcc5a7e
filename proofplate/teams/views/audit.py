from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from proofplate.teams.audit.changes import changes_in
from proofplate.teams.audit.search import linked_models, search_log
from proofplate.teams.forms import AuditFilterForm
from proofplate.teams.models import AuditEntry, AuditHead, Role
from proofplate.teams.pages import TeamRequest, team_page
from proofplate.web.paging import asked_page

ENTRIES_PER_PAGE = 50


@require_safe
@team_page(Role.AUDITOR)
def log(request: TeamRequest) -> HttpResponse:
    form, models = AuditFilterForm(request.GET), linked_models()
    entries = (
        search_log(request.user, request.team, **form.filters())
        if form.is_valid()
        else AuditEntry.objects.order_by("sequence").none()
    )
    chosen = {kind: pk for kind in models if (pk := form.cleaned_data.get(kind))}

    def further_filters(entry: AuditEntry) -> list[tuple[str, str, object]]:
        return [
            (kind, pk, models[kind]._meta.verbose_name)
            for kind, pk in entry.related.items()
            if kind in models and kind not in chosen
        ]

    page = asked_page(request, entries, ENTRIES_PER_PAGE)
    context = {
        "form": form,
        "subjects": [
            subject
            for kind, pk in chosen.items()
            for subject in models[kind].objects.of_team(request.team).filter(pk=pk)
        ],
        "page": page,
        "rows": [(entry, changes_in(entry), further_filters(entry)) for entry in page],
        "head": AuditHead.objects.filter(team=request.team).first(),
    }
    return render(request, "teams/audit.html", context)
