from uuid import UUID

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from proofplate.bin import contents, erasing
from proofplate.bin.dependents import Reach, seeds_of
from proofplate.bin.groups import copies_left_by, dependents, grouped
from proofplate.bin.kinds import kind_named
from proofplate.bin.models import Erasure
from proofplate.jobs.steps import latest_step
from proofplate.teams.models import Role
from proofplate.teams.pages import TeamRequest, find_for_page, team_page
from proofplate.web.forms import refusals_as_messages

ITEMS_PER_PAGE = 50


@require_safe
@team_page(Role.EDITOR)
def listing(request: TeamRequest) -> HttpResponse:
    items, cursor = contents.list_bin(
        request.user, request.team, ITEMS_PER_PAGE, request.GET.get("cursor")
    )
    erasures = contents.unfinished_erasures(request.team)
    return render(request, "bin/bin.html", {"items": items, "cursor": cursor, "erasures": erasures})


@require_http_methods(["GET", "HEAD", "POST"])
def delete(request: TeamRequest, name: str, pk: UUID) -> HttpResponse:
    kind = kind_named(name)
    row = find_for_page(request, kind.live(), pk, Role.EDITOR)
    if request.method == "POST":
        kind.delete(request.user, row)
        messages.success(request, _("“%s” is in the bin, under Team.") % kind.title(row))
        return redirect(kind.home(row))
    context = {"kind": kind, "row": row, "groups": dependents(row), "home": kind.home(row)}
    context |= {"label": kind.label_of(row), "name": kind.title(row)}
    return render(request, "bin/delete.html", context)


@require_POST
def restore(request: TeamRequest, name: str, pk: UUID) -> HttpResponse:
    kind = kind_named(name)
    row = find_for_page(request, kind.rows(), pk, Role.EDITOR)
    with refusals_as_messages(request):
        contents.restore(request.user, row)
        messages.success(request, _("“%s” is restored.") % kind.title(row))
    return redirect("bin:bin", request.team.pk)


@require_http_methods(["GET", "HEAD", "POST"])
def erase(request: TeamRequest, name: str, pk: UUID) -> HttpResponse:
    kind = kind_named(name, to_erase=True)
    row = find_for_page(request, kind.rows(), pk, Role.ADMIN)
    if request.method == "POST":
        return redirect(erasing.erase(request.user, row, copies="copies" in request.POST))
    alone = Reach(seeds_of([row])).named()
    whole = Reach(seeds_of(erasing.with_copies(row))).named()
    with_copies = {table: ids - alone.get(table, set()) for table, ids in whole.items()}
    alone[kind.model] -= {row.pk}
    context: dict[str, object] = {"label": kind.label_of(row), "name": kind.title(row)}
    context |= {"groups": grouped(alone), "copies": grouped(with_copies)}
    return render(request, "bin/erase.html", context)


@require_http_methods(["GET", "HEAD", "POST"])
def erasure(request: TeamRequest, pk: UUID) -> HttpResponse:
    row = find_for_page(request, Erasure.objects.all(), pk, Role.ADMIN)
    if request.method == "POST":
        erasing.resume(request.user, row)
        return redirect(row)
    context = {"erasure": row, "step": latest_step(row), "copies": copies_left_by(row)}
    return render(request, "bin/erasure.html", context)
