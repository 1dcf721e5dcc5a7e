import re
from collections import Counter
from difflib import SequenceMatcher
from uuid import UUID

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from prompthistory import queries
from prompthistory.forms import MessageForm, NewMessageForm
from prompthistory.services import documents
from prompthistory.services.sizing import MANY_ROWS
from proofplate.long_work import long_work
from proofplate.teams.models import Role
from proofplate.teams.pages import TeamRequest, find_for_page
from proofplate.web.forms import refusals_on

_LINE_END = re.compile(r"\r\n|\r|\n")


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
    """A browser makes all line ends alike. Old lines get their own back, and new ones the usual."""
    old_ends, lines = _LINE_END.findall(original), text.split("\n")
    if len(lines) > MANY_ROWS:
        long_work(_("Reading the document"))
    [(usual, _count)] = Counter(old_ends or ["\n"]).most_common(1)
    ends = [usual] * (len(lines) - 1)
    matcher = SequenceMatcher(None, _LINE_END.split(original)[:-1], lines[:-1])
    for _kind, old_start, old_end, start, end in matcher.get_opcodes():
        if old_end - old_start == end - start:
            ends[start:end] = old_ends[old_start:old_end]
    return "".join(line + end for line, end in zip(lines, [*ends, ""], strict=True))
