from django.http import HttpResponse, StreamingHttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from proofplate.errors import Refusal
from proofplate.teams.audit.export import send_log
from proofplate.teams.audit.reading import read_entries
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
    readings = read_entries(request.team.pk, list(page))
    context = {
        "form": form,
        "subjects": [
            subject
            for kind, pk in chosen.items()
            for subject in models[kind].objects.of_team(request.team).filter(pk=pk)
        ],
        "page": page,
        "rows": [(reading, further_filters(reading.entry)) for reading in readings],
        "head": AuditHead.objects.filter(team=request.team).first(),
    }
    return render(request, "teams/audit.html", context)


@require_safe
@team_page(Role.AUDITOR)
def export(request: TeamRequest) -> StreamingHttpResponse:
    form = AuditFilterForm(request.GET)
    for field, errors in form.errors.items():
        raise Refusal(f"{field}: {errors[0]}", field=field)
    entries = search_log(request.user, request.team, **form.filters())
    return send_log(request, entries, [request.team], request.GET.get("as", "csv"))
