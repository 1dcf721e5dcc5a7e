"""The buttons of a session's page."""

from uuid import UUID

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from proofplate.teams.models import Role
from proofplate.teams.pages import TeamRequest, find_for_page
from proofplate.web.forms import refusals_as_messages, refusals_on
from refinement.forms.sessions import AdoptionForm, FeedbackForm
from refinement.services import sessions as service
from refinement.views.sessions import session_page


@require_POST
def cancel(request: TeamRequest, pk: UUID) -> HttpResponse:
    session = find_for_page(request, service.sessions(), pk)
    with refusals_as_messages(request):
        service.cancel_session(request.user, session)
    return redirect(session)


@require_POST
def resume(request: TeamRequest, pk: UUID) -> HttpResponse:
    session = find_for_page(request, service.sessions(), pk)
    with refusals_as_messages(request):
        service.continue_session(request.user, session)
    return redirect(session)


@require_POST
def feedback(request: TeamRequest, pk: UUID) -> HttpResponse:
    session = find_for_page(request, service.sessions(), pk, Role.EDITOR)
    form = FeedbackForm(request.POST)
    if form.is_valid():
        with refusals_on(form):
            said = form.cleaned_data["feedback"]
            return redirect(service.continue_session(request.user, session, said))
    return session_page(request, session, form)


@require_POST
def choose(request: TeamRequest, pk: UUID, number: int) -> HttpResponse:
    session = find_for_page(request, service.sessions(), pk)
    with refusals_as_messages(request):
        service.choose_winner(request.user, session, number)
        messages.success(request, _("Image %d is now the winner.") % number)
    return redirect(session)


@require_POST
def adopt(request: TeamRequest, pk: UUID) -> HttpResponse:
    session, form = find_for_page(request, service.sessions(), pk), AdoptionForm(request.POST)
    with refusals_as_messages(request):
        based_on = form.cleaned_data["based_on"] if form.is_valid() else None
        service.adopt_winner(request.user, session, based_on=based_on)
        messages.success(request, _("The document now shows this image, and holds its prompt."))
    return redirect(session)
