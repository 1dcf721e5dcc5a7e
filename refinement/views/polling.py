"""A page that follows its run."""

from collections.abc import Callable
from typing import Any

from django.http import HttpResponse
from django.shortcuts import render

from proofplate.teams.pages import TeamRequest


def live_page(
    request: TeamRequest, template: str, progress: str, context: Callable[[], dict[str, Any]]
) -> HttpResponse:
    """A poll names the `progress` that it has seen, and gets nothing until that moves."""
    if request.htmx and request.GET.get("seen") == progress:
        return HttpResponse(status=204)
    return render(request, template, context() | {"progress": progress})
