"""The page that makes a figure, or its next version."""

from collections.abc import Callable
from typing import Any
from uuid import UUID

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_POST

from figures.core.examples.starters import STARTS
from figures.core.spec.answers import answered
from figures.core.spec.data import Data
from figures.core.spec.request import FigureRequest
from figures.forms.base import UnreadTableForm
from figures.forms.json_text import JsonForm
from figures.forms.map import suggested_map
from figures.forms.questions import asked_in, given_answer, in_words
from figures.forms.tables import ReadingForm
from figures.models import Dataset
from figures.services.datasets import preview_dataset
from figures.services.search import live_figures
from figures.services.uses import unless_abandoned
from figures.views.editor_forms import EditorForm, as_understood, form_for, posted_form
from figures.views.feedback import give_feedback
from figures.views.saving import Saving
from proofplate.errors import Question, Refusal
from proofplate.teams.models import Role
from proofplate.teams.pages import TeamRequest, find_for_page, team_page
from proofplate.web.errors import not_found, status_of
from proofplate.web.forms import in_full


@require_http_methods(["GET", "HEAD", "POST"])
def create(request: TeamRequest, pk: UUID) -> HttpResponse:
    dataset = unless_abandoned(find_for_page(request, Dataset.objects.all(), pk, Role.EDITOR))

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
    try:
        return _editor(Saving(request), suggested, {"dataset": dataset, "heading": heading})
    except Question:
        return redirect(f"{dataset.get_absolute_url()}?{request.GET.urlencode()}")


@require_http_methods(["GET", "HEAD", "POST"])
@team_page(Role.EDITOR)
def start(request: TeamRequest, kind: str) -> HttpResponse:
    """A figure that needs no table."""
    if kind not in STARTS:
        raise not_found()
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


@require_POST
def answer(request: TeamRequest, pk: UUID) -> HttpResponse:
    """To the question on which the current version stopped."""
    figure = find_for_page(request, live_figures(), pk, Role.EDITOR)
    current, change = figure.current_version, given_answer(request.POST)
    if not (change and current.error):
        return redirect(figure)
    if current.awaits_writer and current.feedback:
        return give_feedback(request, figure, {**request.POST.dict(), "feedback": current.feedback})
    editor, asked = _Editor(Saving(request, figure)), answered(current.request, change)
    try:
        return redirect(editor.saving.save(asked))
    except Refusal as refusal:
        action = reverse("figures:edit", args=[figure.pk])
        context = {"figure": figure, "dataset": current.dataset, "action": action}
        return editor.page(editor.form_for(asked), context, refusal)


def _editor(
    saving: Saving, first: Callable[[], FigureRequest], context: dict[str, Any]
) -> HttpResponse:
    editor = _Editor(saving)
    if saving.request.method == "POST":
        return editor.posted(context)
    return editor.page(editor.form_for(first()), context)


class _Editor:
    def __init__(self, saving: Saving) -> None:
        self.saving, self.request = saving, saving.request
        self._offers_tables = saving.figure is not None

    def form_for(self, asked: FigureRequest) -> EditorForm:
        return form_for(self.request, asked, offers_tables=self._offers_tables)

    def posted(self, context: dict[str, Any]) -> HttpResponse:
        """A button named `show` brings the request back as fields or as JSON; any other saves."""
        form, refusal = posted_form(self.request, offers_tables=self._offers_tables)
        if refusal or not form.is_valid():
            return self.page(form, context, refusal)
        show = self.request.POST.get("show")
        try:
            change = given_answer(self.request.POST)
            asked = answered(form.request(), change)
            if show == "json":
                return self.page(JsonForm.showing(asked), context)
            if isinstance(form, UnreadTableForm):
                return self.page(self.form_for(as_understood(self.request.team, asked)), context)
            if show is not None:
                return self.page(self.form_for(asked), context)
            # Should it be refused again, the form must hold all that has been settled so far.
            if isinstance(form, JsonForm):
                form = JsonForm.showing(asked) if change else form
            elif change or form.is_outdated:
                form = self.form_for(asked)
            return redirect(self.saving.save(asked))
        except Refusal as error:
            return self.page(form, context, error)

    def page(
        self, form: EditorForm, context: dict[str, Any], refusal: Refusal | None = None
    ) -> HttpResponse:
        status = status_of(refusal) if refusal else 400 if form.errors else 200
        if isinstance(form, UnreadTableForm):
            refusal = refusal or form.problem
        is_json, question = (
            isinstance(form, JsonForm),
            asked_in(refusal.as_json() if refusal else None),
        )
        name = refusal.field if refusal and refusal.field in form.fields else None
        if refusal and not question:
            form.cleaned_data = getattr(form, "cleaned_data", {})  # An unbound form has none.
            form.add_error(name, in_full(refusal) if is_json else in_words(refusal))
        figure = self.saving.figure
        context = context | {
            "form": form,
            "is_json": is_json,
            "is_unread": isinstance(form, UnreadTableForm),
            "is_refused": not question and (status != 200 or bool(form.errors)),
            "question": question,
            "own_answer": name and form[name],
            "saving": self.saving,
            "version": figure and figure.current,
        }
        return render(self.request, "figures/editor.html", context, status=status)
