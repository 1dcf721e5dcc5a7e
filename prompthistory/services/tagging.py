"""Keeping a message's positions in step with the tags in its text."""

from collections.abc import Container

from django.db.models import Max
from django.utils import timezone
from django.utils.translation import gettext as _

from prompthistory import queries
from prompthistory.actions import HistoryAction
from prompthistory.elements import Element, image_key, lift_images, linked_image_id
from prompthistory.matching import follow_tags
from prompthistory.models import Message, Origin, PromptPosition, PromptText
from prompthistory.services.versions import append_version, save_new_position
from prompthistory.tags import clean_prompt, prompts_in, storable
from proofplate.errors import Refusal
from proofplate.limits import Limit
from proofplate.teams.audit import audit
from proofplate.teams.models import User

# Each typed tag gets its own audit entry, while the team's other writers wait.
TAGS_PER_MESSAGE = Limit("PROOFPLATE_MAX_TAGS_PER_MESSAGE", 1_000, "tags")


def clean_message(text: str, links: Container[str] = ()) -> tuple[str, list[list[Element]]]:
    """Typed or pasted text, checked, and parted from the image elements in it."""
    if not text.strip():
        raise Refusal(_("The text is empty."), field="text")
    story, images = lift_images(storable(text, "text"), links)
    TAGS_PER_MESSAGE.enforce(len(images), "The message", field="text")
    for prompt in prompts_in(story):
        clean_prompt(prompt)
    return story, images


def detect_positions(
    actor: User, message: Message, old_text: str, images: list[list[Element]]
) -> None:
    """The caller holds the team's lock, and saved the message's new text."""
    tagged = queries.positions().filter(message=message, removed_at=None)
    old = {position.prompt_index: position for position in tagged}
    followed = follow_tags(old_text, message.text)
    for index in sorted(old.keys() - followed.values()):
        remove_position(actor, old[index])
    for index, prompt in enumerate(prompts_in(message.text)):
        known = old[followed[index]] if index in followed else _put_back(actor, message, prompt)
        position = known or PromptPosition(team=message.document.team, document=message.document)
        position.message, position.message_number = message, message.number
        position.prompt_index, position.removed_at = index, None
        if known is None:
            save_new_position(actor, position, prompt)
        else:
            if prompt != position.current_version.text:
                position.current_version = append_version(actor, position, prompt, Origin.MANUAL)
            position.save()
        _link_images(actor, position, images[index])


def remove_position(actor: User, position: PromptPosition) -> None:
    position.removed_at = timezone.now()
    position.save(update_fields=["removed_at"])
    before = {"text": position.current_version.text}
    audit(actor, HistoryAction.TAG_REMOVED, position, before=before)


def _put_back(actor: User, message: Message, prompt: str) -> PromptPosition | None:
    """A tag that is cut, and pasted anywhere in its document, takes its history along."""
    removed = queries.positions().filter(document=message.document_id, removed_at__isnull=False)
    same = removed.filter(current_version__prompt__sha256=PromptText.digest(prompt))
    if position := same.order_by("removed_at").last():
        audit(actor, HistoryAction.TAG_RESTORED, position, after={"text": prompt})
    return position


def _link_images(actor: User, position: PromptPosition, elements: list[Element]) -> None:
    """Pasted elements are kept as links. Those that we wrote ourselves are known already."""
    if not elements:
        return
    ours = position.images.values_list("pk", "link")
    known = {key for pk, link in ours for key in (pk.hex, image_key(link))}
    number = position.images.aggregate(last=Max("number", default=0))["last"]
    for element in elements:
        if known.isdisjoint([image_key(element.url), linked_image_id(element.url)]):
            number += 1
            image = position.images.create(
                version=position.current_version,
                number=number,
                link=element.url,
                markup=element.markup,
            )
            audit(actor, HistoryAction.IMAGE_SHOWN, image, after={"link": element.url[:500]})
