"""Starting an export, watching it, and handing out its files to pages and the API alike."""

from uuid import UUID

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.utils.text import slugify
from django.views.decorators.http import require_POST, require_safe

from figures.forms.manuscripts import ExportForm
from figures.models.manuscripts import ManuscriptExport
from figures.services.manuscripts.board import board_of
from figures.services.manuscripts.corrections import corrected_in
from figures.services.manuscripts.exporting import cancel_export, start_export
from figures.services.manuscripts.finding import live_exports, live_manuscripts
from figures.services.manuscripts.progress import progress_of
from figures.views.manuscripts.board import show_board
from figures.views.manuscripts.forms import rebased
from proofplate.teams.audit import record_download
from proofplate.teams.files import serve_file
from proofplate.teams.models import Role
from proofplate.teams.pages import TeamRequest, find_for_page
from proofplate.web.errors import not_found
from proofplate.web.forms import refusals_on


@require_POST
def start(request: TeamRequest, pk: UUID) -> HttpResponse:
    manuscript = find_for_page(request, live_manuscripts(), pk, Role.EDITOR)
    form = ExportForm(request.POST, manuscript, board_of(manuscript))
    if form.is_valid():
        given = form.cleaned_data
        with refusals_on(form):
            export = start_export(
                request.user,
                manuscript,
                file_format=given.get("format"),
                overrides={version: given[str(version)] for version in form.overridable},
                based_on=given["based_on"],
            )
            return redirect(export)
    return show_board(request, manuscript, rebased(form, manuscript.revision), export_form=form)


@require_safe
def export_page(request: TeamRequest, pk: UUID) -> HttpResponse:
    export = find_for_page(request, live_exports(), pk)
    context = {
        "manuscript": export.manuscript,
        "export": export,
        "progress": progress_of(export),
        "corrected": corrected_in(export),
        "holds_whole_inputs": export.format_version < 2,
        "overrides": export.figures.exclude(problem="").order_by("number"),
    }
    return render(request, "figures/manuscripts/export.html", context)


@require_POST
def cancel(request: TeamRequest, pk: UUID) -> HttpResponse:
    export = find_for_page(request, live_exports(), pk, Role.EDITOR)
    cancel_export(request.user, export)
    return redirect(export)


@require_safe
def export_file(request: TeamRequest, pk: UUID, name: str) -> HttpResponseBase:
    return send_export(request, live_exports().find(request.user, pk), name)


def send_export(request: HttpRequest, export: ManuscriptExport, name: str) -> HttpResponseBase:
    stored = {"manuscript.pdf": export.pdf, "manuscript.zip": export.archive}.get(name)
    if not (stored and export.archive):
        raise not_found()
    stem = slugify(export.title, allow_unicode=True)[:60].strip("-") or "manuscript"
    kind = name.rpartition(".")[2]
    saved_as = f"{stem}-{export.journal}-{export.number}.{kind}"
    record_download(request, export, saved_as)
    return serve_file(request, stored, filename=saved_as, content_type=f"application/{kind}")
