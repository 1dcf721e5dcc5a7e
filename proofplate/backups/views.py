from django import forms
from django.contrib import messages
from django.http import HttpResponse, StreamingHttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from proofplate.backups.deletion import delete_team
from proofplate.backups.export import export_team
from proofplate.teams.models import Role
from proofplate.teams.pages import TeamRequest, team_page
from proofplate.teams.quota import quota_of
from proofplate.web.forms import refusals_on


class DeletionForm(forms.Form):
    name = forms.CharField(
        label=gettext_lazy("To confirm, type the team's name"),
        widget=forms.TextInput({"autocomplete": "off"}),
    )


@team_page(Role.ADMIN)
def data(request: TeamRequest) -> HttpResponse:
    """What the team stores, and the forms that export and delete it."""
    team, form = request.team, DeletionForm(request.POST or None)
    if form.is_valid():
        with refusals_on(form):
            record = delete_team(request.user, team, confirmation=form.cleaned_data["name"])
            messages.success(request, _("%(team)s has been deleted.") % {"team": team})
            if not record.files_removed:
                leftovers = _("Its files could not be removed yet. The operator's log says why.")
                messages.warning(request, leftovers)
            return redirect("home")
    return render(request, "backups/data.html", {"form": form, "quota": quota_of(team)})


@never_cache
@require_POST
@team_page(Role.ADMIN)
def export(request: TeamRequest) -> StreamingHttpResponse:
    name = f"{slugify(request.team.name, allow_unicode=True) or 'team'}-{timezone.localdate()}.zip"
    return StreamingHttpResponse(
        export_team(request.user, request.team),
        content_type="application/zip",
        headers={"Content-Disposition": content_disposition_header(True, name)},
    )
