"""The page that makes a figure, or its next version."""

from collections.abc import Callable
from functools import partial
from typing import Any
from uuid import UUID

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods

from figures.forms.figure import FigureForm, JsonForm, parse_request
from figures.forms.tables import ReadingForm
from figures.models import Dataset, FigureSpec
from figures.services.datasets import preview_data, preview_dataset, search_datasets
from figures.services.figures import create_figure, edit_figure
from figures.services.search import live_figures
from figures.spec.data import Data
from figures.spec.request import FigureRequest
from figures.views.versions import posted_id
from proofplate.errors import Refusal
from proofplate.teams.models import Role
from proofplate.teams.pages import TeamRequest, find_for_page
from proofplate.web.errors import status_of
from proofplate.web.forms import in_full

TABLES_OFFERED = 50


@require_http_methods(["GET", "HEAD", "POST"])
def create(request: TeamRequest, pk: UUID) -> HttpResponse:
    dataset = find_for_page(request, Dataset.objects.all(), pk, Role.EDITOR)

    def suggested() -> FigureRequest:
        options = ReadingForm(request.GET)
        if not options.is_valid():
            raise Refusal(_("The reading options cannot be used."))
        reading = options.reading()
        charts = preview_dataset(request.user, dataset, reading).suggested_charts
        data = Data(dataset=dataset.pk, **dict(reading))
        return FigureRequest(data=data, column="single", **({"chart": charts[0]} if charts else {}))

    def save(asked: FigureRequest) -> FigureSpec:
        return create_figure(request.user, request.team, asked)

    return _editor(request, suggested, save, {"dataset": dataset})


@require_http_methods(["GET", "HEAD", "POST"])
def edit(request: TeamRequest, pk: UUID) -> HttpResponse:
    figure = find_for_page(request, live_figures(), pk, Role.EDITOR)
    current = figure.current_version
    context: dict[str, Any] = {
        "figure": figure,
        "version": current,
        "dataset": current.dataset,
        "based_on": request.POST.get("based_on", current.pk),
    }

    def save(asked: FigureRequest) -> FigureSpec:
        based_on = posted_id(request, "based_on")
        try:
            return edit_figure(request.user, figure, asked, based_on=based_on)
        except Refusal as refusal:
            if refusal.code == "stale_version":
                # They have been told, so sending the form again is a choice to go on top.
                figure.refresh_from_db()
                context.update(based_on=figure.current_id, version=figure.current, is_stale=True)
                refusal.suggestion = _("Your changes are still below. Save again to use them.")
            raise

    return _editor(request, lambda: current.request, save, context)


def _editor(
    request: TeamRequest,
    first: Callable[[], FigureRequest],
    save: Callable[[FigureRequest], FigureSpec],
    context: dict[str, Any],
) -> HttpResponse:
    """A button named `show` brings the request back as fields or as JSON; any other saves it."""
    status, show = 200, request.POST.get("show")
    fields = partial(_fields, request, offers_tables="figure" in context)
    form: FigureForm | JsonForm
    if request.method != "POST":
        form = fields(first())
    else:
        if "json" in request.POST:
            form = JsonForm(request.POST)
        else:
            form = fields(parse_request(request.POST.get("base", "")), request.POST)
        try:
            if not form.is_valid():
                status = 400
            elif show is None:
                return redirect(save(form.request()).figure)
            elif show == "json":
                form = JsonForm.showing(form.request())
            else:
                form = fields(form.request())
        except Refusal as refusal:
            status = status_of(refusal)
            form.add_error(
                refusal.field if refusal.field in form.fields else None, in_full(refusal)
            )
    context |= {"form": form, "is_json": isinstance(form, JsonForm), "is_refused": status != 200}
    return render(request, "figures/editor.html", context, status=status)


def _fields(
    request: TeamRequest, base: FigureRequest, data: Any = None, *, offers_tables: bool
) -> FigureForm:
    table = preview_data(request.user, request.team, base.data)
    others = []
    if offers_tables and base.data.dataset:
        datasets = search_datasets(request.user, request.team).defer("summary")
        own = datasets.get(pk=base.data.dataset)
        others = list(dict.fromkeys([own, *datasets[:TABLES_OFFERED]]))
    return FigureForm(data, base, table, others if len(others) > 1 else [])
