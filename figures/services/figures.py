"""Creating, editing, reverting and deleting figures."""

import json
from uuid import UUID

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from figures.models import Figure, FigureSpec, Origin
from figures.services.actions import FigureAction
from figures.services.inputs import datasets_of, inputs_of
from figures.services.naming import search_text, title_of
from figures.spec.request import FigureRequest
from proofplate.errors import Refusal
from proofplate.jobs.models import UNFINISHED, Queue, Status
from proofplate.jobs.steps import cancel_steps, enqueue
from proofplate.teams.access import require_role
from proofplate.teams.audit import audit
from proofplate.teams.models import Role, Team, User
from proofplate.web.errors import absent

_ACTIONS = {
    Origin.CREATE: FigureAction.FIGURE_CREATED,
    Origin.EDIT: FigureAction.FIGURE_EDITED,
    Origin.REVERT: FigureAction.FIGURE_REVERTED,
}


def create_figure(actor: User, team: Team, request: FigureRequest) -> FigureSpec:
    """Start drawing a new figure, and return its first version."""
    require_role(actor, team, Role.EDITOR)
    version = _checked_version(team, request)
    with transaction.atomic():
        return _append(actor, Figure.objects.create(team=team), version, Origin.CREATE)


def edit_figure(
    actor: User, figure: Figure, request: FigureRequest, *, based_on: UUID
) -> FigureSpec:
    """Add a version that is drawn from `request`, which replaces the last one whole."""
    require_role(actor, figure.team, Role.EDITOR)
    version = _checked_version(figure.team, request)
    with transaction.atomic():
        return _append(actor, _lock(figure, expecting=based_on), version, Origin.EDIT)


@transaction.atomic
def revert_figure(actor: User, target: FigureSpec, *, based_on: UUID) -> FigureSpec:
    """Draw an earlier request again, as a new version."""
    require_role(actor, target.figure.team, Role.EDITOR)
    version = FigureSpec(
        reverted_to=target,
        dataset_id=target.dataset_id,
        format_version=target.format_version,
        request_json=target.request_json,
        title=target.title,
        chart_type=target.chart_type,
        journal=target.journal,
        search_text=target.search_text,
    )
    return _append(actor, _lock(target.figure, expecting=based_on), version, Origin.REVERT)


@transaction.atomic
def delete_figure(actor: User, figure: Figure) -> None:
    """Hide a figure and stop its work. Its history stays, for the admin site and the audit log."""
    require_role(actor, figure.team, Role.EDITOR)
    figure = _lock(figure)
    for version in figure.versions.filter(status__in=UNFINISHED).only("figure"):
        if cancel_steps(version):
            figure.versions.filter(pk=version.pk).update(status=Status.CANCELLED)
    figure.deleted_at = timezone.now()
    figure.save()
    audit(actor, FigureAction.FIGURE_DELETED, figure)


def _checked_version(team: Team, request: FigureRequest) -> FigureSpec:
    """An unsaved version. This reads the whole table, so it must not run in a transaction."""
    from figures.pipeline import check_request

    dataset = datasets_of(team, request).get("data")
    spec = check_request(request, inputs_of(team, request))
    title = title_of(spec)
    return FigureSpec(
        dataset=dataset,
        request_json=json.dumps(request.as_given(), ensure_ascii=False),
        title=title,
        chart_type=spec.chart.type or "",
        journal=spec.journal or "",
        search_text=search_text(spec, title, dataset.name if dataset else ""),
    )


def _lock(figure: Figure, *, expecting: UUID | None = None) -> Figure:
    locked = Figure.objects.select_for_update().get(pk=figure.pk)
    if locked.deleted_at:
        raise absent()
    if expecting and expecting != locked.current_id:
        current = locked.current_version
        raise Refusal(
            _("The figure has changed meanwhile: version %(number)d, by %(author)s, is current.")
            % {"number": current.number, "author": current.author},
            code="stale_version",
            field="basedOn",
            suggestion=_("Look at that version, then send your change again, based on it."),
        )
    return locked


def _append(actor: User, figure: Figure, version: FigureSpec, origin: Origin) -> FigureSpec:
    parent = figure.current
    version.figure, version.parent, version.author, version.origin = figure, parent, actor, origin
    version.number = parent.number + 1 if parent else 1
    version.created_at = timezone.now()
    version.save(force_insert=True)
    figure.current, figure.updated_at = version, version.created_at
    figure.save()
    after = {"version": version.number}
    if version.reverted_to:
        after["revertedTo"] = version.reverted_to.number
    before = {"version": parent.number} if parent else None
    audit(actor, _ACTIONS[origin], version, before=before, after=after)
    enqueue(
        actor,
        "figures.tasks.render",
        version,
        queue=Queue.FIGURES,
        on_failure="figures.tasks.note_failure",
    )
    return version
