"""Starting the work that fits a manuscript's figure to its journal."""

from uuid import UUID, uuid4

from django.db import transaction

from figures.models.manuscripts import ManuscriptFigure
from figures.services.manuscripts.actions import ManuscriptAction
from figures.services.manuscripts.finding import lock_entry
from proofplate.jobs.models import Queue
from proofplate.jobs.steps import enqueue
from proofplate.teams.access import require_role
from proofplate.teams.audit import audit
from proofplate.teams.models import Role, User


@transaction.atomic
def refit_figure(
    actor: User,
    entry: ManuscriptFigure,
    *,
    column: str | None = None,
    based_on: UUID | None = None,
) -> ManuscriptFigure:
    """Refit it though the figure has a newer edit, which then stays in the figure's history."""
    require_role(actor, entry.manuscript.team, Role.EDITOR)
    entry = lock_entry(entry, expecting=based_on)
    over = entry.version.figure.current_id
    _start(actor, entry, column=column, over=str(over))
    after = {"journal": entry.manuscript.journal, "column": column}
    audit(actor, ManuscriptAction.REFIT_ASKED, entry, after=after)
    return entry


def keep_fitted(actor: User, entry: ManuscriptFigure) -> None:
    """Call it under the manuscript's lock, once the entry's version or journal has changed."""
    if entry.is_made_for_journal and entry.version.is_finished:
        entry.refit_id = entry.refit_error = None
        entry.save(update_fields=["refit_id", "refit_error"])
    else:
        _start(actor, entry)


def _start(actor: User, entry: ManuscriptFigure, **arguments: str | None) -> None:
    entry.refit_id, entry.refit_error = uuid4(), None
    entry.save(update_fields=["refit_id", "refit_error"])
    enqueue(
        actor,
        "figures.services.manuscripts.tasks.refitting.refit",
        entry.manuscript,
        queue=Queue.FIGURES,
        on_failure="figures.services.manuscripts.tasks.refitting.note_failure",
        arguments={"refit": str(entry.refit_id), **arguments},
    )
