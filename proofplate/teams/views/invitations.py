from functools import partial
from uuid import UUID

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from proofplate.teams.forms import InvitationForm
from proofplate.teams.mail import send_invitation
from proofplate.teams.models import Invitation, Role
from proofplate.teams.pages import TeamRequest, find_for_page, team_page
from proofplate.teams.services.invitations import invite, list_invitations, revoke_invitation
from proofplate.web.forms import refusals_on
from proofplate.web.links import absolute_url


@never_cache
@team_page(Role.ADMIN)
def index(request: TeamRequest) -> HttpResponse:
    form, link = InvitationForm(request.POST or None), None
    if form.is_valid():
        with refusals_on(form):
            send = partial(send_invitation, request)
            invitation, secret = invite(request.user, request.team, **form.cleaned_data, send=send)
            if invitation.email:
                messages.success(request, _("The invitation was sent to %s.") % invitation.email)
                return redirect("teams:invitations", request.team.pk)
            form = InvitationForm()
            link = absolute_url(request, reverse("teams:join", args=[secret]))
    still_open = list_invitations(request.user, request.team)
    context = {"form": form, "link": link, "invitations": still_open}
    return render(request, "teams/invitations.html", context)


@require_POST
def revoke(request: TeamRequest, pk: UUID) -> HttpResponse:
    revoke_invitation(request.user, find_for_page(request, Invitation.objects.all(), pk))
    messages.success(request, _("That link no longer works."))
    return redirect("teams:invitations", request.team.pk)
