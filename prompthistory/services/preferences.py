"""A team's feedback presets and its update template."""

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from prompthistory import queries
from prompthistory.actions import HistoryAction
from prompthistory.core.rewriting import DEFAULT_TEMPLATE, clean_template
from prompthistory.core.tags import storable
from prompthistory.models import FeedbackPreset, UpdateTemplate
from prompthistory.services.locking import lock_as_editor
from proofplate import limits
from proofplate.bin.actions import BinAction
from proofplate.errors import Refusal
from proofplate.teams.audit import audit
from proofplate.teams.models import Team, User
from proofplate.teams.services.names import one_line


@transaction.atomic
def save_preset(actor: User, team: Team, name: str, feedback: str) -> FeedbackPreset:
    """Saving under a name that is taken changes that preset."""
    lock_as_editor(actor, team)
    name = one_line(storable(name, "name"), "name")
    preset = queries.presets().of_team(team).filter(name=name).first()
    before = {"feedback": preset.feedback} if preset else None
    preset = preset or FeedbackPreset(team=team, name=name)
    preset.feedback = clean_feedback(feedback)
    preset.save()
    after = {"feedback": preset.feedback}
    audit(actor, HistoryAction.PRESET_SAVED, preset, before=before, after=after)
    return preset


@transaction.atomic
def delete_preset(actor: User, preset: FeedbackPreset) -> None:
    lock_as_editor(actor, preset.team)
    if queries.presets().filter(pk=preset.pk).update(deleted_at=timezone.now()):
        audit(actor, HistoryAction.PRESET_DELETED, preset, before={"feedback": preset.feedback})


def restore_preset(actor: User, preset: FeedbackPreset) -> None:
    """For the bin, which holds the lock."""
    if queries.presets().of_team(preset.team).filter(name=preset.name).exists():
        message = _("Another preset is now called “%s”.") % preset.name
        raise Refusal(message, code="conflict", suggestion=_("Delete that one first."))
    preset.deleted_at = None
    preset.save(update_fields=["deleted_at"])
    audit(actor, BinAction.RESTORED, preset)


def update_template(team: Team) -> str:
    own = UpdateTemplate.objects.of_team(team).first()
    return own.text if own and own.text else DEFAULT_TEMPLATE


@transaction.atomic
def set_update_template(actor: User, team: Team, text: str) -> None:
    """An empty text goes back to the default."""
    lock_as_editor(actor, team)
    before = update_template(team)
    text = clean_template(text) if text.strip() else DEFAULT_TEMPLATE
    if text != before:
        own = "" if text == DEFAULT_TEMPLATE else text
        row, _created = UpdateTemplate.objects.update_or_create(team=team, defaults={"text": own})
        old, new = {"text": before}, {"text": text}
        audit(actor, HistoryAction.TEMPLATE_CHANGED, row, before=old, after=new)


def clean_feedback(feedback: str) -> str:
    if not (feedback := storable(feedback, "feedback").strip()):
        raise Refusal(_("Say what should change."), field="feedback")
    limits.PROMPT_CHARACTERS.enforce(len(feedback), "The feedback", field="feedback")
    return feedback
