from uuid import UUID

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from proofplate.teams.forms import KeyForm
from proofplate.teams.models import ApiKey
from proofplate.teams.pages import TeamRequest, find_for_page, team_page
from proofplate.teams.services.keys import create_key, list_keys, revoke_key
from proofplate.web.forms import refusals_on
from proofplate.web.links import absolute_url


@never_cache
@team_page()
def index(request: TeamRequest) -> HttpResponse:
    form, secret = KeyForm(request.POST or None), None
    if form.is_valid():
        with refusals_on(form):
            # Shown in this answer: a redirect would need the secret kept in the session.
            _key, secret = create_key(request.user, request.team, **form.cleaned_data)
            form = KeyForm()
    context = {
        "form": form,
        "secret": secret,
        "keys": list_keys(request.user, request.team),
        "example_url": absolute_url(request, reverse("api:me")),
    }
    return render(request, "teams/keys.html", context)


@require_POST
def revoke(request: TeamRequest, pk: UUID) -> HttpResponse:
    key = find_for_page(request, ApiKey.objects.all(), pk)
    revoke_key(request.user, key)
    messages.success(request, _("The key “%(name)s” no longer works.") % {"name": key.name})
    return redirect("teams:keys", request.team.pk)
