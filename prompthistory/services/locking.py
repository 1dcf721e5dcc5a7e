"""A writer takes the team's lock, and then reads afresh the rows that it is to change."""

from uuid import UUID

from django.utils import timezone
from django.utils.translation import gettext as _

from prompthistory import queries
from prompthistory.models import Document, PromptPosition, Stage
from proofplate.errors import Refusal
from proofplate.teams.access import require_role
from proofplate.teams.audit.chain import lock_team
from proofplate.teams.models import Role, Team, User
from proofplate.web.errors import not_found


def lock_as_editor(actor: User, team: Team) -> None:
    """Require an editor, and lock the team. With that lock taken first, nothing can deadlock."""
    require_role(actor, team, Role.EDITOR)
    lock_team(team)


def lock_document(actor: User, document: Document) -> Document:
    lock_as_editor(actor, document.team)
    if (fresh := queries.documents().filter(pk=document.pk).first()) is None:
        raise not_found()
    fresh.require_available()
    return fresh


def lock_position(actor: User, position: PromptPosition) -> PromptPosition:
    lock_as_editor(actor, position.team)
    if (fresh := queries.positions().filter(pk=position.pk).first()) is None:
        raise not_found()
    fresh.require_available()
    return fresh


def require_free(position: PromptPosition, wanted: Stage, based_on: UUID | None) -> None:
    """Refuse work on a position that is leased, removed, or past the version in `based_on`."""
    if position.removed_at:
        raise Refusal(
            _("This prompt's tag is no longer in the text."),
            code="conflict",
            suggestion=_("Put the tag back, and its history will follow it."),
        )
    if position.work and position.is_busy:
        raise Refusal(
            _why_busy(Stage(position.work.stage), wanted),
            code="position_busy",
            suggestion=_("Wait for it to end, or cancel it."),
        )
    if based_on is not None and based_on != position.current_version_id:
        raise Refusal(
            _("The prompt has changed since you saw it."),
            code="stale_version",
            field="basedOn",
            suggestion=_("Look at the current version, and send your change again."),
        )


def mark_changed(document_id: UUID | None) -> None:
    if document_id:
        Document.objects.filter(pk=document_id).update(updated_at=timezone.now())


def _why_busy(held: Stage, wanted: Stage) -> str:
    return {
        (Stage.WRITING, Stage.WRITING): _("An update of this prompt is already in progress."),
        (Stage.WRITING, Stage.DRAWING): _(
            "No image can be generated while the prompt is updating."
        ),
        (Stage.DRAWING, Stage.WRITING): _(
            "The prompt cannot be updated while its image is generating."
        ),
        (Stage.DRAWING, Stage.DRAWING): _("An image is already being generated for this prompt."),
    }[held, wanted]
