from uuid import UUID

from django.conf import settings
from django.contrib import messages
from django.db.models.functions import Lower
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from proofplate.errors import Refusal
from proofplate.teams.forms import RoleForm
from proofplate.teams.mail import send_reset
from proofplate.teams.models import Membership, Role
from proofplate.teams.pages import TeamRequest, find_for_page, team_page
from proofplate.teams.services.resets import reset_for_member
from proofplate.teams.services.teams import change_role, remove_member
from proofplate.web.forms import refusals_as_messages
from proofplate.web.links import absolute_url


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
@require_POST
def reset_password(request: TeamRequest, pk: UUID) -> HttpResponse:
    member = find_for_page(request, Membership.objects.all(), pk, Role.ADMIN)
    by_email = bool(settings.SENDS_EMAIL and member.user.email)
    with refusals_as_messages(request):
        path = reset_for_member(request.user, member, by_email=by_email)
        if not by_email:
            context = {"member": member, "link": absolute_url(request, path)}
            return render(request, "teams/reset_link.html", context)
        send_reset(request, member.user, path)
        messages.success(request, _("A link was sent to %(name)s by e-mail.") % {"name": member})
    return redirect("teams:members", request.team.pk)
