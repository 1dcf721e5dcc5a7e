from uuid import UUID

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from prompthistory import queries
from prompthistory.forms import MessageForm, NewMessageForm
from prompthistory.services import documents
from proofplate.teams.models import Role
from proofplate.teams.pages import TeamRequest, find_for_page
from proofplate.web.forms import refusals_on


def append(request: TeamRequest, pk: UUID) -> HttpResponse:
    document = find_for_page(request, queries.documents(), pk, Role.EDITOR)
    form = NewMessageForm(request.POST or None)
    if form.is_valid():
        with refusals_on(form):
            return redirect(documents.append_message(request.user, document, **form.cleaned_data))
    return render(request, "prompthistory/message.html", {"document": document, "form": form})


def edit(request: TeamRequest, pk: UUID) -> HttpResponse:
    message = find_for_page(request, queries.messages(), pk, Role.EDITOR)
    initial = {"text": message.text, "based_on": message.revision}
    form = MessageForm(request.POST or None, initial=initial)
    context = {"document": message.document, "message": message, "form": form}
    if form.is_valid():
        text, based_on = form.cleaned_data["text"], form.cleaned_data["based_on"]
        with refusals_on(form):
            typed = _with_line_ends_of(message.text, text)
            return redirect(documents.edit_message(request.user, message, typed, based_on=based_on))
        if based_on != message.revision:
            # The writer is now shown the other change, so saving again is their decision.
            form.data = {"text": text, "based_on": message.revision}
            context["overtaken_text"] = text
    return render(request, "prompthistory/message.html", context)


@require_POST
def delete(request: TeamRequest, pk: UUID) -> HttpResponse:
    message = find_for_page(request, queries.messages(), pk, Role.EDITOR)
    documents.delete_message(request.user, message)
    return redirect(message)


def _with_line_ends_of(original: str, text: str) -> str:
    is_from_windows = original.count("\r\n") == original.count("\n") > 0
    return text.replace("\n", "\r\n") if is_from_windows else text
