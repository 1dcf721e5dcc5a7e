from typing import get_args
from uuid import UUID

from django.contrib import messages
from django.http import FileResponse, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from prompthistory import queries
from prompthistory.forms import ImportForm
from prompthistory.models import Document, DocumentImport
from prompthistory.services.exporting import Format
from prompthistory.services.importing import import_file
from prompthistory.serving import serve_export
from proofplate.teams.models import Role
from proofplate.teams.pages import TeamRequest, find_for_page, team_page
from proofplate.web.errors import absent
from proofplate.web.forms import refusals_on


@team_page(Role.EDITOR)
def import_new(request: TeamRequest) -> HttpResponse:
    return _import(request, None)


def merge(request: TeamRequest, pk: UUID) -> HttpResponse:
    return _import(request, find_for_page(request, queries.documents(), pk, Role.EDITOR))


@require_safe
def export(request: TeamRequest, pk: UUID, as_format: Format) -> FileResponse:
    document = find_for_page(request, queries.documents(), pk)
    if as_format not in get_args(Format):
        raise absent()
    return serve_export(request, request.user, document, as_format)


def _import(request: TeamRequest, into: Document | None) -> HttpResponse:
    form = ImportForm(request.POST, request.FILES) if request.method == "POST" else ImportForm()
    if form.is_valid():
        with refusals_on(form):
            record = import_file(request.user, request.team, form.upload(), into=into)
            messages.success(request, _summary(record))
            for note in record.notes:
                messages.warning(request, note)
            return redirect(record.document)
    return render(request, "prompthistory/import.html", {"form": form, "document": into})


def _summary(record: DocumentImport) -> str:
    if not any(record.counts.values()):
        return _("The file held nothing new.")
    summary = _(
        "Imported. New messages: %(messages)d. Prompt versions: %(versions)d. "
        "Pictures: %(imageFiles)d."
    )
    if record.counts["changedMessages"]:
        summary += " " + _("Changed messages: %(changedMessages)d.")
    return str(summary % record.counts)
