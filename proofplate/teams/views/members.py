from uuid import UUID

from django.contrib import messages
from django.db.models.functions import Lower
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from proofplate.errors import Refusal
from proofplate.teams.forms import InvitationForm, RoleForm, TeamForm
from proofplate.teams.models import Invitation, Membership, Role
from proofplate.teams.pages import TeamRequest, enter_team, find_for_page, team_page
from proofplate.teams.services.invitations import invite, list_invitations, revoke_invitation
from proofplate.teams.services.teams import change_role, create_team, remove_member, rename_team
from proofplate.web.forms import refusals_as_messages, refusals_on
from proofplate.web.links import absolute_url


@require_safe
@team_page()
def current(request: TeamRequest) -> HttpResponse:
    return redirect("teams:members", request.team.pk)


@require_safe
@team_page()
def switch(request: TeamRequest) -> HttpResponse:
    return redirect("home")


def create(request: TeamRequest) -> HttpResponse:
    form = TeamForm(request.POST or None)
    if form.is_valid():
        with refusals_on(form):
            enter_team(request, create_team(request.user, form.cleaned_data["name"]))
            return redirect("home")
    return render(request, "teams/create.html", {"form": form})


@team_page(Role.ADMIN)
def rename(request: TeamRequest) -> HttpResponse:
    form = TeamForm(request.POST or None, initial={"name": request.team.name})
    if form.is_valid():
        with refusals_on(form):
            rename_team(request.user, request.team, form.cleaned_data["name"])
            messages.success(request, _("The name is saved."))
            return redirect("teams:settings", request.team.pk)
    return render(request, "teams/settings.html", {"form": form})


@require_safe
@team_page()
def index(request: TeamRequest) -> HttpResponse:
    members = request.team.memberships.select_related("user").order_by(Lower("user__username"))
    return render(request, "teams/members.html", {"members": members, "roles": Role.choices})


@require_POST
def set_role(request: TeamRequest, pk: UUID) -> HttpResponse:
    member = find_for_page(request, Membership.objects.all(), pk, Role.ADMIN)
    form = RoleForm(request.POST)
    if not form.is_valid():
        raise Refusal(_("Choose one of the four roles."), field="role")
    with refusals_as_messages(request):
        change_role(request.user, member, form.cleaned_data["role"])
        messages.success(request, _("The role of %(name)s is saved.") % {"name": member})
    return redirect("teams:members", request.team.pk)


@require_POST
def remove(request: TeamRequest, pk: UUID) -> HttpResponse:
    member = find_for_page(request, Membership.objects.all(), pk)
    with refusals_as_messages(request):
        remove_member(request.user, member)
        names = {"name": member, "team": request.team}
        messages.success(request, _("%(name)s is no longer in %(team)s.") % names)
        if member.user == request.user:
            return redirect("home")
    return redirect("teams:members", request.team.pk)


@never_cache
@team_page(Role.ADMIN)
def invitations(request: TeamRequest) -> HttpResponse:
    form, link = InvitationForm(request.POST or None), None
    if form.is_valid():
        with refusals_on(form):
            _invitation, secret = invite(request.user, request.team, **form.cleaned_data)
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
