"""Comments and approvals."""

from uuid import UUID

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from figures.models.manuscripts import (
    FigureApproval,
    Manuscript,
    ManuscriptComment,
    ManuscriptFigure,
)
from figures.services.manuscripts.actions import ManuscriptAction
from figures.services.manuscripts.finding import lock_entry, lock_manuscript
from figures.services.manuscripts.texts import tidy
from proofplate.errors import Refusal
from proofplate.teams.access import require_role
from proofplate.teams.audit import audit
from proofplate.teams.models import Role, User


@transaction.atomic
def add_comment(actor: User, about: Manuscript | ManuscriptFigure, text: str) -> ManuscriptComment:
    """A comment on a figure remembers the version that it was about."""
    require_role(actor, about.owning_team, Role.EDITOR)
    comment = ManuscriptComment(author=actor, text=tidy(text, "text", required=True))
    if isinstance(about, Manuscript):
        comment.manuscript = lock_manuscript(about)
    else:
        entry = lock_entry(about)
        comment.manuscript, comment.entry, comment.version = entry.manuscript, entry, entry.version
    comment.save()
    audit(actor, ManuscriptAction.COMMENTED, comment, after={"text": comment.text})
    return comment


@transaction.atomic
def approve_figure(actor: User, entry: ManuscriptFigure, *, based_on: UUID) -> None:
    """Approve the version, caption and alt text that the editor saw, and nothing that follows."""
    require_role(actor, entry.manuscript.team, Role.EDITOR)
    entry = lock_entry(entry, expecting=based_on)
    if entry.is_working or not entry.version.result:
        raise Refusal(_("Figure %d is not drawn yet.") % entry.number, code="conflict")
    if entry.approval:
        return
    approval = FigureApproval.objects.create(
        entry=entry,
        revision=entry.revision,
        version=entry.version,
        caption=entry.caption,
        alt_text=entry.alt_text,
        author=actor,
    )
    after = {"version": entry.version.number, "verdict": entry.version.verdict}
    audit(actor, ManuscriptAction.APPROVED, approval, after=after)


@transaction.atomic
def withdraw_approval(actor: User, entry: ManuscriptFigure) -> None:
    require_role(actor, entry.manuscript.team, Role.EDITOR)
    if approval := lock_entry(entry).approval:
        approval.withdrawn_at = timezone.now()
        approval.save()
        audit(actor, ManuscriptAction.APPROVAL_WITHDRAWN, approval)
