from uuid import UUID

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from prompthistory import queries
from prompthistory.core import rewriting
from prompthistory.forms import PresetForm, TemplateForm
from prompthistory.services import preferences
from proofplate.teams.models import Role
from proofplate.teams.pages import TeamRequest, find_for_page, team_page
from proofplate.web.forms import refusals_on


@team_page(Role.EDITOR)
def presets(request: TeamRequest) -> HttpResponse:
    form = PresetForm(request.POST or None)
    if form.is_valid():
        with refusals_on(form):
            preferences.save_preset(request.user, request.team, **form.cleaned_data)
            return redirect("prompthistory:presets")
    context = {"form": form, "presets": queries.presets().of_team(request.team)}
    return render(request, "prompthistory/presets.html", context)


@require_POST
def delete_preset(request: TeamRequest, pk: UUID) -> HttpResponse:
    preset = find_for_page(request, queries.presets(), pk, Role.EDITOR)
    preferences.delete_preset(request.user, preset)
    return redirect("prompthistory:presets")


@team_page(Role.EDITOR)
def template(request: TeamRequest) -> HttpResponse:
    current = preferences.update_template(request.team)
    form = TemplateForm(request.POST or None, initial={"text": current})
    if form.is_valid():
        with refusals_on(form):
            text = "" if "reset" in request.POST else form.cleaned_data["text"]
            preferences.set_update_template(request.user, request.team, text)
            messages.success(request, _("The template was saved."))
            return redirect("prompthistory:template")
    context = {
        "form": form,
        "is_default": current == rewriting.DEFAULT_TEMPLATE,
        "prompt_placeholder": rewriting.PROMPT,
        "feedback_placeholder": rewriting.FEEDBACK,
    }
    return render(request, "prompthistory/template.html", context)
