"""Bringing a table in, and seeing how it was read."""

from uuid import UUID

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_safe

from figures.forms.tables import ReadingForm, UploadForm
from figures.models import Dataset
from figures.services.datasets import preview_dataset, search_datasets, upload_dataset
from proofplate.errors import Refusal
from proofplate.teams.models import Role
from proofplate.teams.pages import TeamRequest, find_for_page, team_page
from proofplate.web.forms import in_full

RECENT_TABLES = 12


@require_http_methods(["GET", "HEAD", "POST"])
@team_page(Role.EDITOR)
def upload(request: TeamRequest) -> HttpResponse:
    form = UploadForm(request.POST, request.FILES) if request.method == "POST" else UploadForm()
    if form.is_valid():
        try:
            return redirect(upload_dataset(request.user, request.team, *form.table()))
        except Refusal as refusal:
            form.add_error("file" if form.cleaned_data["file"] else "text", in_full(refusal))
    wanted = request.GET.get("q", "").replace("\0", "")
    tables = search_datasets(request.user, request.team, wanted)[:RECENT_TABLES]
    context = {"form": form, "tables": tables, "wanted": wanted}
    context["may_be_more"] = bool(wanted) or len(tables) == RECENT_TABLES
    return render(request, "figures/upload.html", context, status=400 if form.errors else 200)


@require_safe
def preview(request: TeamRequest, pk: UUID) -> HttpResponse:
    dataset = find_for_page(request, Dataset.objects.all(), pk)
    form, table, problem = ReadingForm(request.GET), None, None
    if form.is_valid():
        try:
            table = preview_dataset(request.user, dataset, form.reading())
        except Refusal as refusal:
            problem = refusal
    context = {"dataset": dataset, "form": form, "table": table, "problem": problem}
    if table:
        context["rows"] = [list(zip(table.columns, row, strict=True)) for row in table.first_rows]
    return render(request, "figures/table.html", context)
