"""The page that makes a figure, or its next version."""

from collections.abc import Callable
from typing import Any
from uuid import UUID

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods

from figures.examples.starts import STARTS
from figures.forms.json_text import JsonForm
from figures.forms.map import suggested_map
from figures.forms.tables import ReadingForm
from figures.models import Dataset
from figures.services.datasets import preview_dataset
from figures.services.search import live_figures
from figures.spec.data import Data
from figures.spec.request import FigureRequest
from figures.views.editor_forms import EditorForm, as_understood, form_for, posted_form
from figures.views.saving import Saving
from proofplate.errors import Refusal
from proofplate.teams.models import Role
from proofplate.teams.pages import TeamRequest, find_for_page, team_page
from proofplate.web.errors import absent, status_of
from proofplate.web.forms import in_full


@require_http_methods(["GET", "HEAD", "POST"])
def create(request: TeamRequest, pk: UUID) -> HttpResponse:
    dataset = find_for_page(request, Dataset.objects.all(), pk, Role.EDITOR)

    def suggested() -> FigureRequest:
        options = ReadingForm(request.GET)
        if not options.is_valid():
            raise Refusal(_("The reading options cannot be used."))
        reading = options.reading()
        table = preview_dataset(request.user, dataset, reading)
        charts = table.suggested_charts
        data = Data(dataset=dataset.pk, **dict(reading))
        if "map" in request.GET:
            return FigureRequest(data=data, column="single", map=suggested_map(table))
        return FigureRequest(data=data, column="single", **({"chart": charts[0]} if charts else {}))

    heading = _("Choose the map") if "map" in request.GET else _("Choose the chart")
    return _editor(Saving(request), suggested, {"dataset": dataset, "heading": heading})


@require_http_methods(["GET", "HEAD", "POST"])
@team_page(Role.EDITOR)
def start(request: TeamRequest, kind: str) -> HttpResponse:
    """A figure that needs no table."""
    if kind not in STARTS:
        raise absent()
    context = {"kind": kind, "heading": _("New figure")}
    return _editor(Saving(request), lambda: FigureRequest.parse(STARTS[kind]), context)


@require_http_methods(["GET", "HEAD", "POST"])
def edit(request: TeamRequest, pk: UUID) -> HttpResponse:
    figure = find_for_page(request, live_figures(), pk, Role.EDITOR)
    current = figure.current_version
    return _editor(
        Saving(request, figure),
        lambda: as_understood(request.team, current.request),
        {"figure": figure, "dataset": current.dataset},
    )


def _editor(
    saving: Saving, first: Callable[[], FigureRequest], context: dict[str, Any]
) -> HttpResponse:
    """A button named `show` brings the request back as fields or as JSON; any other saves it."""
    request, offers_tables = saving.request, saving.figure is not None
    status, show = 200, request.POST.get("show")
    form: EditorForm
    if request.method != "POST":
        form = form_for(request, first(), offers_tables=offers_tables)
    else:
        form, refusal = posted_form(request, offers_tables=offers_tables)
        try:
            if refusal:
                raise refusal
            if not form.is_valid():
                status = 400
            elif show is None:
                return redirect(saving.save(form.request()))
            elif show == "json":
                form = JsonForm.showing(form.request())
            else:
                form = form_for(request, form.request(), offers_tables=offers_tables)
        except Refusal as error:
            status = status_of(error)
            form.add_error(error.field if error.field in form.fields else None, in_full(error))
    context |= {"form": form, "is_json": isinstance(form, JsonForm), "is_refused": status != 200}
    context |= {"saving": saving, "version": saving.figure and saving.figure.current}
    return render(request, "figures/editor.html", context, status=status)
