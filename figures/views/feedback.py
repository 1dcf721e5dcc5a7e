"""Changing a figure by words."""

from typing import Any
from uuid import UUID

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from figures.forms.questions import asked_in, given_answer, in_words
from figures.forms.words import FeedbackForm
from figures.models import Figure
from figures.services.figures import revise_figure
from figures.services.search import live_figures
from figures.views.version_context import report_context
from proofplate.errors import Refusal
from proofplate.teams.models import Role
from proofplate.teams.pages import TeamRequest, find_for_page
from proofplate.web.errors import status_of


@require_POST
def feedback(request: TeamRequest, pk: UUID) -> HttpResponse:
    figure = find_for_page(request, live_figures(), pk, Role.EDITOR)
    return give_feedback(request, figure, request.POST.dict())


def give_feedback(request: TeamRequest, figure: Figure, sent: dict[str, Any]) -> HttpResponse:
    version, answer = figure.current_version, given_answer(request.POST)
    form, status, question = FeedbackForm(sent, version), 400, None
    if form.is_valid():
        try:
            revise_figure(request.user, figure, **form.cleaned_data, answer=answer)
            return redirect(figure)
        except Refusal as refusal:
            status, question = status_of(refusal), asked_in(refusal.as_json(), answer)
            if not question:
                form.add_error("feedback", in_words(refusal))
    if not (version.result or question):
        messages.error(request, " ".join(map(str, form["feedback"].errors)))
        return redirect(figure)
    # They now see the current version, so sending the words again is a choice to build on it.
    form.data = {"feedback": sent.get("feedback"), "based_on": version.pk}
    context = {"figure": figure, "version": version, "feedback": form, "question": question}
    if not version.result:
        return render(request, "figures/feedback.html", context, status=status)
    return render(request, "figures/figure.html", context | report_context(version), status=status)
