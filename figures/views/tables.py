"""Bringing a table in, and seeing how it was read."""

from contextlib import suppress
from typing import Any
from uuid import UUID

from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_safe

from figures.core.spec.answers import Change, answered, merged
from figures.core.spec.data import Data, Reading
from figures.core.spec.request import FigureRequest
from figures.downloads import send_table
from figures.forms.questions import asked_in, given_answer, in_words
from figures.forms.tables import ReadingForm, UploadForm, query_for
from figures.forms.words import SentenceForm
from figures.models import Dataset
from figures.models.datasets import UploadKind
from figures.services.datasets import (
    preview_dataset,
    search_datasets,
    survey_dataset,
    upload_dataset,
)
from figures.services.figures import create_figure
from figures.services.uploads import kind_of
from figures.services.uses import unless_abandoned
from figures.views.sheets import sheet_context
from proofplate.errors import Refusal
from proofplate.limits import MEGABYTE
from proofplate.teams.access import require_role
from proofplate.teams.models import Role
from proofplate.teams.pages import TeamRequest, find_for_page, team_page
from proofplate.web.paging import asked_page

RECENT_TABLES = 12
UPLOADS_PER_PAGE = 50
LARGEST_SHEET_SHOWN = 2 * MEGABYTE


@require_http_methods(["GET", "HEAD", "POST"])
@team_page(Role.EDITOR)
def upload(request: TeamRequest) -> HttpResponse:
    form = UploadForm(request.POST, request.FILES) if request.method == "POST" else UploadForm()
    if form.is_valid():
        try:
            name, content = form.table()
            if kind_of(name, content) != UploadKind.TABLE:
                advice = _("Outlines go in a map's form, and pictures in panels or a preflight.")
                raise Refusal(_("%s is not a table.") % name, suggestion=advice)
            return redirect(upload_dataset(request.user, request.team, name, content))
        except Refusal as refusal:
            form.add_error("file" if form.cleaned_data["file"] else "text", in_words(refusal))
    wanted = request.GET.get("q", "")
    tables = search_datasets(request.user, request.team, wanted, UploadKind.TABLE)[:RECENT_TABLES]
    context = {"form": form, "tables": tables, "wanted": wanted}
    context["may_be_more"] = bool(wanted) or len(tables) == RECENT_TABLES
    return render(request, "figures/upload.html", context, status=400 if form.errors else 200)


@require_safe
@team_page()
def uploads(request: TeamRequest) -> HttpResponse:
    wanted = request.GET.get("q", "")
    rows = search_datasets(request.user, request.team, wanted).defer("summary")
    context = {"page": asked_page(request, rows, UPLOADS_PER_PAGE), "wanted": wanted}
    return render(request, "figures/uploads.html", context)


@require_http_methods(["GET", "HEAD", "POST"])
def preview(request: TeamRequest, pk: UUID) -> HttpResponse:
    dataset = unless_abandoned(
        find_for_page(request, Dataset.objects.filter(kind=UploadKind.TABLE), pk)
    )
    form, table, problem = ReadingForm(request.GET), None, None
    if form.is_valid():
        try:
            if change := given_answer(request.GET):
                return redirect(f"{request.path}?{query_for(_with_answer(form.reading(), change))}")
            table = preview_dataset(request.user, dataset, form.reading())
        except Refusal as refusal:
            problem = refusal
    sentence = SentenceForm(request.POST if request.method == "POST" else None)
    context: dict[str, Any] = {"dataset": dataset, "form": form, "table": table}
    context |= {"problem": problem, "sentence": sentence}
    if sentence.is_bound:
        require_role(request.user, dataset.team, Role.EDITOR)
    if table and sentence.is_valid():
        data, change = Data(dataset=dataset.pk, **dict(form.reading())), given_answer(request.POST)
        try:
            asked = FigureRequest(
                prompt=sentence.cleaned_data["prompt"], data=data, column="single"
            )
            made = create_figure(request.user, request.team, answered(asked, change))
            return redirect(made.figure)
        except Refusal as refusal:
            context["question"] = asked_in(refusal.as_json(), change)
            if not context["question"]:
                sentence.add_error("prompt", in_words(refusal))
    if table:
        context["rows"] = [list(zip(table.columns, row, strict=True)) for row in table.first_rows]
    # The sheet takes a second reading of the whole file.
    is_large = dataset.file.size > LARGEST_SHEET_SHOWN
    context["is_sheet_hidden"] = is_large and table and "cells" not in request.GET
    if form.is_valid() and not context["is_sheet_hidden"]:
        with suppress(Refusal):  # The page already gives the cause.
            found = survey_dataset(request.user, dataset, form.reading())
            context["sheet"] = found and sheet_context(found)
    return render(request, "figures/table.html", context, status=400 if sentence.is_bound else 200)


def _with_answer(reading: Reading, change: Change) -> Reading:
    return Reading.parse(merged({"data": reading.as_given()}, change).get("data", {}))


@require_safe
def table_file(request: TeamRequest, pk: UUID) -> HttpResponseBase:
    return send_table(request, unless_abandoned(find_for_page(request, Dataset.objects.all(), pk)))
