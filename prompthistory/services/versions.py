"""Adding to a position's history. Nothing here changes or removes a version."""

from uuid import UUID, uuid4

from django.db import transaction
from django.db.models import Max
from django.utils.translation import gettext as _

from prompthistory.actions import HistoryAction
from prompthistory.core.tags import clean_prompt, replace_prompts, storable
from prompthistory.models import (
    GeneratedImage,
    Message,
    Origin,
    PromptPosition,
    PromptText,
    PromptVersion,
    Stage,
)
from prompthistory.services.images import show_only
from prompthistory.services.locking import (
    lock_as_editor,
    lock_position,
    mark_changed,
    require_free,
)
from proofplate.errors import Refusal
from proofplate.providers.protocols import Result
from proofplate.teams.audit import audit
from proofplate.teams.models import Team, User

ACTIONS = {
    Origin.ORIGINAL: HistoryAction.PROMPT_CREATED,
    Origin.FEEDBACK: HistoryAction.PROMPT_UPDATED,
    Origin.MANUAL: HistoryAction.PROMPT_EDITED,
    Origin.REVERT: HistoryAction.PROMPT_REVERTED,
    Origin.ADOPTED: HistoryAction.PROMPT_ADOPTED,
}


@transaction.atomic
def create_position(actor: User, team: Team, prompt: str) -> PromptPosition:
    """A history for a prompt that is in no document."""
    lock_as_editor(actor, team)
    return save_new_position(actor, PromptPosition(team=team), clean_prompt(prompt, "prompt"))


@transaction.atomic
def edit_prompt(
    actor: User, position: PromptPosition, text: str, *, based_on: UUID
) -> PromptVersion:
    position = lock_position(actor, position)
    require_free(position, Stage.WRITING, based_on)
    if (text := clean_prompt(text)) == position.current_version.text:
        raise Refusal(_("That is the current prompt already."), field="text")
    return make_current(append_version(actor, position, text, Origin.MANUAL))


@transaction.atomic
def revert_prompt(actor: User, target: PromptVersion, *, based_on: UUID) -> PromptVersion:
    """Make an earlier text current again, as a new version, and bring its pictures back."""
    position = lock_position(actor, target.position)
    require_free(position, Stage.WRITING, based_on)
    if target.pk == position.current_version_id:
        raise Refusal(_("That is the current prompt already."), field="version")
    if pictures := _last_shown(target):
        show_only(position, pictures)
    return _restore(actor, position, target)


@transaction.atomic
def add_candidate(
    actor: User,
    parent: PromptVersion,
    text: str,
    *,
    feedback: str = "",
    written_by: Result | None = None,
) -> PromptVersion:
    """A version that takes no lease, and leaves the pointer and the story alone."""
    position = lock_position(actor, parent.position)
    return append_version(
        actor,
        position,
        clean_prompt(text),
        Origin.REFINEMENT,
        feedback=storable(feedback, "feedback"),
        written_by=written_by,
        candidate_of=parent,
    )


@transaction.atomic
def adopt_image(actor: User, image: GeneratedImage, *, based_on: UUID) -> PromptVersion:
    """Make `image` the position's picture, and the prompt that made it current."""
    position = lock_position(actor, image.position)
    require_free(position, Stage.WRITING, based_on)
    if not GeneratedImage.objects.filter(pk=image.pk, deleted_at=None).exists():
        raise Refusal(_("That picture has been deleted."), code="conflict")
    show_only(position, [image])
    audit(actor, HistoryAction.IMAGE_SHOWN, image)
    if image.version.prompt_id == position.current_version.prompt_id:
        return position.current_version
    return _restore(actor, position, image.version)


def save_new_position(actor: User, position: PromptPosition, text: str) -> PromptPosition:
    """Save a new position with its first version. The caller holds the team's lock."""
    position.current_version_id = uuid4()
    position.save(force_insert=True)
    first = PromptVersion(
        pk=position.current_version_id, position=position, number=1, origin=Origin.ORIGINAL
    )
    position.current_version = _record(actor, first, text)
    return position


def append_version(
    actor: User,
    position: PromptPosition,
    text: str,
    origin: Origin,
    *,
    feedback: str = "",
    written_by: Result | None = None,
    restores: PromptVersion | None = None,
    candidate_of: PromptVersion | None = None,
) -> PromptVersion:
    """The caller has locked the position, and moves the pointer unless this is a candidate."""
    version = PromptVersion(
        position=position,
        number=position.versions.aggregate(last=Max("number"))["last"] + 1,
        parent=candidate_of or position.current_version,
        restores=restores,
        origin=origin,
        is_candidate=candidate_of is not None,
        feedback=feedback,
        model=written_by.model[:200] if written_by else "",
        is_practice=bool(written_by and written_by.practice),
    )
    return _record(actor, version, text)


def make_current(version: PromptVersion) -> PromptVersion:
    """Move the pointer and rewrite the tag, which must never happen apart."""
    position = version.position
    position.current_version = version
    position.save(update_fields=["current_version"])
    if position.message_id:
        message = Message.objects.get(pk=position.message_id)
        message.text = replace_prompts(message.text, {position.prompt_index: version.text})
        message.revision += 1
        message.save(update_fields=["text", "revision"])
    mark_changed(position.document_id)
    return version


def _restore(actor: User, position: PromptPosition, source: PromptVersion) -> PromptVersion:
    origin = Origin.ADOPTED if source.is_candidate else Origin.REVERT
    return make_current(append_version(actor, position, source.text, origin, restores=source))


def _record(actor: User, version: PromptVersion, text: str) -> PromptVersion:
    version.author_id, version.author_name = actor.pk, actor.username
    version.prompt, _created = PromptText.objects.get_or_create(
        team_id=version.position.team_id, sha256=PromptText.digest(text), defaults={"text": text}
    )
    version.save(force_insert=True)
    details = {"text": text, "feedback": version.feedback, "model": version.model}
    audit(
        actor,
        HistoryAction.PROMPT_PROPOSED if version.is_candidate else ACTIONS[Origin(version.origin)],
        version,
        before={"text": version.parent.text} if version.parent else None,
        after={name: value for name, value in details.items() if value},
    )
    return version


def _last_shown(target: PromptVersion) -> list[GeneratedImage]:
    """The pictures of this text that are in the story, or else those that left it last."""
    kept = GeneratedImage.objects.filter(position=target.position_id, deleted_at=None)
    own = list(kept.filter(version=target) or kept.filter(version__prompt=target.prompt_id))
    if shown := [image for image in own if image.is_shown]:
        return shown
    last = max((image.hidden_at for image in own if image.hidden_at), default=None)
    return [image for image in own if image.hidden_at == last]
